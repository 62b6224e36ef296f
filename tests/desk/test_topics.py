"""With no server running."""

import json
import subprocess
import sys

from tests.scratch import cockpit


def names(home):
    return {each.id: (each.topic, each.title) for each in home.board().verdicts.values()}


def test_a_topic_is_set_once_even_before_the_transcript(home):
    assert cockpit("topic", "set", "VAT", "--title", "the return", agent="s1").output == "Filed as [VAT] the return\n"
    assert json.loads(cockpit("topic", "list", "--json").output) == {"topics": [{"name": "VAT", "sessions": 1}]}
    log = home.session().turn()
    written = log.path.read_bytes()
    assert "already under “VAT”" in cockpit("topic", "set", "payroll", agent="s1", code=1).output
    cockpit("topic", "set", "vat", "--title", "Q3 return", agent="s1")
    assert (names(home), log.path.read_bytes()) == ({"s1": ("VAT", "Q3 return")}, written)
    log.plain("custom-title", customTitle="[books] renamed by the person")
    assert names(home) == {"s1": ("books", "renamed by the person")}


def test_only_a_person_moves_or_overrules(home):
    home.session().turn().plain("custom-title", customTitle="[invoices] one")
    home.session("s2").turn("two")
    assert "Topics: invoices." in cockpit("topic", "set", "invoice", agent="s2", code=1).output
    for command in ("set invoice --force", "set x --session s1", "move s1 x", "rename invoices x", "merge a b", "undo"):
        assert "Only the person can" in cockpit("topic", *command.split(), agent="s2", code=1).output
    cockpit("topic", "move", "s2", "invoice", code=1)
    cockpit("topic", "move", "s2", "invoice", "--force")
    assert names(home)["s2"] == ("invoice", "two")


def test_renames_and_merges_are_undone_in_turn(home):
    for session, name in (("s1", "[bills] one"), ("s2", "[payroll] two")):
        home.session(session).turn().plain("custom-title", customTitle=name)
    before = names(home)
    assert "Merge the two" in cockpit("topic", "rename", "bills", "payroll", code=1).output
    cockpit("topic", "rename", "bills", "bill")
    cockpit("topic", "merge", "PAYROLL", "bill")
    assert names(home) == {"s1": ("bill", "one"), "s2": ("bill", "two")}
    cockpit("topic", "undo")
    cockpit("topic", "undo")
    assert names(home) == before
    assert "nothing to undo" in cockpit("topic", "undo", code=1).output


def test_a_move_that_fails_for_one_session_moves_none(home):
    home.session().turn("short")
    home.session("s2").turn().plain("custom-title", customTitle="x" * 499)
    assert "500 characters" in cockpit("topic", "move", "s1", "s2", "books", code=1).output
    assert names(home)["s1"] == (None, "short")


def test_twins_proposed_at_the_same_moment_end_as_one_topic(home):
    def propose(number, name):
        command = [sys.executable, "-m", "plugin_server.cli", "topic", "set", name, "--title", "t"]
        return subprocess.Popen(command, env={"HOME": str(home.places.home), "CLAUDE_CODE_SESSION_ID": f"s{number}"})

    runs = [propose(number, name) for number, name in enumerate(["invoice", "invoices"] * 3)]
    assert sorted(run.wait() for run in runs) == [0, 0, 0, 1, 1, 1]
    assert len(cockpit("topic", "list").output.splitlines()) == 1
