"""What a tool call asked for."""

from msgspec import Struct, field

from plugin_server.records.facts import Call
from plugin_server.records.rows import decode

QUESTION_TOOL = "AskUserQuestion"
PLAN_TOOL = "ExitPlanMode"


class Question(Struct):
    question: str = ""


class CallInput(Struct):
    """The fields of the built-in tools' inputs that say what a call is about."""

    description: str | None = None
    command: str | None = None
    prompt: str | None = None
    model: str | None = None
    file_path: str | None = None
    notebook_path: str | None = None
    url: str | None = None
    query: str | None = None
    pattern: str | None = None
    skill: str | None = None
    plan: str | None = None
    questions: list[Question] = []
    task_id: str | None = None
    shell_id: str | None = None
    dangerously_disable_sandbox: bool | None = field(default=None, name="dangerouslyDisableSandbox")


def input_of(call: Call) -> CallInput:
    return decode(call.input, CallInput) or CallInput()
