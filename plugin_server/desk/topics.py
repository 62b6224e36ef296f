"""`cockpit topic`."""

from plugin_server.board.board import Board
from plugin_server.desk.request import Line, Request
from plugin_server.errors import Refusal
from plugin_server.rules.verdict import counted
from plugin_server.topics import filing


class SetTopic(Request, tag="topic_set"):
    topic: Line
    title: Line | None
    session: str | None
    force: bool

    def run(self, board: Board) -> str:
        if self.force or self.session not in (None, self.agent):
            self.require_person("overrule a near miss or file another session")
        session = board.find(self.session).id if self.session and not self.agent else self.own_session()
        current, title = filing.name_of(board, session)
        if self.agent and current and self.topic.strip(" []").casefold() != current.casefold():
            raise Refusal(
                f"This session is already under “{current}”, and only the person can move it. Carry on there."
            )
        topic, title = filing.checked_topic(board, self.topic, self.force), (self.title or "").strip() or title
        if not title:
            raise Refusal("Give it a title too: --title 'two to five words'.")
        return f"Filed as {filing.set_name(board, session, topic, title)}"


class ListTopics(Request, tag="topic_list"):
    def run(self, board: Board) -> list[dict[str, str | int]]:
        return [{"name": name, "sessions": count} for name, count in filing.topics_of(board).items()]


class MoveSessions(Request, tag="topic_move"):
    sessions: list[str]
    topic: Line
    force: bool

    def run(self, board: Board) -> str:
        self.require_person("move a session")
        topic = filing.checked_topic(board, self.topic, self.force)
        moved = filing.move(board, {board.find(each).id for each in self.sessions}, topic)
        return _moved(len(moved.before), topic)


class RenameTopic(Request, tag="topic_rename"):
    old: Line
    new: Line
    force: bool

    def run(self, board: Board) -> str:
        self.require_person("rename a topic")
        moved = filing.rename(board, self.old, self.new, self.force)
        return _moved(len(moved.before), moved.topic)


class MergeTopics(Request, tag="topic_merge"):
    source: Line
    target: Line

    def run(self, board: Board) -> str:
        self.require_person("merge topics")
        moved = filing.merge(board, self.source, self.target)
        return _moved(len(moved.before), moved.topic)


class UndoRefiling(Request, tag="topic_undo"):
    def run(self, board: Board) -> str:
        self.require_person("undo a move")
        return f"Moved {counted(filing.undo(board), 'session')} back."


def _moved(count: int, topic: str | None) -> str:
    return f"Moved {counted(count, 'session')} to {topic}. `cockpit topic undo` takes it back."
