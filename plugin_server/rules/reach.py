"""The options that a message carries. None gives a session more than the person gave it."""

from typing import Any

from plugin_server.rules.entries import Message, Reach
from plugin_server.rules.situation import Situation

SKIPS_PROMPTS = ("bypassPermissions", "auto")  # modes that only the person can choose for a task or a loop


def options_for(
    situation: Situation, message: Message, chosen: dict[str, str], allowed: list[str], denied: list[str]
) -> dict[str, Any]:
    """`chosen` is the model in CloudCLI's list, and the two lists are the person's as they are now."""
    transcript, origin, loop = situation.records.transcript, situation.origin, situation.loop
    reach = origin.reach if origin else Reach()
    allowed = [rule for rule in allowed if reach.allowed is None or rule in reach.allowed]
    tools: dict[str, Any] = {
        "allowedTools": [*allowed, message.allow] if message.allow else allowed,
        "disallowedTools": list(dict.fromkeys([*denied, *reach.denied])),
    }
    options = {
        "model": "" if origin else transcript.model,
        "permissionMode": _firm(transcript.mode or reach.mode),
    } | chosen
    if loop and loop.has_the_session:
        options |= {"permissionMode": _firm(loop.mode)} | ({"model": loop.model} if loop.model else {})
        return options | {"attachments": message.options.get("attachments", []), "toolsSettings": tools}
    if message.options.get("toolsSettings", {}).get("skipPermissions") and not origin:  # as the composer had it
        tools["skipPermissions"] = True
    return options | message.options | {"toolsSettings": tools}


def _firm(mode: str) -> str:
    """CloudCLI does not pass `default` on, which lets a wider `defaultMode` apply. It does pass this alias."""
    return "manual" if mode == "default" else mode
