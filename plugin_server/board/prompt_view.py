"""A tool call laid out for a person's decision, with nothing that would run left out."""

import difflib
import json
import unicodedata
from typing import Any, Literal

from msgspec import Struct

from plugin_server.records.calls import PLAN_TOOL, QUESTION_TOOL
from plugin_server.records.facts import Call
from plugin_server.records.rows import decode

LARGEST = 256 * 2**10  # bytes of input; the session itself shows a larger one
MOST_COMPARED = 2000  # lines
_CONTROLS = ("Cc", "Cf", "Zl", "Zp")


class Part(Struct):
    style: Literal["code", "diff", "plain"]
    text: str
    label: str = ""


class Option(Struct):
    label: str
    description: str = ""


class Question(Struct, rename="camel"):
    question: str
    options: list[Option] = []
    multi_select: bool = False


class _Questions(Struct):
    questions: list[Question]


class View(Struct, omit_defaults=True):
    parts: list[Part] = []
    questions: list[Question] = []
    html: str = ""


def view_of(call: Call, cwd: str) -> View | None:
    """None where it cannot be shown in full."""
    fields = decode(call.input, dict[str, Any]) if len(call.input) <= LARGEST else None
    if fields is None:
        return None
    if call.tool == QUESTION_TOOL:
        asked = decode(call.input, _Questions)
        return View(questions=asked.questions) if asked and asked.questions else None
    if call.tool == PLAN_TOOL:
        return View(html=_rendered(fields["plan"])) if isinstance(fields.get("plan"), str) else None
    return View(_parts(call.tool, fields, cwd))


def _rendered(plan: str) -> str:
    """A link can say one thing and lead to another, and an image would be fetched."""
    from markdown_it import MarkdownIt  # many servers never see a plan

    markdown = MarkdownIt("js-default", {"maxNesting": 20}).disable(["link", "image", "autolink", "reference"])
    return str(markdown.render(plan))


def _parts(tool: str, fields: dict[str, Any], cwd: str) -> list[Part]:
    def take(name: str) -> str:
        return visible(fields.pop(name)) if isinstance(fields.get(name), str) else ""

    if tool == "Bash":
        parts = [Part("code", take("command")), Part("plain", take("description"))]
    elif tool in ("Edit", "Write"):
        label = f"{tool} {take('file_path').removeprefix(cwd + '/')}"
        parts = [Part("diff", _difference(take("old_string"), take("new_string") + take("content")) or " ", label)]
    else:
        parts = [Part("plain", f"Use {tool}")]
    for name, value in fields.items():
        if (name, value) != ("replace_all", False):
            text = value if isinstance(value, str) else json.dumps(value, indent=1, ensure_ascii=False)
            parts.append(Part("code", visible(text), visible(name)))
    return [part for part in parts if part.text]


def _difference(old: str, new: str) -> str:
    before, after = old.split("\n") if old else [], new.split("\n") if new else []
    if not before or not after or len(before) + len(after) > MOST_COMPARED:
        return "\n".join([*(f"-{line}" for line in before), *(f"+{line}" for line in after)])
    return "\n".join(list(difflib.unified_diff(before, after, n=MOST_COMPARED, lineterm=""))[3:])


def visible(text: str) -> str:
    """Spell out the characters that could hide or reorder a part of a command."""
    hidden = (each for each in set(text) - set("\n\t") if unicodedata.category(each) in _CONTROLS)
    return text.translate({ord(each): f"<U+{ord(each):04X}>" for each in hidden})
