"""Imports run one way."""

import ast
from pathlib import Path

import pytest

import plugin_server

SOURCE = Path(plugin_server.__path__[0])
# Each may import those before it, and nothing imports the last two.
LAYERS = (
    "records",
    "rules",
    "store",
    "host",
    "board",
    "topics",
    "loops",
    "dispatch",
    "services",
    "forges",
    "oncall",
    "companion",
    "desk",
    "steering",
)
MAY_IMPORT = {layer: set(LAYERS[:place]) for place, layer in enumerate(LAYERS)} | {
    door: set(LAYERS) for door in ("web", "cli")
}


def imports_of(layer):
    for path in (SOURCE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((prefix + alias.name).split(".") for alias in node.names)


@pytest.mark.parametrize("layer", sorted(path.parent.name for path in SOURCE.glob("*/__init__.py")))
def test_a_layer_imports_only_those_below_it(layer):
    used = {parts[1] for parts in imports_of(layer) if parts[0] == "plugin_server"} & MAY_IMPORT.keys()
    assert used - {layer} <= MAY_IMPORT[layer]


def test_rules_have_no_way_to_the_disk_or_the_clock():
    assert not {parts[0] for parts in imports_of("rules")} & {
        "os",
        "time",
        "pathlib",
        "sqlite3",
        "subprocess",
        "asyncio",
    }
