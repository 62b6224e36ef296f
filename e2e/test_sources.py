"""`cockpit prs` and `cockpit oncall`, with no CloudCLI and no server."""

import json

import pytest

from e2e.rig.background import serving
from e2e.rig.github import TOKEN, GitHub, check_run, said
from e2e.rig.pagers import PagerDuty

APPROVED = [said("reviewer", "", state="APPROVED")]


@pytest.fixture
def github(bare_lab):
    fake = GitHub()
    with serving(*fake.routes) as fake.url:
        bare_lab.config.write_text(fake.settings)
        yield fake


def ask(lab, command):
    printed = lab.cockpit(command, "--json").stdout
    assert TOKEN not in printed
    return json.loads(printed)


def test_github_is_read_to_the_last_page_of_every_list_and_grouped(bare_lab, github):
    answered = github.thread(said("reviewer", "Why?"), said("author", "Because."))
    long = github.thread(*[said("author", "So.")] * 120, said("reviewer", "Still no."))
    rerun = [check_run("unit", "FAILURE"), check_run("unit", "SUCCESS", "2027-01-02T00:00:00Z")]
    github.open_pull("ready", rerun, [answered], APPROVED)
    github.open_pull("unknown", reviews=APPROVED, mergeable="UNKNOWN")
    github.open_pull("blocked", reviews=APPROVED, mergeStateStatus="BLOCKED")
    github.open_pull("running", [check_run("unit", None, None)], reviews=APPROVED)
    github.open_pull("conflict", mergeable="CONFLICTING", author=None)
    github.open_pull(
        "late failure", [*(check_run(f"c{n}", "SUCCESS") for n in range(60)), check_run("last", "TIMED_OUT")]
    )
    github.open_pull("late thread", threads=[*(github.thread(resolved=True) for _ in range(60)), long])
    for _ in range(25):
        github.open_pull("plain")

    answer = ask(bare_lab, "prs")
    assert (len(answer["prs"]), answer["sources"][0]["ok"]) == (32, True)
    assert {each["title"]: (each["group"], each["why"]) for each in answer["prs"]} == {
        "ready": ("ready", "approved by reviewer"),
        "unknown": ("waiting", "mergeability not known yet"),
        "blocked": ("waiting", "blocked by a branch rule"),
        "running": ("waiting", "checks running"),
        "conflict": ("needs_you", "conflict"),
        "late failure": ("needs_you", "1 check failing"),
        "late thread": ("needs_you", "1 open thread"),
        "plain": ("waiting", "no review yet"),
    }


def test_a_source_that_fails_is_never_an_empty_list(bare_lab, github):
    github.is_exhausted = True
    assert "rate-limiting" in ask(bare_lab, "prs")["sources"][0]["detail"]
    bare_lab.config.write_text(github.settings.replace(TOKEN, "wrong"))
    assert bare_lab.cockpit("prs").stdout == f"github: {github.url}/api refused the token (401): Bad credentials\n"
    bare_lab.config.unlink()
    assert "gh auth login" in bare_lab.cockpit("prs").stdout


def test_a_gh_login_is_used_as_it_is(bare_lab, github):
    gh = bare_lab.write("bin/gh", f'#!/bin/sh\n[ "$*" = "auth token --hostname 127.0.0.1" ] && echo {TOKEN}\n', 0o755)
    bare_lab.env["PATH"] += f":{gh.parent}"
    bare_lab.config.write_text(github.settings.partition("token")[0])
    github.open_pull("plain")
    assert len(ask(bare_lab, "prs")["prs"]) == 1


def test_pagerduty_is_read_whole(bare_lab):
    fake = PagerDuty()
    for number in range(130):
        fake.trigger(f"Slow {number}", "P3")
    fake.trigger("Old and urgent", "P1", days_ago=45)
    with serving(*fake.routes) as url:
        bare_lab.config.write_text(f'[oncall.pagerduty]\nurl = "{url}"\ntoken = "{fake.TOKEN}"\n')
        answer = ask(bare_lab, "oncall")
        fake.limited = True
        assert "rate-limiting" in ask(bare_lab, "oncall")["sources"][0]["detail"]
    assert (len(answer["alerts"]), answer["alerts"][0]["title"]) == (131, "Old and urgent")
    assert [each["who"] for each in answer["holders"]] == ["Primary"]
    assert [(each["name"], each["health"]) for each in answer["areas"]] == [
        ("checkout", "critical"),
        ("search", "fine"),
    ]
