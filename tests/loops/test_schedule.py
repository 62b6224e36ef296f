from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plugin_server.errors import Refusal
from plugin_server.loops import schedule
from plugin_server.loops.schedule import next_after, schedule_from

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    ("text", "shown"), [("90m", "90m"), (" 1H 30M ", "90m"), ("every 2 hours", "2h"), ("day", "1d"), ("1.5h", "90m")]
)
def test_lengths_as_people_type_them(text, shown):
    assert str(schedule_from(text, None)) == shown


@pytest.mark.parametrize(
    ("every", "cron"),
    [
        ("5", None),
        ("-1h", None),
        ("1s", None),
        ("1h", "* * * * *"),
        (None, "61 * * * *"),
        (None, "* * * * * *"),
        (None, "0 0 30 2 *"),
    ],
)
def test_what_is_no_schedule(every, cron):
    with pytest.raises(Refusal):
        schedule_from(every, cron)


@pytest.mark.parametrize(
    ("start", "times"),
    [("2027-03-27 12:00", ["28 03:00", "29 02:30"]), ("2027-10-30 12:00", ["31 02:30", "01 02:30"])],
)
def test_cron_runs_once_a_day_across_clock_changes(monkeypatch, start, times):
    monkeypatch.setattr(schedule, "get_localzone", lambda: BERLIN)
    moment, found = datetime.fromisoformat(start).replace(tzinfo=BERLIN).timestamp(), []
    for _ in times:
        moment = next_after(schedule_from(None, "30 2 * * *"), moment)
        found.append(f"{datetime.fromtimestamp(moment, BERLIN):%d %H:%M}")
    assert found == times


def test_repeated_failures_back_off():
    assert [next_after(schedule_from("1m", None), 0, failures) for failures in (1, 2, 3, 999)] == [60, 300, 600, 21600]


SPANS = st.lists(st.sampled_from(["1", "90", "0", "9" * 12, ".", "5", "٣", " ", "h", "m", "days", "every ", "-", "\0"]))
FIELDS = st.lists(
    st.sampled_from(["*", "*", "1", "0", "31", "99", "-", "/", ",", "L", "#", "W", "mon", "²"]), max_size=3
)


@settings(max_examples=300)
@given(
    SPANS.map(lambda parts: ("".join(parts), None))
    | st.lists(st.just("*") | FIELDS.map("".join), min_size=5, max_size=5).map(lambda fields: (None, " ".join(fields)))
)
def test_any_text_is_refused_or_gives_a_later_run(typed):
    try:
        parsed = schedule_from(*typed)
    except Refusal:
        return
    assert next_after(parsed, 1.8e9) > 1.8e9 if parsed else not any(typed)
