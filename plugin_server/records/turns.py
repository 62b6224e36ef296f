"""The steps that any agent's records take a conversation through."""

from plugin_server.records import markup, steps, work
from plugin_server.records.facts import Mark, Phase, Prompt, Transcript
from plugin_server.records.files import Unreadable

KEPT_PROMPTS = 8
PROMPT_LIMIT = 600
MOST_DAMAGED = 10_000  # lines in a row


def open_turn(facts: Transcript, mark: Mark) -> None:
    facts.turns += 1
    facts.opened = mark
    facts.calls = {}
    facts.command = facts.recap = ""
    move(facts, "open", mark)


def move(facts: Transcript, phase: Phase, mark: Mark) -> None:
    facts.phase, facts.last, facts.exited = phase, mark, None
    if phase not in ("open", "closing"):
        work.close_foreground(facts, mark, "killed" if phase == "interrupted" else "lost")
        facts.calls = {}


def add_prompt(facts: Transcript, text: str, mark: Mark, anchors: list[str]) -> None:
    for index, earlier in enumerate(facts.prompts):
        if not set(earlier.anchors).isdisjoint(anchors):
            steps.rewind(facts, earlier)
            del facts.prompts[index:]
            break
    text = markup.clip(text, PROMPT_LIMIT)
    facts.prompts.append(Prompt(text, mark, anchors, steps.todos(facts)))
    del facts.prompts[:-KEPT_PROMPTS]
    facts.first_prompt = facts.first_prompt or text
    facts.messages += 1
    facts.missed = []


def pass_over_damage(facts: Transcript, line: bytes, number: int) -> bool:
    """For a line that cannot be read. Says whether it is whole, and so will never be readable."""
    is_whole = line.endswith(b"\n")
    facts.broken |= not line.isspace() and (is_whole or not line.startswith(b"{"))
    if is_whole:
        first, last = facts.damaged
        facts.damaged = first if last == number - 1 else number, number
        if number - facts.damaged[0] >= MOST_DAMAGED:
            raise Unreadable(f"{MOST_DAMAGED:,} lines in a row are not records")
    return is_whole
