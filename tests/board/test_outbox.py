import time

import pytest

from plugin_server.board import outbox
from plugin_server.errors import Refusal
from plugin_server.records.facts import Call, Mark
from plugin_server.rules.outbox import exact_rule, wrap_up_text
from plugin_server.rules.verdict import Evidence, Finding
from tests.scratch import kinds


def post(home, text="Next", message_id="m", **details):
    outbox.post(home.board(), message_id, "s1", text, **details)


def after_restart(home):
    board = home.board()
    outbox.review(board, "s1")
    return board


def states(home):
    return [message.state for message in after_restart(home).store.messages.of("s1")]


@pytest.mark.parametrize(
    ("write", "process", "why"),
    [
        (lambda log: log.turn(), None, "Sending"),
        (lambda log: log.turn(), {"status": "idle"}, "Sending"),
        (lambda log: log.prompt(), {"status": "busy"}, "Its turn has not ended"),
        (lambda log: log.turn(), {"status": None}, "Its turn has not ended"),
        (lambda log: log.turn(), {"status": "idle", "entrypoint": "cli"}, "It is open in a terminal"),
        (lambda log: log.prompt().agent().reply(), {"status": "busy"}, "1 agent still running"),
        (lambda log: log.prompt().command().reply(), {"status": "idle"}, "1 command still running"),
    ],
)
def test_what_holds_a_message(home, write, process, why):
    log = write(home.session())
    if process:
        home.process("s1", **process)
    post(home)
    assert log.recap().messages[0].why == why
    assert bool(outbox.claim(home.board(), "m", "s1")) == (why == "Sending")


def test_it_is_claimed_once_and_leaves_when_the_transcript_shows_it(home):
    log = home.session().turn("Next")
    post(home)
    post(home)
    assert outbox.claim(home.board(), "m", "s1")
    assert outbox.claim(after_restart(home), "m", "s1") is None
    with pytest.raises(Refusal, match="already gone"):
        outbox.unsent(home.board(), "m")
    log.prompt("Next")
    assert states(home) == []


def test_two_messages_with_the_same_text_both_go(home):
    log = home.session().turn()
    post(home, "Again", "m1")
    post(home, "Again", "m2")
    log.turn("Again")
    assert states(home) == ["held"]


@pytest.mark.parametrize(
    ("accepted", "grew", "then"), [(False, False, "held"), (True, False, "failed"), (False, True, "failed")]
)
def test_after_a_crash_it_goes_again_only_if_it_surely_never_went(home, accepted, grew, then):
    log = home.session().turn()
    post(home)
    outbox.claim(home.board(), "m", "s1")
    outbox.change(home.board(), "m", accepted=accepted)
    if grew:
        log.plain("queue-operation", operation="enqueue", content="Next")
    outbox.give_up_waiting(home.board(), "m", "s1")
    assert states(home) == [then]
    assert kinds(log.verdict().reasons) == ["held"] * (then == "failed")


def test_an_answer_is_withdrawn_with_its_text_when_the_person_writes_first(home):
    log = home.session().turn()
    post(home, "Use Q3", "m1", kind="answer", allow="Bash(ls)")
    post(home, "Unrelated", "m2")
    log.turn("I have changed my mind")
    assert states(home) == ["withdrawn", "held"]
    outbox.send_again(home.board(), "m1")
    again = after_restart(home).store.messages.get("m1")
    assert (again.state, again.text, again.allow) == ("held", "Use Q3", "")


def test_one_answer_does_not_withdraw_another(home):
    log = home.session().turn()
    post(home, "Yes", "m1", kind="answer")
    post(home, "No", "m2", kind="answer")
    log.turn("Yes")
    assert states(home) == ["held"]


def test_five_minutes_in_the_outbox_is_a_reason(home):
    log = home.session().turn()
    home.process("s1", "idle", entrypoint="cli")
    post(home)
    assert log.verdict().state == "ready"
    outbox.change(home.board(), "m", at=time.time() - 301)
    assert [(each.kind, each.text) for each in log.verdict().reasons] == [
        ("held", "Your message waits. It is open in a terminal")
    ]


@pytest.mark.parametrize(
    "tool_input",
    [
        b'{"command": "rm *"}',
        b'{"command": "a) Bash(b"}',
        b'{"command": "a,Write"}',
        b'{"command": "a && b"}',
        b'{"command": "echo $HOME"}',
        b'{"command": "ls\\n"}',
        b'{"command": ""}',
        b'{"command": "ls", "dangerouslyDisableSandbox": true}',
    ],
)
def test_no_rule_for_a_call_that_one_cannot_express_exactly(tool_input):
    assert exact_rule(Call("c", "Bash", tool_input, Mark())) == ""


def test_quoted_text_attaches_no_file():
    text = wrap_up_text([Finding("job", "Failed: @~/.ssh/key for a@b.example", "", 0, Evidence(""))], True)
    assert text.endswith(r"Failed: \@~/.ssh/key for a@b.example")


def test_it_does_not_go_again_while_a_process_that_began_for_it_may_still_write(home):
    log = home.session().turn()
    post(home)
    outbox.claim(home.board(), "m", "s1")
    home.process("s1", "idle", startedAt=time.time() * 1000)
    outbox.give_up_waiting(home.board(), "m", "s1")
    assert states(home) == ["sending"]
    log.turn("Next")
    assert states(home) == []
