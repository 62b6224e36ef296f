"""Every command that a page can send: each subclass of `Command` in these modules, by the name in its `do`."""

from importlib import import_module
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from plugin_server.errors import Refusal
from plugin_server.web.caller import Command

_SUBJECTS = ("inbox", "outbox", "panel", "session", "task", "topic", "view")
COMMANDS: dict[str, type[Command]] = {
    name: kind
    for subject in _SUBJECTS
    for kind in vars(import_module(f"plugin_server.web.{subject}_commands")).values()
    if kind in Command.__subclasses__()
    for name in get_args(kind.__annotations__["do"])
}


class Request(BaseModel):
    id: int = 0
    token: str = ""
    command: dict[str, Any] = {}

    def parsed(self) -> Command:
        kind = COMMANDS.get(str(self.command.get("do")))
        if kind is None:
            raise Refusal("There is no such command.")
        try:
            return kind.model_validate(self.command)
        except ValidationError as error:
            first = error.errors(include_input=False)[0]
            raise Refusal(f"{str(first['loc'][-1]).capitalize()}: {first['msg']}") from None
