"""`config.toml`. A bad edit leaves the last good settings running."""

import os
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, SecretStr, ValidationError, field_validator

from plugin_server.errors import Refusal, cause_of
from plugin_server.records.files import open_record

LARGEST = 2**20


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class Companion(Table):
    ask_for_topic: bool = True
    ask_for_report: bool = True


class Endpoint(Table):
    url: str
    token: SecretStr | None = None
    token_file: str = ""

    @field_validator("url")
    @classmethod
    def _is_a_web_address(cls, url: str) -> str:
        if not re.fullmatch(r"https?://[^\s/?#]+(/[^\s?#]*)?", url, re.IGNORECASE):
            raise ValueError("give a full address, which starts with https:// or http://")
        return re.sub(r"(/api(/v[12])?)?/*$", "", url)

    def secret(self) -> str:
        try:
            kept = Path(self.token_file).expanduser().read_text("utf-8-sig") if self.token_file else ""
        except (OSError, ValueError) as error:
            raise Refusal(f"Cannot read {self.token_file}: {cause_of(error)}") from None
        return (self.token.get_secret_value() if self.token else kept).strip()


class Forge(Endpoint):
    kind: Literal["github", "gitea", "forgejo"]


class PagerDuty(Endpoint):
    url: str = "https://api.pagerduty.com"
    email: str = ""
    teams: list[str] = []


class OnCall(Table):
    alertmanager: Endpoint | None = None
    pagerduty: PagerDuty | None = None
    folder: Annotated[str, AfterValidator(os.path.expanduser)] = ""


class Review(Table):
    model: str = "default"


class Config(Table):
    companion: Companion = Companion()
    forges: dict[str, Forge] = {}
    oncall: OnCall = OnCall()
    review: Review = Review()

    @field_validator("forges", mode="before")
    @classmethod
    def _kind_from_name(cls, forges: Any) -> Any:
        if not isinstance(forges, dict):
            return forges
        implied = {"github": {"kind": "github", "url": "https://github.com"}} | {
            e: {"kind": e} for e in ("gitea", "forgejo")
        }
        return {name: implied.get(name, {}) | own if isinstance(own, dict) else own for name, own in forges.items()}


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
    except (OSError, ValueError, RecursionError) as error:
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
        self.listeners: list[Callable[[], None]] = []
        self.reload()

    def reload(self) -> None:
        before = self.current
        try:
            self.current, self.problem = read_config(self._path), ""
        except Refusal as refusal:
            self.problem = str(refusal)
        for listener in self.listeners if self.current != before else ():
            listener()
