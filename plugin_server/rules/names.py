"""A session's name, out of the three places that can hold one, and the topic in its bracket."""

import re
import unicodedata

from plugin_server.records.facts import Transcript
from plugin_server.records.markup import one_line
from plugin_server.rules.situation import Situation

TOPIC_LIMIT = 60
# Not `[Image #1]` or `[Pasted text #2]`, which Claude Code types, nor a Markdown link.
_BRACKET = re.compile(rf"\s*\[([^\[\]#]{{1,{TOPIC_LIMIT}}})\](?!\()\s*(.*)", re.DOTALL)
_PLACEHOLDER = re.compile(r"Untitled( \w+)? Session")


def name_of(situation: Situation) -> str:
    """The latest name that someone chose; failing that, the best that can be made."""
    notes, transcript = situation.notes, situation.records.transcript
    listed = situation.listing.name if situation.listing else ""
    if notes.name and transcript.custom_title == notes.name_over_title:
        renamed_in_host = listed not in (notes.name, notes.name_over_listing) and was_chosen(listed, transcript)
        return listed if renamed_in_host else notes.name
    if transcript.custom_title:
        return transcript.custom_title
    if was_chosen(listed, transcript):
        return listed
    return transcript.ai_title or one_line(transcript.first_prompt) or listed or situation.records.id


def was_chosen(listed: str, transcript: Transcript) -> bool:
    """Whether CloudCLI's name is a person's. Its own are the start of a prompt, or Claude Code's title."""
    start = one_line(listed, 100).removesuffix("…")
    if not start or _PLACEHOLDER.fullmatch(start):
        return False
    sources = (transcript.first_prompt, transcript.ai_title, *(prompt.text for prompt in transcript.prompts))
    return not any(one_line(source).startswith(start) for source in sources)


def split(name: str) -> tuple[str | None, str]:
    """`[vat-return] reconcile payouts` as its topic and its title."""
    found = _BRACKET.fullmatch(name)
    if found is None or not (topic := one_line(unicodedata.normalize("NFC", found[1]))):
        return None, one_line(name, 500)
    return topic, one_line(found[2], 500) or topic


def join(topic: str | None, title: str) -> str:
    return f"[{topic}] {title}" if topic else title
