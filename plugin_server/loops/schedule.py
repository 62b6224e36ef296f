"""When a loop runs next."""

import re
from datetime import datetime

from cronsim import CronSim, CronSimError
from tzlocal import get_localzone

from plugin_server.errors import Refusal
from plugin_server.rules.loop_entries import Schedule

SHORTEST, LONGEST = 60, 366 * 86400
FIRST_BACKOFF, LONGEST_BACKOFF = 300, 6 * 3600
_UNITS = {
    name: seconds
    for seconds, names in (
        (1, "s sec second"),
        (60, "m min minute"),
        (3600, "h hr hour"),
        (86400, "d day"),
        (604800, "w week"),
    )
    for word in names.split()
    for name in (word, f"{word}s" if len(word) > 1 else word)
}
_SPAN = re.compile(r"(\d{1,9}(?:\.\d{1,3})?)?\s*([a-z]+)\s*")


def seconds_in(text: str) -> int:
    """`90m`, `1h30m`, `2 hours`, `day`."""
    plain = text.strip().casefold().removeprefix("every ")
    parts = _SPAN.findall(plain)
    if not parts or _SPAN.sub("", plain) or any(unit not in _UNITS for _, unit in parts):
        raise Refusal(f"“{text[:40]}” is not a length of time. Write it like 30m, 2h or 1d.")
    seconds = round(sum(float(number or 1) * _UNITS[unit] for number, unit in parts))
    if not SHORTEST <= seconds <= LONGEST:
        raise Refusal("A length of time must be from one minute to one year.")
    return seconds


def schedule_from(every: str | None, cron: str | None) -> Schedule | None:
    if every and cron:
        raise Refusal("Give --every or --cron, not both.")
    if not cron:
        return Schedule(every=seconds_in(every)) if every else None
    try:
        if len(cron.split()) != 5:
            raise CronSimError("it needs five fields")
        next(CronSim(cron, datetime.now()))
    except (CronSimError, StopIteration) as error:
        raise Refusal(
            f"“{cron[:40]}” is not a cron schedule: {error or 'it never comes'}. Try '0 9 * * 1-5'."
        ) from None
    return Schedule(cron=" ".join(cron.split()))


def next_after(schedule: Schedule, moment: float, failures: int = 0) -> float:
    """Counted from now, so that runs missed during downtime collapse into one."""
    pause = min(FIRST_BACKOFF * 2 ** min(failures - 2, 10), LONGEST_BACKOFF) if failures > 1 else 0
    if schedule.every:
        return moment + max(schedule.every, pause)
    coming = CronSim(schedule.cron, datetime.fromtimestamp(moment + pause, get_localzone()))
    return next((each.timestamp() for each in coming if each.timestamp() > moment), moment + LONGEST)
