"""What the store keeps for a session besides its notes. A new field needs a default, so that old stores still open."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from plugin_server.records.facts import Step

NO_SESSION = ""
# An `answer` (a retry is one) and a `wrap_up` speak of one moment, which passes when the person writes again.
# A `run` is a loop's and a `brief` an agent's; the others are the person's.
MessageKind = Literal["message", "answer", "wrap_up", "run", "brief"]


class Entry(Struct, frozen=True, kw_only=True):
    id: str
    session: str
    at: float


class Message(Entry, frozen=True, kw_only=True):
    """In the outbox until the transcript shows it."""

    text: str
    kind: MessageKind = "message"
    state: Literal["held", "sending", "withdrawn", "failed"] = "held"
    after_line: int = 0  # of the person's last message when this one was written
    allow: str = ""  # a permission rule for that one run
    options: dict[str, Any] = {}  # those of CloudCLI's composer, if it was written there
    at_once: bool = False  # the person chose to stop the background work for it
    past_budget: bool = False  # or to run a loop whose budget is spent
    cause: str = ""  # why it has not gone, where the records do not say
    sent_at: float = 0
    size_before: int = 0  # of the transcript
    accepted: bool = False  # by CloudCLI

    @property
    def is_under_way(self) -> bool:
        return self.state in ("held", "sending")

    @property
    def is_the_persons(self) -> bool:
        return self.kind not in ("run", "brief")


class News(Entry, frozen=True, kw_only=True):
    """Worth knowing, and blocks nothing."""

    text: str


class Report(Entry, frozen=True, kw_only=True):
    """A session's latest. Its id is the session's."""

    doing: str
    stands: str = ""
    blocked: str = ""
    steps: list[Step] = []
    loose_ends: list[str] = []
    pages: list[str] = []


class Declared(Entry, frozen=True, kw_only=True):
    """A question that an agent put on record."""

    question: str
    open_since: float  # a message of the person's after this closes it
    options: list[str] = []
    by_report: bool = False

    @property
    def key(self) -> str:
        return f"declared:{self.id}"


class Release(Entry, frozen=True, kw_only=True):
    """Its session is empty if it was requested outside any."""

    text: str
    state: Literal["pending", "approved", "rejected"] = "pending"


class Refiling(Entry, frozen=True, kw_only=True):
    """A move, rename or merge, kept so that it can be undone."""

    before: dict[str, str | None]  # each session's topic
    topic: str | None


class Voiced(Entry, frozen=True, kw_only=True):
    """A message that the transcript shows as the person's, and that was not."""

    line: int


class Reach(Struct, frozen=True):
    mode: str = "default"
    allowed: list[str] | None = None  # of the person's list, only these; None for all
    denied: list[str] = []  # besides the person's list


class Worktree(Struct, frozen=True):
    repo: str
    path: str
    branch: str


class Origin(Entry, frozen=True, kw_only=True):
    """Of a session that Cockpit created. Its id is the session's in CloudCLI."""

    parent: str = ""
    reach: Reach = Reach()
    worktree: Worktree | None = None
    subject: str = ""  # the pull request or the alert that it was started for
    is_announced: bool = False  # its end, under Updates


class Device(Entry, frozen=True, kw_only=True):
    """A push subscription. Its id is the endpoint."""

    keys: dict[str, str]
    has_hosts_push: bool = False


class Alerted(Entry, frozen=True, kw_only=True):
    """An item that a device has been told of, or need not be."""


class Remark(Struct, frozen=True):
    text: Annotated[str, Meta(max_length=2000)]
    path: Annotated[str, Meta(max_length=1000)] = ""
    line: int = 0
    severity: Annotated[str, Meta(max_length=20)] = "warning"


class Round(Entry, frozen=True, kw_only=True):
    """Of a review gate. It belongs to a branch, whose key stands where a session would."""

    number: int
    commit: str
    by: str
    findings: list[Remark] = []
    confidence: str = ""
    effort: str = ""
    failure: str = ""
