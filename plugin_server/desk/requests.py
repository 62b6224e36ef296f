"""Every request, and how one is answered."""

from typing import Any

import msgspec

from plugin_server.board.board import Board
from plugin_server.desk import loops, reviews, topics, tracker
from plugin_server.errors import Refusal

_Any = (
    topics.SetTopic
    | topics.ListTopics
    | topics.MoveSessions
    | topics.RenameTopic
    | topics.MergeTopics
    | topics.UndoRefiling
    | tracker.MakeReport
    | tracker.AskPerson
    | tracker.RequestRelease
    | tracker.GiveRecap
    | loops.CreateLoop
    | loops.EditLoop
    | loops.SuggestChange
    | loops.ListLoops
    | loops.DriveLoop
    | reviews.RecordRound
    | reviews.ListRounds
)


def parse(fields: dict[str, Any], shape: Any = _Any) -> Any:
    try:
        return msgspec.convert(fields, shape)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$.")
        name = place.rstrip("`").partition("[")[0].replace("_", "-")
        if "of length <=" in cause:
            unit = "characters" if "`str`" in cause else "values"
            raise Refusal(f"{name} takes {cause.split()[-1]} {unit} at most. Shorten it, and run this again.") from None
        raise Refusal(f"{name}: {cause}") from None


def answer(board: Board, fields: dict[str, Any]) -> Any:
    return msgspec.to_builtins(parse(fields).run(board))
