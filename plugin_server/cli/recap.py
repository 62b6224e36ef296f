"""A recap as plain lines, for a person or an agent to read. It imports no rules, to start quickly."""

import time
from collections.abc import Iterator
from typing import Any

from plugin_server.records.markup import one_line, printable

_TICKS = {"completed": "[x]", "in_progress": "[>]"}
Facts = dict[str, Any]


def lines_of(recap: Facts) -> Iterator[str]:
    for label, lines in _sections(recap):
        for number, line in enumerate(filter(None, lines)):
            yield f"{'' if number else label:<12}{printable(line)}"


def _sections(recap: Facts) -> Iterator[tuple[str, list[str]]]:
    notes = ["archived"] * recap["archived"] + ["wrapping up"] * recap["wrapping_up"]
    yield "Session", [f"[{recap['topic']}] {recap['title']}" if recap["topic"] else recap["title"]]
    yield "State", [", ".join([recap["label"], *notes])]
    yield "Stage", [" > ".join(f"[{stage}]" if stage == recap["stage"] else stage for stage in recap["stages"])]
    yield "Now", [recap["doing"], recap["stands"]]
    if report := recap["report"]:
        age = f"({(time.time() - report['at']) // 60:.0f} min ago)"
        yield "Report", [report["doing"], report["stands"], report["blocked"] and f"Blocked: {report['blocked']}", age]
    if loop := recap["loop"]:
        settings = "{name}, {schedule}: {state}; {today} today".format_map(loop)
        yield "Loop", [settings, loop["goal"], *(run["summary"] for run in loop["runs"][-5:])]
    yield "Related", ["{role}: {title} ({session})".format_map(each) for each in recap["related"]]
    yield "Asked", [one_line(prompt) for prompt in recap["prompts"]]
    steps = [f"{_TICKS.get(step['status'], '[ ]')} {step['text']}" for step in recap["steps"]]
    yield "Steps", ["{done}/{total} done".format_map(recap["progress"]), *steps] if steps else []
    yield "Agents", list(_crew(recap["crew"]))
    for label in ("Files", "Commits", "PRs", "Pages"):
        yield label, _products(recap[label.lower()])
    yield "Spend", [recap["spend"]]
    yield "Loose ends", [*(each["text"] for each in recap["loose_ends"]), recap["git_problem"]]
    yield "Outbox", [f"{one_line(each['text'], 80)} ({each['state']}: {each['why']})" for each in recap["messages"]]


def _crew(crew: Facts) -> Iterator[str]:
    for member in crew["members"]:
        yield f"{member['label']} ({', '.join(filter(None, map(member.get, ('kind', 'status', 'model', 'log'))))})"
        yield from (f"  {phase['title']}: {phase['status']}" for phase in member["phases"])
    yield f"and {crew['unlisted']} more" if crew["unlisted"] else ""


def _products(products: Facts) -> list[str]:
    lines = [
        f"{each['url'] or each['text']} {each['note'] and '({note})'.format_map(each)}".rstrip()
        for each in products["latest"]
    ]
    return lines + [f"and {products['total'] - len(lines)} more"] * (products["total"] > len(lines))
