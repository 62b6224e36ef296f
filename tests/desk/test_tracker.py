import os
import signal
import time

import psutil
import pytest

from e2e.rig.background import until
from plugin_server.board import outbox
from tests.scratch import cockpit, kinds

REPORT = ("report", "--doing", "Filing")


def test_a_report_gives_steps_loose_ends_pages_and_news(home):
    log = home.session().turn()
    extras = ("--step", "[x] Add up", "--step", "File", "--loose-end", "Tell the bank", "--news", "Totals match")
    cockpit(*REPORT, "--not-waiting", *extras, "--page", "https://example.com/q3", agent="s1")
    assert (kinds(log.verdict().loose_ends), log.verdict().steps.done) == (["steps", "reported"], 1)
    cockpit(*REPORT, "--not-waiting", agent="s1")
    assert (log.verdict().state, log.recap().pages.total) == ("ready", 1)
    assert [each.text for each in home.board().store.news.all()] == ["Totals match"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (REPORT, "--not-waiting"),
        ((*REPORT, "--waiting", "Which?", "--not-waiting"), "--not-waiting"),
        ((*REPORT, "--waiting", " "), "question is empty"),
        ((*REPORT, "--not-waiting", "--page", "javascript:alert(1)"), "http or https"),
        ((*REPORT, "--not-waiting", "--stands", "x" * 501), "stands takes 500 characters at most"),
        (("ask", "Which?", *["--option", "a"] * 9), "option takes 8 values at most"),
        (("job", "--", "no-such-command"), "sh -c"),
    ],
)
def test_a_refusal_says_what_to_do_and_records_nothing(home, arguments, advice):
    log = home.session().turn()
    assert advice in cockpit(*arguments, agent="s1", code=1).output
    assert (log.verdict().state, log.recap().report) == ("ready", None)


def test_outside_a_session(home):
    assert "CLAUDE_CODE_SESSION_ID" in cockpit("ask", "Which?", code=1).output
    assert "no such release" in cockpit("release", "wait", "x", code=1).output


def test_a_question_lasts_through_automatic_turns_until_the_person_writes(home):
    log = home.session().turn()
    cockpit("ask", "Which quarter?", agent="s1")
    cockpit(*REPORT, "--waiting", "The quarter", agent="s1")
    log.at = time.time()
    log.user("Wake up", turnOrigin="scheduled").reply()
    assert [(each.kind, each.text) for each in log.verdict().reasons] == [("declared", "Which quarter?")]
    assert log.turn().verdict().state == "ready"


def test_answering_one_question_leaves_the_other_open(home):
    log = home.session().turn()
    cockpit("ask", "First?", agent="s1")
    cockpit("ask", "Second?", agent="s1")
    outbox.post(home.board(), log.verdict().reasons[0].key, "s1", "Yes", kind="answer")
    log.at = time.time()
    log.turn("Yes")
    outbox.review(home.board(), "s1")
    assert [each.text for each in log.verdict().reasons] == ["Second?"]


@pytest.mark.parametrize("whole_group", [True, False])
def test_a_killed_job_reads_as_lost(home, whole_group):
    log = home.session().turn()
    cockpit("job", "--", "sleep", "600", agent="s1")
    assert log.verdict().state == "working"
    (job,) = home.board().detached.values()
    (command,) = until(psutil.Process(job.process.pid).children)
    os.killpg(job.process.pid, signal.SIGKILL) if whole_group else command.kill()
    (reason,) = until(lambda: log.verdict().reasons)
    assert (reason.kind, reason.text) == ("job_finished", "Lost: sleep 600")
