"""A recap as plain lines, for a person or an agent to read."""

from collections.abc import Iterator

from plugin_server.records.markup import one_line, printable
from plugin_server.rules.names import join
from plugin_server.rules.recap import Products, Recap
from plugin_server.rules.stage import STAGES
from plugin_server.rules.verdict import STATE_LABELS

_TICKS = {"completed": "[x]", "in_progress": "[>]"}


def lines_of(recap: Recap) -> Iterator[str]:
    for label, lines in _sections(recap):
        for number, line in enumerate(filter(None, lines)):
            yield f"{'' if number else label:<12}{printable(line)}"


def _sections(recap: Recap) -> Iterator[tuple[str, list[str]]]:
    notes = ["archived"] * recap.archived + ["wrapping up"] * recap.wrapping_up
    yield "Session", [join(recap.topic, recap.title)]
    yield "State", [", ".join([STATE_LABELS[recap.state], *notes])]
    yield "Stage", [" > ".join(f"[{stage}]" if stage == recap.stage else stage for stage in STAGES)]
    yield "Now", [recap.doing, recap.stands]
    yield "Asked", [one_line(prompt) for prompt in recap.prompts]
    steps = [f"{_TICKS.get(step.status, '[ ]')} {step.text}" for step in recap.steps]
    yield "Steps", [f"{recap.progress.done}/{recap.progress.total} done", *steps] if steps else []
    yield "Agents", list(_crew(recap))
    yield "Files", _products(recap.files)
    yield "Commits", _products(recap.commits)
    yield "PRs", _products(recap.prs)
    yield "Spend", [recap.spend]
    yield "Loose ends", [*(each.text for each in recap.loose_ends), recap.git_problem]
    yield "Outbox", [f"{one_line(each.text, 80)} ({each.state}: {each.why})" for each in recap.messages]


def _crew(recap: Recap) -> Iterator[str]:
    for member in recap.crew.members:
        yield f"{member.label} ({', '.join(filter(None, (member.kind, member.status, member.model)))})"
        yield from (f"  {phase.title}: {phase.status}" for phase in member.phases)
    yield f"and {recap.crew.unlisted} more" if recap.crew.unlisted else ""


def _products(products: Products) -> list[str]:
    lines = [" ".join(filter(None, (each.text, each.note and f"({each.note})", each.url))) for each in products.latest]
    return lines + [f"and {products.total - len(lines)} more"] * (products.total > len(lines))
