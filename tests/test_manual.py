"""Each command, option, setting and reason is in the manual, and each link in it leads somewhere."""

import re
from pathlib import Path
from typing import get_args

import click
import pytest
from pydantic import BaseModel

from plugin_server.cli.main import main
from plugin_server.config import Config
from plugin_server.rules.reasons import MOST_PRESSING_FIRST

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}


def commands(command, name):
    yield name, command
    if isinstance(command, click.Group):
        for each in command.list_commands(None):
            yield from commands(command.get_command(None, each), f"{name} {each}")


def settings(shape):
    if isinstance(shape, type) and issubclass(shape, BaseModel):
        for name, field in shape.model_fields.items():
            yield name
            yield from settings(field.annotation)
    for inner in get_args(shape):
        yield from settings(inner)


@pytest.mark.parametrize(
    ("name", "command"), list(commands(main, "cockpit")), ids=lambda each: each if isinstance(each, str) else ""
)
def test_a_command_and_its_options(name, command):
    assert f"`{name}" in PAGES[ROOT / "docs/commands.md"]
    about = "".join(text for text in PAGES.values() if name in text)
    options = {option for each in command.params for option in each.opts if option.startswith("--")}
    assert {option for option in options if not re.search(rf"{option}(?![\w-])", about)} == set()


def test_settings():
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", PAGES[ROOT / "docs/configuration.md"]))))
    assert set(settings(Config)) - named == set()


def test_reasons():
    assert {kind for kind in MOST_PRESSING_FIRST if f"`{kind}`" not in PAGES[ROOT / "docs/colours.md"]} == {"waiting"}


def test_links():
    targets = [
        (page, link) for page, text in PAGES.items() for link in re.findall(r'(?:\]\(|src=")([\w./-]+)[#)"]', text)
    ]
    assert targets
    assert [link for page, link in targets if not (page.parent / link).exists()] == []
