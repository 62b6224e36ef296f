"""Where a session has got to. The sidecar and `cockpit recap` both show this and nothing else."""

from msgspec import Struct

from plugin_server.records.facts import Step
from plugin_server.rules.crew import Crew, crew_of
from plugin_server.rules.entries import Message
from plugin_server.rules.judge import doubt_of
from plugin_server.rules.loops import LoopView, view_of
from plugin_server.rules.loose_ends import steps_of
from plugin_server.rules.outbox import IN_TERMINAL, hold_of
from plugin_server.rules.prompts import describe
from plugin_server.rules.pulls import pulls_of
from plugin_server.rules.stage import STAGES, Stage, stage_of
from plugin_server.rules.standing import Standing
from plugin_server.rules.verdict import STATE_LABELS, Finding, Progress, State, Verdict, counted

MOST_SHOWN = 50


class ListedStep(Struct):
    text: str
    status: str


class Product(Struct):
    text: str
    note: str = ""
    url: str = ""


class Products(Struct):
    total: int
    latest: list[Product]


class Waiting(Struct):
    """A message in the outbox."""

    id: str
    text: str
    state: str
    why: str
    attachments: int
    can_hurry: bool


class Reported(Struct):
    """The agent's own words, which may be older than the records."""

    at: float
    doing: str
    stands: str
    blocked: str


class Related(Struct):
    role: str
    session: str
    host_id: str | None
    title: str
    state: State


class Recap(Struct):
    id: str
    title: str
    topic: str | None
    state: State
    label: str
    archived: bool
    wrapping_up: bool
    stage: Stage | None
    doing: str
    stands: str
    report: Reported | None
    prompts: list[str]
    progress: Progress
    steps: list[ListedStep]
    files: Products
    commits: Products
    prs: Products
    pages: Products
    spend: str
    loose_ends: list[Finding]
    left_open: list[str]  # by archiving it as it is
    git_problem: str
    messages: list[Waiting]
    crew: Crew
    loop: LoopView | None
    related: list[Related]
    stages: tuple[Stage, ...] = STAGES


def recap_of(standing: Standing, verdict: Verdict, related: list[Related]) -> Recap:
    situation, doubt, report = standing.situation, doubt_of(standing), standing.situation.report
    steps, _ = steps_of(situation)
    messages = [waiting_of(standing, each) for each in situation.messages if each.kind != "run"]
    left_open = [each.text for each in (*verdict.reasons, *verdict.loose_ends)]
    left_open += [] if standing.at_rest else ["It is still running, and goes on"]
    left_open += [f"{counted(len(messages), 'message')} not sent"] if messages else []
    return Recap(
        id=verdict.id,
        title=verdict.title,
        topic=verdict.topic,
        state=verdict.state,
        label=STATE_LABELS[verdict.state],
        archived=verdict.archived,
        wrapping_up=situation.is_wrapping_up or any(e.kind == "wrap_up" and e.is_under_way for e in situation.messages),
        stage=stage_of(standing),
        doing=_doing(standing, steps),
        stands=_stands(standing, verdict),
        report=Reported(report.at, report.doing, report.stands, report.blocked) if report else None,
        prompts=verdict.prompts,
        progress=verdict.steps,
        steps=[ListedStep(step.text, step.status) for step in steps[:MOST_SHOWN]],
        files=_latest(_files(standing)),
        commits=_latest(_commits(standing)),
        prs=_latest(_prs(standing)),
        pages=_latest([Product(url.partition("//")[2], url=url) for url in (report.pages if report else ())]),
        spend=_spend(standing),
        loose_ends=verdict.loose_ends,
        left_open=left_open,
        git_problem=standing.git.problem,
        messages=messages,
        loop=view_of(standing),
        related=related,
        crew=crew_of(standing, doubt.text if doubt else ""),
    )


def waiting_of(standing: Standing, message: Message) -> Waiting:
    hold = hold_of(standing, message) if message.state == "held" else ""
    can_hurry = bool(hold) and hold != IN_TERMINAL and standing.turn.name not in ("running", "waiting")
    attachments = len(message.options.get("attachments", ()))
    why = hold or message.cause or "Sending"
    return Waiting(message.id, message.text, message.state, why, attachments, can_hurry and not message.at_once)


def _doing(standing: Standing, steps: list[Step]) -> str:
    transcript = standing.situation.records.transcript
    if standing.at_rest:
        return transcript.recap or standing.turn.text
    if step := next((step for step in steps if step.status == "in_progress"), None):
        return step.doing or step.text
    if standing.turn.name not in ("running", "waiting"):
        return ", ".join(job.label for job in standing.jobs.running_in_background()[:3])
    return f"On: {transcript.prompts[-1].text}" if transcript.prompts else "Working"


def _stands(standing: Standing, verdict: Verdict) -> str:
    transcript = standing.situation.records.transcript
    if verdict.reasons:
        return f"Waits for you: {verdict.reasons[0].text}"
    if verdict.state == "unknown":
        return verdict.decision.text
    if standing.turn.name == "running":
        call = next(iter(transcript.calls.values()), None)
        return describe(call, transcript.cwd) if call else "Writing its reply"
    if running := standing.jobs.awaited():
        return f"Waits for {counted(len(running), 'background job')}"
    return f"Stopped with {counted(len(verdict.loose_ends), 'loose end')}" if verdict.loose_ends else "Ready for you"


def _latest(products: list[Product]) -> Products:
    return Products(len(products), products[: -MOST_SHOWN - 1 : -1])


def _files(standing: Standing) -> list[Product]:
    records = standing.situation.records
    edits = sorted((mark.at, path) for made in records.all_made() for path, mark in made.edits.items())
    inside = records.transcript.cwd + "/"
    return [Product(path.removeprefix(inside)) for path in dict.fromkeys(path for _, path in edits)]


def _commits(standing: Standing) -> list[Product]:
    """From git while the checkout exists, and afterwards from what git printed."""
    known = [Product(f"{each.sha[:7]} {each.subject}", each.fate) for each in standing.git.commits]
    calls = (call for made in standing.situation.records.all_made() for call in made.commits)
    return known or [Product(f"{call.sha[:7]} {call.subject}".strip()) for call in calls if call.sha]


def _prs(standing: Standing) -> list[Product]:
    """As the forge has them now, or else as the transcript left them."""
    told = {
        pr.url or str(pr.number): Product(
            f"#{pr.number}", pr.state, pr.url * pr.url.startswith(("https://", "http://"))
        )
        for made in standing.situation.records.all_made()
        for pr in made.prs.values()
    }
    known = {each.url: Product(f"#{each.number} {each.title}", each.state, each.url) for each in pulls_of(standing)}
    return list((told | known).values())


def _spend(standing: Standing) -> str:
    """A process records its cost only when it exits."""
    transcript = standing.situation.records.transcript
    if transcript.cost is None:
        return ""
    amount = f"${transcript.cost:.2f}"
    return f"{amount} before this turn" if transcript.cost_line < transcript.last.line else amount
