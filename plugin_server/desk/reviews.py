"""The rounds of `cockpit review`."""

import time
import uuid
from typing import Annotated

from msgspec import Meta

from plugin_server.board.board import Board
from plugin_server.desk.request import Line, Request
from plugin_server.rules.entries import Remark, Round

KEPT_ROUNDS = 50


class RecordRound(Request, tag="review_record"):
    branch_key: str
    commit: Line
    by: Line
    findings: Annotated[list[Remark], Meta(max_length=200)] = []
    confidence: Line = ""
    effort: Line = ""
    failure: Line = ""

    def run(self, board: Board) -> Round:
        ledger, earlier = board.store.rounds, board.store.rounds.of(self.branch_key)
        round_ = Round(
            id=uuid.uuid4().hex,
            session=self.branch_key,
            at=time.time(),
            number=earlier[-1].number + 1 if earlier else 1,
            **{name: getattr(self, name) for name in ("commit", "by", "findings", "confidence", "effort", "failure")},
        )
        ledger.put(round_)
        ledger.remove(*earlier[:-KEPT_ROUNDS])
        return round_


class ListRounds(Request, tag="review_rounds"):
    branch_key: str

    def run(self, board: Board) -> list[Round]:
        return board.store.rounds.of(self.branch_key)
