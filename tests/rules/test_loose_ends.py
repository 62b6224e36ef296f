from plugin_server.store.store import Store
from tests.scratch import kinds, write


def test_steps_colour_a_session_only_once_it_has_stopped(home):
    log = home.session().prompt().todos("completed", "pending")
    process = home.process("s1", "busy")
    assert (log.verdict().state, log.verdict().loose_ends) == ("working", [])
    process.path.unlink()
    assert log.reply().verdict().state == "loose_ends"


def test_dismissed_steps_return_when_they_change(home):
    log = home.session().prompt().todos("pending", "pending").reply()
    Store(home.places).set_dismissed("s1", [log.verdict().loose_ends[0].key], True)
    assert log.turn().verdict().state == "ready"
    assert log.prompt().todos("completed", "pending").reply().verdict().state == "loose_ends"


def test_task_files_newer_than_the_transcript_win(home):
    log = home.session().prompt().call("TaskCreate", subject="Fetch").result({"task": {"id": "1"}}).reply()
    assert log.verdict().state == "loose_ends"
    write(home.places.tasks / "s1/1.json", {"id": "1", "subject": "Fetch", "status": "completed"})
    assert log.verdict().state == "ready"


def test_failed_and_deleted_task_updates(home):
    log = home.session().prompt()
    for number in "12":
        log.call("TaskCreate", subject=number).result({"task": {"id": number}})
    log.call("TaskUpdate", taskId="1", status="completed").result({"success": False})
    log.call("TaskUpdate", taskId="2", status="deleted").result({"success": True})
    steps = log.reply().verdict().steps
    assert (steps.done, steps.total) == (0, 1)


def test_a_failure_belongs_to_the_message_that_it_happened_in(home):
    log = home.session().prompt().agent().notice("a1", "failed").reply()
    assert kinds(log.verdict().loose_ends) == ["agent"]
    assert log.turn().verdict().loose_ends == []


def test_an_agent_that_the_person_interrupted_is_no_loose_end(home):
    log = home.session().prompt().call("Agent", description="Audit").user("[Request interrupted by user]")
    assert (log.verdict().state, log.verdict().agents[0].status) == ("ready", "killed")


def test_a_revived_agent_runs_again(home):
    log = home.session().prompt().agent().notice("a1", "failed").call("SendMessage").result({"resumedAgentId": "a1"})
    home.process("s1", "busy")
    assert [each.status for each in log.reply().verdict().agents] == ["running"]
