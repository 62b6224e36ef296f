"""A loop's account and its handovers. Each look is by a new board, as after a restart."""

import time

import pytest

from plugin_server.board import outbox
from plugin_server.loops import handover
from plugin_server.steering.scheduler import review_loop
from tests.scratch import cockpit, kinds

USAGE = {"input_tokens": 1_000_000, "output_tokens": 0}


class Looped:
    def __init__(self, home):
        self.home = home
        self.log = (
            home.session(cwd=str(home.places.home), at=time.time() - 100).turn().plain("cost-state", totalCostUSD=7)
        )
        cockpit("loop", "create", "watch", "--here", "--goal", "Watch", "--every", "1h", "--budget", "$50", agent="s1")

    def approve(self):
        board = self.home.board()
        handover.give_to_loop(board, board.store.loops.all()[0])
        self.log.quiet_for(5)
        return self.carry_on()

    def carry_on(self):
        board = self.home.board()
        handover.carry_on(board, board.store.loops.all()[0])
        return self

    def begin_run(self):
        cockpit("loop", "run", "watch")
        return self.log.prompt(self.home.board().store.messages.all()[0].text)

    def spend(self, model="claude-opus-5", usage=USAGE):
        message = {"id": f"m{self.log.at}", "model": model, "usage": usage, "content": [], "stop_reason": "end_turn"}
        return self.log.row("assistant", message=message).row("assistant", message=message)

    def look(self):
        board = self.home.board()
        review_loop(board, "s1")
        return self.log.recap().loop


@pytest.fixture
def looped(home):
    return Looped(home).approve()


def test_an_agents_loop_waits_for_the_person(home):
    log = Looped(home).log
    assert kinds(log.verdict().reasons) == ["proposal"]
    for command in ("run watch", "resume watch", "edit watch --budget 99", "handback watch"):
        cockpit("loop", *command.split(), agent="s1", code=1)
    wide = ("--goal", "g", "--every", "1h", "--permissions", "bypassPermissions")
    assert "Only the person" in cockpit("loop", "create", "other", *wide, agent="s1", code=1).output


def test_an_estimate_gives_way_to_a_total_that_comes_late(looped):
    looped.begin_run()
    looped.spend()
    assert looped.look().runs[0].summary == "Run 1: done · 1 turn · about $5.00"
    rates = {"claude-opus-5": {"inputTokens": 1_000_000, "costUSD": 2}}
    looped.log.plain("cost-state", totalCostUSD=9, modelUsage=rates)
    assert looped.look().today == "$2.00 of $50.00"
    looped.begin_run()
    looped.spend()
    assert looped.look().today == "about $4.00 of $50.00"


@pytest.mark.parametrize("reply", [{"usage": None}, {"model": "unheard-of"}, {"usage": {"input_tokens": "many"}}])
def test_spend_that_cannot_be_read_pauses_the_loop(looped, reply):
    looped.begin_run()
    looped.spend(**reply)
    view = looped.look()
    assert (view.is_on, view.today.startswith("at least")) == (False, True)
    assert "is not known" in looped.log.verdict().reasons[0].text


def test_a_missed_prompt_outlasts_later_runs_as_one_item(looped):
    for _ in range(2):
        looped.begin_run()
        looped.log.call("Bash", command="./deploy.sh").result(text="Permission request timed out", error=True)
        looped.spend().plain("cost-state", totalCostUSD=8)
        looped.look()
    looped.begin_run()
    looped.spend()
    looped.look()
    assert kinds(looped.log.verdict().reasons) == ["missed_prompt"]


def test_a_busy_terminal_is_never_ended_and_after_three_tries_the_person_is_asked(home, monkeypatch):
    monkeypatch.setattr(handover, "TRY_EVERY", 0)
    looped, terminal = Looped(home), home.process("s1", "busy", entrypoint="cli")
    looped.approve().carry_on().carry_on()
    assert (kinds(looped.log.verdict().reasons), terminal.poll()) == (["handover"], None)
    assert looped.look().custody == "arriving"


def test_a_run_queued_before_the_last_was_counted_gets_its_own_number(looped):
    looped.begin_run()
    looped.spend()
    outbox.review(looped.home.board(), "s1")  # and the server is killed
    cockpit("loop", "run", "watch")
    looped.look()
    assert [message.text[:7] for message in looped.home.board().store.messages.all()] == ["↻ Run 2"]


def test_a_run_that_has_arrived_is_not_renumbered_and_sent_again(looped):
    looped.begin_run()
    review_loop(looped.home.board(), "s1")
    assert looped.home.board().store.messages.all() == []
