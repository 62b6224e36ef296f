"""What a task must say, so that its agent need not ask."""

import re

from plugin_server.errors import Refusal
from plugin_server.records.markup import one_line, without_mentions

TITLE_LIMIT = 12
SECTIONS = ("Goal", "Context", "Constraints", "Definition of done")
_HEADING = re.compile(rf"^[ \t#*_>\d.)-]*({'|'.join(SECTIONS)})s?[ \t*_]*(?::[*_]*|#*$)", re.IGNORECASE | re.MULTILINE)


def checked_title(title: str, by_agent: bool) -> str:
    title = one_line(title, 80)
    if not title or (by_agent and len(title) > TITLE_LIMIT):
        raise Refusal(f"A title is noun first and has {TITLE_LIMIT} characters at most, such as “Cart bug”.")
    return title


def first_message(title: str, brief: str, by_agent: bool) -> str:
    brief = "\n".join(brief.splitlines()).strip()
    if not brief:
        raise Refusal("The brief is empty.")
    _, *parts = _HEADING.split(brief)
    filled = {name.casefold() for name, text in zip(parts[::2], parts[1::2], strict=True) if text.strip(" \t\n-=#*")}
    if by_agent and (missing := [name for name in SECTIONS if name.casefold() not in filled]):
        raise Refusal(f"The brief lacks: {', '.join(missing)}. Give each section a heading and some text.")
    text = f"Task: {title}\n\n{brief}"  # and so never a slash command
    return without_mentions(text) if by_agent else text
