import time

import pytest

from plugin_server.store.store import Store
from tests.scratch import kinds


def test_prose_decides_nothing(home):
    words = "API Error: 500. Permission request timed out. [Request interrupted by user] Shall I go on?"
    log = home.session().prompt().call("Bash", command="cat notes").result(text="Permission request timed out")
    assert log.reply(words).verdict().state == "ready"


def test_a_notification_quoted_in_a_result_ends_nothing(home):
    quoted = "<result><task-notification><task-id>a2</task-id><status>failed</status><summary></result>"
    log = home.session().prompt().agent("a1").agent("a2").reply().notice("a1", "completed", quoted)
    home.process("s1", "busy")
    assert [each.status for each in log.verdict().agents] == ["completed", "running"]


def test_a_subagents_prompt_is_named_and_makes_the_turn_wait(home):
    log = home.session().prompt().agent().reply()
    log.subagent().call("Edit", file_path="/work/shop/vat.py")
    home.process("s1", "waiting", waitingFor="permission prompt")
    verdict = log.verdict()
    assert (verdict.state, verdict.turn, verdict.reasons[0].text) == ("needs_you", "waiting", "Edit vat.py")


def test_of_several_calls_the_one_that_has_not_started_is_named(home):
    log = home.session().prompt().call("Bash", command="make")
    log.plain("call-started", toolUseId=log.call_id).call("Read", file_path="/a").call("Bash", command="rm -r build")
    log.call("Bash", command="./deploy.sh")
    home.process("s1", "waiting", waitingFor="permission prompt")
    assert log.verdict().reasons[0].text == "Run rm -r build"


def test_a_question_waits_even_where_the_status_file_does_not_say_so(home):
    log = home.session().prompt().call("AskUserQuestion", questions=[{"question": "Which?"}])
    home.process("s1", None)
    assert kinds(log.verdict().reasons) == ["question"]


@pytest.mark.parametrize("cause", ["missed_prompt", "api_error", "died"])
def test_the_persons_next_message_clears(home, cause):
    log = home.session().prompt()
    {"missed_prompt": lambda: log.time_out().reply(), "api_error": log.error, "died": lambda: log.agent().reply()}[
        cause
    ]()
    assert kinds(log.verdict().reasons) == [cause]
    assert log.turn("Carry on").verdict().state == "ready"


def test_an_automatic_turn_or_a_built_in_command_clears_no_missed_prompt(home):
    log = home.session().prompt().time_out().reply()
    log.user("Look at the queue", isMeta=True, turnOrigin="scheduled").reply().user(
        "<command-name>/model</command-name>"
    )
    assert kinds(log.verdict().reasons) == ["missed_prompt"]


def test_a_subagents_missed_prompt_counts_until_the_next_message(home):
    log = home.session().prompt().agent().reply()
    log.subagent().time_out().reply()
    log.at += 60
    assert kinds(log.notice("a1", "completed").verdict().reasons) == ["missed_prompt"]
    assert log.turn().verdict().reasons == []


def test_a_dismissal_lasts_until_the_record_changes(home):
    log = home.session().prompt().error()
    Store(home.places).set_dismissed("s1", [log.verdict().reasons[0].key], True)
    assert log.plain("cost-state").verdict().state == "ready"
    assert log.prompt().error().verdict().state == "needs_you"


def test_a_job_that_ends_within_its_turn_is_ordinary_work(home):
    assert home.session().prompt().command().notice("b1", "completed").reply().verdict().state == "ready"


def test_a_job_that_ends_before_its_launch_is_written_has_not_died(home):
    assert home.session().prompt().notice("b1", "completed").command().reply().verdict().state == "ready"


def test_a_finished_job_waits_for_rest_and_clears_when_seen(home):
    log = home.session().prompt().command("b1").command("b2").reply().notice("b1", "failed")
    home.process("s1", "idle")
    assert log.verdict().state == "working"
    assert kinds(log.notice("b2", "completed").verdict().reasons) == ["job_finished"] * 2
    Store(home.places).note("s1", seen_at=time.time())
    assert (log.verdict().state, kinds(log.verdict().loose_ends)) == ("loose_ends", ["job"])


def test_closing_the_terminal_counts_as_seeing_a_finished_job(home):
    log = home.session().prompt().command().reply().notice("b1", "completed")
    assert log.user("<command-name>/exit</command-name>").verdict().state == "ready"


def test_the_persons_own_exit_is_not_a_death(home):
    log = home.session().prompt().agent().call("Bash", command="sleep 9")
    assert (log.verdict().turn, kinds(log.verdict().reasons)) == ("dead", ["died"])
    Store(home.places).note("s1", exited_at=time.time())
    assert (log.verdict().turn, log.verdict().state) == ("interrupted", "ready")


def test_shells_of_versions_that_never_record_an_end_have_not_died(home):
    verdict = home.session(version="1.0.98").prompt().command().reply().verdict()
    assert (verdict.state, verdict.jobs[0].status) == ("ready", "unknown")


def test_older_work_dies_with_a_terminal_that_was_killed_after_the_last_message(home):
    log = home.session().prompt().command().reply().turn("And meanwhile")
    home.process("s1", "shell", alive=False, entrypoint="cli")
    assert kinds(log.verdict().reasons) == ["died"]


def test_resuming_in_a_terminal_does_not_revive_a_dead_turn(home):
    log = home.session().prompt().call("Bash", command="make")
    home.process("s1", "idle", entrypoint="cli", startedAt=time.time() * 1000)
    assert log.verdict().turn == "dead"


def test_an_open_turn_that_its_idle_process_does_not_account_for_is_grey(home):
    log = home.session().prompt().quiet_for(600)
    home.process("s1", "idle", statusUpdatedAt=2)
    assert log.verdict().state == "unknown"


def test_a_reused_process_number_is_not_alive(home):
    log = home.session().prompt()
    process = home.process("s1", "busy")
    process.path.write_text(process.path.read_text().replace('"procStart": "', '"procStart": "9'))
    assert log.verdict().turn == "dead"


def test_an_unreadable_status_file_is_doubt_and_not_death(home):
    log = home.session().prompt()
    home.process("s1", "busy").path.write_text("{")
    board = home.board()
    assert board.verdicts[log.id].state == "unknown"
    assert not board.sources()[0].ok
