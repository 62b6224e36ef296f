import json

import pytest

from plugin_server.board.prompt_view import LARGEST, view_of
from plugin_server.records.facts import Call, Mark


def recap_of(home, case):
    home.stage(case)
    board = home.board()
    return board.recap(next(iter(board.verdicts)))


@pytest.mark.parametrize(
    ("case", "statuses", "running"),
    [
        ("workflow/running", ["failed", "running", "queued"], 1),
        ("workflow/done", ["failed", "done", "done"], 0),
        ("workflow-next-message/done", ["failed", "failed", "skipped"], 0),
    ],
)
def test_a_workflows_phases(home, case, statuses, running):
    crew = recap_of(home, case).crew
    assert ([phase.status for phase in crew.members[0].phases], crew.running) == (statuses, running)
    assert next(member.status for member in crew.members if member.label == "bank") == "done"


def test_an_unreadable_agent_is_not_nothing_running(home):
    log = home.session().prompt().agent().reply()
    agent = log.subagent()
    agent.path.unlink()
    agent.path.mkdir()
    assert log.recap().crew.running is None


def test_claude_codes_own_recap_lasts_until_the_next_turn(home):
    log = home.session().turn().row("system", subtype="away_summary", content="Checked. (turn off recaps in /config)")
    assert log.recap().doing == "Checked."
    assert log.turn().recap().doing == "The turn ended"


def test_spend_is_shown_only_where_recorded(home):
    log = home.session().turn()
    assert log.recap().spend == ""
    assert log.plain("cost-state", totalCostUSD=1.234).recap().spend == "$1.23"
    assert log.prompt().recap().spend == "$1.23 before this turn"


def view(tool, **fields):
    return view_of(Call("c", tool, json.dumps(fields).encode(), Mark()), "/work")


def test_a_prompt_shows_every_field_of_its_call():
    parts = view("Bash", command="ls\r", dangerouslyDisableSandbox=True).parts
    assert [(part.label, part.text) for part in parts] == [("", "ls<U+000D>"), ("dangerouslyDisableSandbox", "true")]
    assert view("Write", file_path="/work/a", content="x" * LARGEST) is None
