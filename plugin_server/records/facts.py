"""What a session's files say, reduced to what the rules need. All of it is cached between runs."""

from datetime import datetime
from typing import Literal

from msgspec import Struct, field

from plugin_server.records.files import Cursor

# `closing` is a last text with no stop reason, which older versions also write in mid-turn.
Phase = Literal["none", "open", "closing", "ended", "failed", "interrupted"]
WorkKind = Literal["agent", "workflow", "command", "monitor", "job"]
# `stopped` is a resumed process saying that it found no end; `refused` work never began.
WorkStatus = Literal["running", "completed", "failed", "killed", "stopped", "lost", "refused"]
# `committed` is all that can become of a commit where there is no remote.
Fate = Literal["committed", "unpushed", "pushed", "merged"]


class Mark(Struct, array_like=True, frozen=True, gc=False):
    """A row: its line number and its own timestamp, which stays text because few are ever looked at."""

    line: int = 0
    timestamp: str | None = None

    @property
    def at(self) -> float:
        try:
            return datetime.fromisoformat(self.timestamp or "").timestamp()
        except (ValueError, OverflowError):
            return 0


class Call(Struct, array_like=True, gc=False):
    id: str
    tool: str
    input: bytes  # JSON, decoded only if someone asks
    mark: Mark
    started: bool = False


class Step(Struct, array_like=True, frozen=True, gc=False):
    id: str
    text: str
    status: str
    doing: str = ""


class Prompt(Struct, array_like=True):
    text: str
    mark: Mark
    anchors: list[str]  # rows that a later prompt descends from if it replaces this one
    todos_before: list[Step]


class Work(Struct, array_like=True, gc=False):
    """An agent, workflow, background command or monitor that a turn launched."""

    kind: WorkKind
    id: str
    label: str
    began: Mark
    turn: int  # how many turns had opened at its launch
    status: WorkStatus = "running"
    background: bool = False
    reports_end: bool = True
    model: str = ""
    run_id: str = ""
    ended: Mark | None = None
    message: int = 0  # which of the person's messages it ended during, or was ended by
    outlived_turn: bool = False
    on_purpose: bool = False
    failed_agents: int = 0


class CommitCall(Struct, array_like=True, gc=False):
    """A command that may have committed. A quiet one prints no id, so its time has to identify the commit."""

    began: float
    mark: Mark
    cwd: str
    sha: str
    subject: str


class Push(Struct, array_like=True, gc=False):
    branch: str
    mark: Mark


class PullRequest(Struct, array_like=True, gc=False):
    number: int
    url: str
    state: str
    mark: Mark


class Made(Struct, array_like=True):
    planned: Mark | None = None
    edits: dict[str, Mark] = {}  # by path, the latest last
    commits: list[CommitCall] = []
    push: Push | None = None
    prs: dict[int, PullRequest] = {}


class Transcript(Struct, array_like=True):
    cwd: str = ""
    custom_title: str = ""
    ai_title: str = ""
    first_prompt: str = ""
    prompts: list[Prompt] = []
    messages: int = 0  # the person's, so far
    turns: int = 0
    phase: Phase = "none"
    opened: Mark = Mark()  # where the last turn began
    last: Mark = Mark()  # the last row that moved a turn
    error: str = ""
    exited: Mark | None = None
    calls: dict[str, Call] = {}  # those without a result
    missed: list[Call] = []  # prompts that timed out since the person's last message
    steps: list[Step] = []
    steps_mark: Mark = Mark()
    work: dict[str, Work] = {}  # by the id of the call that launched it
    launches: dict[str, str] = {}  # task id to call id
    compactions: int = 0
    parent: str = ""  # in Codex, where a subagent's rollout is like a session's
    proposed: Mark | None = None  # a plan that Codex ended its last turn on
    entrypoint: str = ""  # of the last turn
    command: str = ""  # a built-in one since the last turn began
    command_mark: Mark = Mark()
    broken: bool = False
    made: Made = field(default_factory=Made)
    mode: str = ""  # of permissions
    model: str = ""
    cost: float | None = None  # in dollars, as of the last exit of a process
    cost_line: int = 0
    recap: str = ""  # Claude Code's own, of the last turn
    # Carried between reads, of no use to the rules.
    lineage: list[str] = []
    damaged: tuple[int, int] = (0, 0)  # the first and the last line of the latest run of them
    early_starts: list[str] = []
    early_ends: dict[str, WorkStatus] = {}

    @property
    def asked(self) -> Mark:
        """The person's last message."""
        return self.prompts[-1].mark if self.prompts else Mark()


class AgentMeta(Struct, rename="camel", gc=False):
    description: str = ""
    agent_type: str = ""
    tool_use_id: str = ""
    model: str | None = None
    workflow_phase: str | None = None
    finished: bool = False


class Agent(Struct, array_like=True):
    path: str = ""
    transcript: Transcript | None = None
    meta: AgentMeta | None = None


class RunAgent(Struct, array_like=True, gc=False):
    id: str
    label: str
    phase: str
    line: int
    status: Literal["running", "completed", "failed"] = "running"


class Journal(Struct, array_like=True):
    agents: dict[str, RunAgent] = {}  # by call key, so that a rerun takes the place of its failure


class Run(Struct, array_like=True):
    """A workflow's own files."""

    journal_path: str = ""
    journal: Journal | None = None
    status: str = ""  # from the summary, which exists only at the end
    phases: list[str] = []  # as planned


class SessionRecords(Struct, array_like=True):
    id: str
    path: str
    transcript: Transcript
    repo: str = ""
    agents: dict[str, Agent] = {}
    runs: dict[str, Run] = {}
    task_files: dict[str, Step] = {}
    cursors: dict[str, Cursor] = {}
    problems: dict[str, str] = {}  # path to why it cannot be read
    modified: float = 0
    provider: str = "claude"

    def all_made(self) -> list[Made]:
        """By the session and by its agents."""
        return [self.transcript.made, *(agent.transcript.made for agent in self.agents.values() if agent.transcript)]

    @property
    def has_conversation(self) -> bool:
        return self.transcript.phase != "none" or self.path in self.problems


class Commit(Struct, frozen=True, gc=False):
    sha: str
    subject: str
    at: float
    branch: str  # on which it was made
    fate: Fate


class Checkout(Struct, frozen=True):
    """Git's view of a working tree. It is never cached between runs."""

    uncommitted: frozenset[str] = frozenset()
    commits: list[Commit] = []
    problem: str = ""


class Process(Struct, rename="camel", frozen=True):
    """One of Claude Code's live status files. Times are in milliseconds, as written."""

    pid: int
    session_id: str
    proc_start: str | int | None = None
    cwd: str | None = None
    entrypoint: str | None = None
    status: str | None = None
    waiting_for: str | None = None
    started_at: float = 0
    status_updated_at: float = 0
    path: str = ""
    alive: bool = False

    @property
    def started(self) -> float:
        return self.started_at / 1000

    @property
    def since(self) -> float:
        return self.status_updated_at / 1000

    @property
    def in_terminal(self) -> bool:
        return self.entrypoint == "cli"


class Detached(Struct, frozen=True):
    """A `cockpit job`."""

    id: str
    session: str
    label: str
    at: float
    process: Process
    log: str
    ended: float = 0
    status: int = 0  # as a shell gives it
