"""A pull request as a forge has it, in one shape for all forges. All of its text is strangers'."""

from typing import Literal

from msgspec import Struct

CheckState = Literal["passed", "failed", "pending"]
Mergeable = Literal["yes", "conflict", "unknown"]


class Check(Struct, frozen=True):
    name: str
    state: CheckState
    url: str = ""


class Review(Struct, frozen=True):
    """A reviewer's latest word."""

    who: str
    verdict: Literal["approved", "changes requested", "commented", "requested"]
    text: str = ""


class Comment(Struct, frozen=True):
    who: str
    text: str


class Thread(Struct, frozen=True):
    id: str
    path: str
    first_line: int
    last_line: int
    is_resolved: bool
    comments: list[Comment] = []  # those of a resolved one may be left unread


class Pull(Struct):
    forge: str
    repo: str
    number: int
    url: str
    title: str
    author: str
    is_mine: bool
    state: Literal["open", "merged", "closed"]
    is_draft: bool
    head: str
    branch: str
    head_repo: str
    base: str
    mergeable: Mergeable
    body: str = ""
    blocked: str = ""  # by a rule of the forge's
    checks: list[Check] = []
    reviews: list[Review] = []
    threads: list[Thread] = []
    comments: list[Comment] = []
    node: str = ""  # what the forge's merge call takes
    merge_method: str = ""
    folder: str = ""  # of a clone on this machine
    remote: str = ""


class Deployment(Struct, frozen=True):
    """One that waits for this person's approval."""

    forge: str
    run: str
    environment: str
    text: str
    at: float

    @property
    def key(self) -> str:
        return f"deployment:{self.run}:{self.environment}"
