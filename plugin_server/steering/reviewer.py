"""One round of the review gate: a conversation with no tools, through CloudCLI, about a branch's diff."""

import asyncio

from msgspec import Struct

from plugin_server.board.live import Live
from plugin_server.desk.reviews import RecordRound
from plugin_server.errors import Refusal
from plugin_server.forges import gate
from plugin_server.forges.views import warnings_of
from plugin_server.records.markup import one_line, quoted
from plugin_server.rules.entries import Round
from plugin_server.steering.asides import Asides

ANSWER_WITHIN = 300  # seconds
GATE = "cockpit"


class Push(Struct):
    folder: str
    branch: str
    commit: str
    pushed_before: str


async def review(live: Live, asides: Asides, push: Push) -> Round | None:
    """None if there is nothing new to review."""
    key = await asyncio.to_thread(gate.branch_key, push.folder, push.branch)
    earlier = await live.call(lambda: [each for each in live.board.store.rounds.of(key) if each.by == GATE])
    if any(each.commit == push.commit and not each.failure for each in earlier):
        return None  # which is also how a person overrules a blocker
    record = RecordRound(branch_key=key, commit=push.commit, by=GATE)
    try:
        if not (diff := await asyncio.to_thread(gate.diff_of, push.folder, push.commit, push.pushed_before)):
            return None
        record.effort = gate.effort_for(diff)
        still_open = [
            {"place": each.place, "text": each.text} for each in warnings_of(earlier, []) if each.answer != "fixed"
        ]
        text = f"{gate.INSTRUCTIONS}\n{quoted({'earlier': still_open, 'diff': diff.splitlines()})}"
        options = {"effort": record.effort, "model": live.settings.current.review.model}
        answer = gate.read_answer(await asides.ask(asides.login.client(), text, options, ANSWER_WITHIN))
        record.findings, record.confidence = answer.findings[:200], one_line(str(answer.confidence), 20)
    except Refusal as refusal:
        record.failure = one_line(str(refusal), 300)
    return await live.call(lambda: record.run(live.board))
