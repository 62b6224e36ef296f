"""The tags and fixed phrases that Claude Code itself puts in user rows. No agent's words are matched here."""

import json
import re

INTERRUPT = "[Request interrupted by user"
NOTIFICATION = "<task-notification>"
COMMAND = ("<command-name>", "<command-message>")
STOP_HOOK = "Stop hook feedback:"
EXIT_COMMANDS = ("/exit", "/quit")
RECAP_HINT = "(turn off recaps in /config)"
TIMED_OUT = "Permission request timed out"
NOT_TYPED = (
    "<local-command-",
    "<bash-input>",
    "<bash-stdout>",
    "<bash-stderr>",
    "<user-memory-input>",
    "Unknown skill: ",
    "Unknown slash command: ",
)
_CONTEXT_TAGS = ("ide_opened_file", "ide_selection", "system-reminder")
_ATTACHED_FILES = "<files_input>"
_MENTION = re.compile(r"(?<![\w\\])@")
_SPACE = re.compile(r"\s+")


def tag(text: str, name: str) -> str:
    """The content of the first such tag."""
    return text.partition(f"<{name}>")[2].partition(f"</{name}>")[0].strip()


def typed_text(blocks: list[str]) -> str:
    """What is left of a message without the context that an editor or the host adds to it."""
    text = "\n".join(blocks).strip()
    start = 0
    while text.startswith("<", start) and (
        name := next((name for name in _CONTEXT_TAGS if text.startswith(f"<{name}>", start)), None)
    ):
        end = text.find(f"</{name}>", start)
        if end < 0:
            break
        start = end + len(name) + 3
        if space := _SPACE.match(text, start):
            start = space.end()
    return text[start:].partition(_ATTACHED_FILES)[0].rstrip()


def without_mentions(text: str) -> str:
    """Claude Code attaches the file behind an `@path` in a message, which quoted text must not make it do."""
    return _MENTION.sub(r"\\@", text)


def command_line(text: str) -> str:
    return f"{tag(text, 'command-name')} {tag(text, 'command-args')}".strip()


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def one_line(text: str, limit: int = 160) -> str:
    return clip(" ".join(text[: limit * 4].split()), limit)


def printable(text: str) -> str:
    """Without control characters, with which a title could drive a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def quoted(material: object) -> str:
    """For a message: JSON, from which no text can break out, and in which no `@path` attaches a file."""
    return json.dumps(material, indent=1, ensure_ascii=False).replace("@", "\\u0040")
