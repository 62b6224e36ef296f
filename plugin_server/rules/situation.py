"""Everything that the rules may look at for one session."""

from msgspec import Struct

from plugin_server.records.facts import Checkout, CommitCall, Detached, Process, Prompt, SessionRecords
from plugin_server.records.pulls import Pull
from plugin_server.rules.entries import Declared, Message, Origin, Release, Report
from plugin_server.rules.loop_entries import Loop, Run, day_of, spend_on

WRAP_UP_SKILL = "/cockpit:wrapup"


class Notes(Struct, frozen=True):
    """What the person did to a session, as the store keeps it. Times are in seconds; 0 is never."""

    seen_at: float = 0
    exited_at: float = 0  # they closed its terminal
    archived_at: float = 0
    name: str = ""
    # The other two names at the time of `name`. If either differs now, it is the newer.
    name_over_title: str = ""
    name_over_listing: str = ""
    wrap_up_at: float = 0  # of the last message that belongs to a Wrap up
    wrap_up_ended_at: float = 0
    named_at: float = 0
    briefed: int = 0  # which of its contexts the companion last briefed, counting from 1; compaction starts another
    reminded_at: float = 0  # by the Stop hook
    asked_to_file: bool = False
    dismissed: frozenset[str] = frozenset()


class Listing(Struct, frozen=True, gc=False):
    """A session as CloudCLI lists it."""

    host_id: str
    provider: str
    name: str
    folder: str
    indexed: bool  # the host has found its transcript
    updated: float
    archived: bool
    archived_project: str  # the project's id, if the whole project is archived
    is_resumed: bool = True  # it has an id from Claude Code, which the next run will ask for
    queued: str = ""  # the message in the host's own queue, as JSON


class Claim(Struct):
    """What a session did in one checkout."""

    edits: dict[str, float]  # by path in it
    commits: list[CommitCall]


class Tree(Struct):
    root: str
    checkout: Checkout
    claim: Claim
    last_edits: dict[str, float]  # by any session
    is_current: bool


class Situation(Struct):
    records: SessionRecords
    now: float
    first_run: float
    processes: list[Process] = []  # dead ones too: a killed process leaves its file
    registry_problem: str = ""
    notes: Notes = Notes()
    listing: Listing | None = None
    trees: list[Tree] = []
    messages: list[Message] = []
    report: Report | None = None
    declared: list[Declared] = []
    releases: list[Release] = []
    detached: list[Detached] = []
    pulls: list[Pull] = []  # of its repository, or named in it
    origin: Origin | None = None
    loop: Loop | None = None
    runs: list[Run] = []
    not_the_persons: frozenset[int] = frozenset()  # lines of messages

    @property
    def is_loop(self) -> bool:
        return self.loop is not None and self.loop.has_the_session

    @property
    def budget_is_spent(self) -> bool:
        return self.loop is not None and spend_on(day_of(self.now), self.loop, self.runs) >= self.loop.budget

    @property
    def provider(self) -> str:
        return self.records.provider

    @property
    def live(self) -> list[Process]:
        return [process for process in self.processes if process.alive]

    @property
    def in_terminal(self) -> bool:
        return any(process.in_terminal for process in self.live)

    def wrapped_up_by(self, prompt: Prompt) -> bool:
        """Whether this message belongs to a Wrap up that has not ended."""
        belongs = prompt.text.startswith(WRAP_UP_SKILL) or self.notes.wrap_up_at >= prompt.mark.at
        return belongs and prompt.mark.at > max(self.notes.wrap_up_ended_at, self.notes.archived_at)

    @property
    def is_wrapping_up(self) -> bool:
        return any(map(self.wrapped_up_by, self.records.transcript.prompts[-1:]))

    def exited_after(self, moment: float) -> bool:
        """Whether the person has left the session's terminal since then."""
        exit_row = self.records.transcript.exited
        return self.notes.exited_at > moment or (exit_row is not None and exit_row.at >= moment)
