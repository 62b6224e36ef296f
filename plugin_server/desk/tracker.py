"""`cockpit report`, `ask`, `release request` and `recap`."""

import time
import uuid
from typing import Annotated
from urllib.parse import urlsplit

from msgspec import Meta

from plugin_server.board import news
from plugin_server.board.board import Board
from plugin_server.desk.request import Line, Request
from plugin_server.errors import Refusal
from plugin_server.records.facts import Step
from plugin_server.records.markup import one_line
from plugin_server.rules.entries import Declared, Release, Report
from plugin_server.rules.recap import Recap

MOST_OPEN = 10  # questions of a session, and releases of one
KEPT_PAGES = 20
_TICKS = {"[x]": "completed", "[X]": "completed", "[>]": "in_progress", "[ ]": "pending"}
Lines = Annotated[list[Line], Meta(max_length=50)]
Options = Annotated[list[Annotated[str, Meta(min_length=1, max_length=120)]], Meta(max_length=8)]
Question = Annotated[str, Meta(max_length=2000)]


class MakeReport(Request, tag="report"):
    doing: Line
    stands: Line
    blocked: Line
    waiting: Question | None
    not_waiting: bool
    option: Options
    step: Lines
    loose_end: Lines
    page: Annotated[list[Annotated[str, Meta(max_length=2000)]], Meta(max_length=KEPT_PAGES)]
    news: Annotated[list[Line], Meta(max_length=5)]

    def run(self, board: Board) -> str:
        session, store = self.own_session(), board.store
        if (self.waiting is None) != self.not_waiting:
            raise Refusal(
                "Say whether this turn ends waiting on the person: --waiting 'the question', or --not-waiting."
            )
        if not self.doing.strip():
            raise Refusal("Say what the session is doing: --doing 'one line'.")
        before = store.reports.get(session)
        pages = list(dict.fromkeys([*(before.pages if before else ()), *map(_checked_url, self.page)]))
        report = Report(
            id=session,
            session=session,
            at=time.time(),
            doing=one_line(self.doing, 500),
            stands=one_line(self.stands, 500),
            blocked=one_line(self.blocked, 500),
            steps=[_step(each) for each in self.step if each.strip()],
            loose_ends=list(dict.fromkeys(one_line(each, 500) for each in self.loose_end if each.strip())),
            pages=pages[-KEPT_PAGES:],
        )
        with store.together():
            store.declared.remove(*(each for each in store.declared.of(session) if each.by_report))
            if self.waiting is not None and not _open_questions(board, session):  # `cockpit ask` has put it already
                _declare(board, session, self.waiting, self.option, by_report=True)
            store.reports.put(report)
            for text in filter(None, (one_line(each, 500) for each in self.news)):
                news.tell(store, session, text)
        return "Recorded." if self.not_waiting else "Recorded. End your turn; the answer comes as the next message."


def _step(text: str) -> Step:
    status = _TICKS.get((text := text.strip())[:3])
    return Step("", one_line(text[3:] if status else text), status or "pending")


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url := url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and url.isprintable() and " " not in url:
            return url
    except ValueError:
        pass
    raise Refusal(f"--page takes a full http or https address, and “{one_line(url, 80)}” is not one.")


def _open_questions(board: Board, session: str) -> list[Declared]:
    """Those that the person's last message or a dismissal has closed are dropped."""
    records, ledger = board.library.sessions.get(session), board.store.declared
    asked, dismissed = records.transcript.asked.at if records else 0, board.store.notes(session).dismissed
    ledger.remove(*(each for each in ledger.of(session) if each.open_since < asked or each.key in dismissed))
    return ledger.of(session)


def _declare(board: Board, session: str, question: str, options: list[str], by_report: bool = False) -> None:
    if not (question := question.strip()):
        raise Refusal("The question is empty. Write it so that it can be answered without the conversation.")
    now, choices = time.time(), list(dict.fromkeys(one_line(each) for each in options))
    details = {"id": uuid.uuid4().hex, "session": session, "question": question}
    board.store.declared.put(Declared(at=now, open_since=now, options=choices, by_report=by_report, **details))


class AskPerson(Request, tag="ask"):
    question: Question
    option: Options

    def run(self, board: Board) -> str:
        session, ledger = self.own_session(), board.store.declared
        with board.store.together():
            others = _open_questions(board, session)
            ledger.remove(*(each for each in others if each.by_report or each.question == self.question.strip()))
            if len(ledger.of(session)) >= MOST_OPEN:
                raise Refusal(f"{MOST_OPEN} questions are open. End your turn, and wait for the answers.")
            _declare(board, session, self.question, self.option)
        return "Asked. The answer comes as a message once your turn has ended, so do not wait for it in this one."


class RequestRelease(Request, tag="release_request"):
    text: Question

    def run(self, board: Board) -> str:
        session, ledger = self.agent if self.agent in board.verdicts else "", board.store.releases
        if not self.text.strip():
            raise Refusal("Say what is to be released, and where to.")
        if sum(each.state == "pending" for each in ledger.of(session)) >= MOST_OPEN:
            raise Refusal(f"{MOST_OPEN} releases await approval. Use `cockpit release wait ID` on one of those.")
        ledger.put(
            release := Release(id=uuid.uuid4().hex[:12], session=session, at=time.time(), text=self.text.strip())
        )
        return release.id


class GiveRecap(Request, tag="recap"):
    session: str | None

    def run(self, board: Board) -> Recap:
        return board.recap(board.find(self.session or self.own_session()).id)
