"""What My PRs and Review show. The page and the commands print the same."""

import re
from typing import Literal

from msgspec import Struct

from plugin_server.records.markup import clip
from plugin_server.records.pulls import Check, Comment, Pull, Review, Thread
from plugin_server.rules.entries import Remark, Round
from plugin_server.rules.pulls import GROUPS, Group, obstacle_to_merging, standing_of_pull
from plugin_server.services.http import web_link

NEARBY = 2  # lines
TEXT_SHOWN = 2000
_IMAGE = re.compile(r"""!\[[^\]\n]{0,200}\]\(<?([^\s)>]{1,2000})|<img\s[^>]{0,500}?src=["']([^"']{1,2000})""")
_SUGGESTION = re.compile(r"```suggestion[^\n]*\n(.*?)\n?```", re.DOTALL)


class PullRow(Struct):
    url: str
    repo: str
    number: int
    title: str
    state: str
    group: Group
    why: str
    head: str
    base: str
    can_merge: bool
    forge: str


class ThreadView(Struct):
    place: str
    comments: list[Comment]
    suggestions: list[str]


class Remote(Struct):
    pull: PullRow
    reviews: list[Review]
    checks: list[Check]
    threads: list[ThreadView]
    screenshots: list[str]


class Caution(Struct):
    place: str
    text: str
    severity: str
    round: int
    answer: Literal["fixed", "taken up", "open"]
    how: str


class RoundView(Struct):
    number: int
    at: float
    commit: str
    by: str
    summary: str
    failed: bool


class Local(Struct):
    folder: str
    branch: str
    gate_is_on: bool
    rounds: list[RoundView]
    warnings: list[Caution]


def row_of(pull: Pull) -> PullRow:
    group, why = standing_of_pull(pull)
    can_merge = pull.is_mine and not obstacle_to_merging(pull)
    return PullRow(
        pull.url,
        pull.repo,
        pull.number,
        pull.title,
        pull.state,
        group,
        why,
        pull.head,
        pull.base,
        can_merge,
        pull.forge,
    )


def my_rows(pulls: list[Pull]) -> list[PullRow]:
    rows = (row_of(pull) for pull in pulls if pull.is_mine and pull.state == "open")
    return sorted(rows, key=lambda row: (list(GROUPS).index(row.group), row.repo, -row.number))


def remote_of(pull: Pull) -> Remote:
    texts = [pull.body, *(e.text for e in pull.reviews), *(e.text for e in pull.comments)]
    texts += [comment.text for thread in pull.threads for comment in thread.comments]
    site = pull.url.partition(f"/{pull.repo}/")[0]
    named = (markdown or html for text in texts for markdown, html in _IMAGE.findall(text))
    images = (web_link(site * url.startswith("/") + url) for url in named)
    checks = sorted(pull.checks, key=lambda check: ("failed", "pending", "passed").index(check.state))
    reviews = [Review(each.who, each.verdict, clip(each.text, TEXT_SHOWN)) for each in pull.reviews]
    threads = [_thread(each) for each in pull.threads if not each.is_resolved]
    return Remote(row_of(pull), reviews, checks, threads, list(dict.fromkeys(filter(None, images))))


def _thread(thread: Thread) -> ThreadView:
    texts = [clip(comment.text, TEXT_SHOWN * 5) for comment in thread.comments]
    said = [
        Comment(e.who, clip(_SUGGESTION.sub("", text).strip(), TEXT_SHOWN))
        for e, text in zip(thread.comments, texts, strict=True)
    ]
    return ThreadView(
        _place(thread.path, thread.last_line), said, [code for text in texts for code in _SUGGESTION.findall(text)]
    )


def _place(path: str, line: int) -> str:
    return f"{path}:{line}" if line else path


def local_of(folder: str, branch: str, gate_is_on: bool, rounds: list[Round], pull: Pull | None) -> Local:
    views = [RoundView(e.number, e.at, e.commit[:7], e.by, summary_of(e), bool(e.failure)) for e in rounds]
    return Local(folder, branch, gate_is_on, views, warnings_of(rounds, pull.threads if pull else []))


def summary_of(round_: Round) -> str:
    if round_.failure:
        return f"Did not run: {round_.failure}"
    facts = (
        f"{len(round_.findings)} found",
        round_.confidence and f"{round_.confidence} confidence",
        round_.effort and f"{round_.effort} effort",
    )
    return ", ".join(filter(None, facts))


def warnings_of(rounds: list[Round], threads: list[Thread]) -> list[Caution]:
    """A round covers the whole branch, so a warning is fixed when its gate, on a later commit, no longer gives it."""
    ran = [each for each in rounds if not each.failure]
    latest: dict[tuple[str, str], tuple[Remark, Round]] = {}
    first: dict[tuple[str, str], int] = {}
    for round_ in ran:
        for remark in round_.findings:
            latest[remark.path, remark.text] = remark, round_
            first.setdefault((remark.path, remark.text), round_.number)
    warnings = []
    for key, (remark, last) in latest.items():
        warning = Caution(
            _place(remark.path, remark.line), remark.text, remark.severity, first[key], "open", "still open"
        )
        if later := next(
            (e for e in ran if e.number > last.number and e.by == last.by and e.commit != last.commit), None
        ):
            warning.answer, warning.how = "fixed", f"fixed in round {later.number}"
        elif any(
            e.path == remark.path and e.first_line - NEARBY <= remark.line <= e.last_line + NEARBY for e in threads
        ):
            warning.answer, warning.how = "taken up", "taken up in a thread"
        warnings.append(warning)
    return sorted(warnings, key=lambda each: ("open", "taken up", "fixed").index(each.answer))
