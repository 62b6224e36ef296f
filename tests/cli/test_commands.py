import json
import sys

import pytest

from tests.scratch import DAY, cockpit, write


def test_status_json_has_the_documented_shape(home):
    log = home.session().plain("custom-title", customTitle="[vat-return] reconcile payouts").prompt("Go")
    log.todos("completed", "pending").agent().call("Bash", command="./deploy.sh")
    home.process("s1", "waiting", waitingFor="permission prompt")

    answer = json.loads(cockpit("status", "--json").stdout)
    (session,) = answer["sessions"]
    expected = {
        "id": "s1",
        "provider": "claude",
        "title": "reconcile payouts",
        "topic": "vat-return",
        "state": "needs_you",
        "turn": "waiting",
        "earlier": False,
        "loose_ends": [],
        "steps": {"done": 1, "total": 2},
        "prompts": ["Go"],
    }
    assert session.items() >= expected.items()
    assert session["reasons"][0].items() >= {"kind": "permission", "text": "Run ./deploy.sh"}.items()
    assert session["agents"][0].items() >= {"id": "a1", "label": "Audit", "status": "running"}.items()
    assert answer["sources"][0] == {"name": "claude", "ok": True, "detail": ""}


def test_the_table_keeps_titles_as_text_and_folds_old_sessions(home):
    home.session().prompt("[bold]x[/bold] \x1b[2J").error()
    home.session("s2").turn("ancient").quiet_for(9 * DAY)
    table = cockpit("status").stdout
    assert "Needs you" in table and "x[/bold]" in table and "1 more session" in table
    assert "\x1b" not in table and "ancient" not in table
    assert "ancient" in cockpit("status", "--all").stdout


def test_status_works_in_an_empty_home(home):
    assert cockpit("status").stdout == "No sessions yet.\n"


def test_explain_names_the_rule_and_the_line(home):
    log = home.session("abcdef").prompt().error()
    lines = cockpit("explain", "abc").stdout.splitlines()
    assert lines[2].split()[:2] == ["Rule", "api_error:"]
    assert lines[3].split() == ["Record", f"{log.path}:2"]


@pytest.mark.parametrize(("wanted", "cause"), [("s", "fits 2 sessions"), ("nope", "No session 'nope'")])
def test_explain_refuses_what_is_not_one_session(home, wanted, cause):
    home.session("s1").turn()
    home.session("s2").turn()
    result = cockpit("explain", wanted, code=1)
    assert (result.exit_code, cause in result.stderr) == (1, True)


def test_install_before_cloudcli_ever_ran_and_uninstall_keeping_data(home):
    plugin = home.places.home / ".claude-code-ui/plugins/cockpit"
    assert "Run `cockpit install`" in cockpit("doctor", code=1).stdout
    for _ in range(2):
        assert cockpit("install").exit_code == 0
    manifest = json.loads((plugin / "manifest.json").read_text())
    assert all((plugin / manifest[part]).is_file() for part in ("entry", "server", "icon"))
    assert (plugin / "interpreter").read_text() == sys.executable

    cockpit("uninstall")
    assert (plugin.exists(), home.places.store.exists()) == (False, True)
    cockpit("uninstall", "--purge")
    assert not home.places.state.exists()


def test_install_leaves_a_pasted_clone_alone(home):
    write(home.places.home / ".claude-code-ui/plugins/my-clone/manifest.json", {"name": "cockpit"})
    result = cockpit("install", code=1)
    assert (result.exit_code, "already installed from a git URL" in result.stderr) == (1, True)
