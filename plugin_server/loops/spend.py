"""What a run cost."""

from datetime import UTC, datetime

from msgspec.structs import replace

from plugin_server.errors import Refusal, cause_of
from plugin_server.records.facts import SessionRecords
from plugin_server.records.tally import tally_of
from plugin_server.rules.loop_entries import Loop, Run

# Dollars for a million input tokens, on the high side. They serve only until the loop's own records give a rate.
_LIST_PRICES = {"opus": 5, "sonnet": 3, "haiku": 1}


def settle(loop: Loop, run: Run, records: SessionRecords) -> tuple[Loop, Run]:
    """Claude Code's own total where it wrote one, and an estimate for the replies that no total covers."""
    agents = [e.path for e in records.agents.values() if e.transcript and e.transcript.last.at >= run.at]
    since = datetime.fromtimestamp(run.at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    try:
        tally = tally_of(records.path, run.offset, agents, since)
    except OSError as error:
        raise Refusal(f"its transcript cannot be read ({cause_of(error)})") from error
    total = run.cost_before if tally.total is None else tally.total
    # A total that fell was counted afresh by a process that could not read the one before.
    cost, rates = total - run.cost_before if total >= run.cost_before else total, loop.rates | tally.rates
    for model, usage in tally.replies.values():
        rate = rates.get(model) or next((price / 1e6 for name, price in _LIST_PRICES.items() if name in model), None)
        if usage is None or rate is None:
            raise Refusal("a reply has no usage" if usage is None else f"no record gives the price of {model}")
        cost += usage.weight * rate
    run = replace(run, turns=tally.turns, cost=cost, is_estimate=bool(tally.replies) or tally.is_guess)
    return replace(loop, read_to=tally.end, cost_seen=total, rates=rates), run
