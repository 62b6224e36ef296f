import time

import pytest
from msgspec.structs import replace

from plugin_server.rules.judge import judge
from plugin_server.store.store import Store
from tests.scratch import DAY


@pytest.mark.parametrize(
    ("amber", "quiet_days", "first_run_days_ago", "earlier"),
    [
        (False, 2, 0, False),
        (False, 4, 0, True),
        (True, 4, 0, True),
        (False, 6, 30, False),
        (False, 8, 30, True),
        (True, 29, 30, False),
    ],
)
def test_earlier(home, amber, quiet_days, first_run_days_ago, earlier):
    log = home.session().prompt()
    (log.error() if amber else log.reply()).quiet_for(quiet_days * DAY)
    verdict = judge(replace(home.board().situation("s1"), first_run=time.time() - first_run_days_ago * DAY))
    assert (verdict.earlier, verdict.state) == (earlier, "needs_you" if amber else "ready")


def test_a_process_that_still_waits_is_never_earlier(home):
    log = home.session().prompt().quiet_for(30 * DAY)
    home.process("s1", "waiting", waitingFor="input needed")
    assert not log.verdict().earlier


def test_an_archived_session_returns_for_a_turn_and_not_for_bookkeeping(home):
    log = home.session().turn()
    Store(home.places).note("s1", archived_at=log.at + 0.5)
    assert log.plain("cost-state").plain("custom-title", customTitle="x").verdict().archived
    assert not log.turn().verdict().archived


def test_an_archived_session_returns_for_a_new_reason(home):
    log = home.session().prompt().command().reply()
    home.process("s1", "idle")
    Store(home.places).note("s1", archived_at=log.at + 0.5)
    assert log.verdict().archived
    assert not log.notice("b1", "completed").verdict().archived


def test_only_activity_since_the_first_run_and_the_last_look_is_unread(home):
    log = home.session().turn()
    assert not log.verdict().unread
    log.at = time.time() + 5
    assert log.turn().verdict().unread
    Store(home.places).note("s1", seen_at=log.at + 0.5)
    assert not log.plain("cost-state").verdict().unread
