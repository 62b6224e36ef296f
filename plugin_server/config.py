"""`config.toml`. A bad edit leaves the last good settings running."""

import re
import tomllib
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from plugin_server.errors import Refusal, cause_of
from plugin_server.records.files import open_record

LARGEST = 2**20


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class Companion(Table):
    ask_for_topic: bool = True
    ask_for_report: bool = True


class Config(Table):
    companion: Companion = Companion()


def read_config(path: Path) -> Config:
    try:
        file, _ = open_record(str(path), LARGEST)
        with file:
            text = file.read().decode("utf-8-sig")
        return Config.model_validate(tomllib.loads(text))
    except FileNotFoundError:
        return Config()
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        keys = [str(key) for key in first["loc"]]
        cause = "no such setting" if first["type"] == "extra_forbidden" else first["msg"].removeprefix("Value error, ")
        raise Refusal(f"{path}, line {_line_of(text, keys)}: {'.'.join(keys)}: {cause}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Refusal(f"{path}, line {line}: not UTF-8. Save the file as UTF-8.") from None
    except (OSError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise Refusal(f"{path}: {cause_of(error)}") from None


def _line_of(text: str, keys: list[str]) -> int:
    """The parser keeps no positions, so each key is looked for after the one before."""
    place = 0
    for key in keys:
        if found := re.compile(rf"(?m)^[^#\n]*?(?<![\w-]){re.escape(key)}(?=['\"]?\s*[=.\]])").search(text, place):
            place = found.start()
    return text.count("\n", 0, place) + 1


class Settings:
    """The current settings, for a process that outlasts edits."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.current = Config()
        self.problem = ""
        self.reload()

    def reload(self) -> None:
        try:
            self.current, self.problem = read_config(self._path), ""
        except Refusal as refusal:
            self.problem = str(refusal)
