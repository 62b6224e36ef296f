"""Steps, from the step tools' results and from Claude Code's task files."""

from msgspec import Struct
from msgspec.structs import replace

from plugin_server.records.facts import Call, Mark, Prompt, Step, Transcript
from plugin_server.records.files import read_document
from plugin_server.records.markup import one_line
from plugin_server.records.rows import Row, decode

TOOLS = frozenset({"TodoWrite", "TaskCreate", "TaskUpdate"})


class _Item(Struct, rename="camel"):
    id: str | int = ""
    task_id: str | int = ""
    subject: str = ""
    content: str = ""
    active_form: str | None = None
    status: str | None = None

    def step(self, step_id: str | int) -> Step:
        text = one_line(self.subject or self.content)
        return Step(str(step_id), text, self.status or "pending", one_line(self.active_form or ""))


class _Todos(Struct):
    todos: list[_Item]


class _Result(Struct, rename="camel"):
    new_todos: list[_Item] | None = None
    task: _Item | None = None
    success: bool = True


def apply(facts: Transcript, call: Call, row: Row, mark: Mark) -> None:
    result = decode(row.tool_use_result, _Result) or _Result()
    if not result.success:
        return
    if call.tool == "TodoWrite":
        # The result's list is emptied once all is done, which would lose the count.
        written = decode(call.input, _Todos)
        facts.steps = [item.step("") for item in result.new_todos or (written.todos if written else [])]
    elif (asked := decode(call.input, _Item)) is None:
        return
    elif call.tool == "TaskUpdate":
        changed = (_updated(step, asked) if step.id == str(asked.task_id) else step for step in facts.steps)
        facts.steps = [step for step in changed if step.status != "deleted"]
    elif result.task:
        step = asked.step(result.task.id)
        finished = all(earlier.status == "completed" for earlier in facts.steps)
        ids_restarted = any(earlier.id in (step.id, "") for earlier in facts.steps)
        facts.steps = [step] if finished or ids_restarted else [*facts.steps, step]
    facts.steps_mark = mark


def _updated(step: Step, change: _Item) -> Step:
    text, doing = one_line(change.subject) or step.text, one_line(change.active_form or "") or step.doing
    return replace(step, status=change.status or step.status, text=text, doing=doing)


def todos(facts: Transcript) -> list[Step]:
    """The steps that live only in the conversation. Tasks have files, which outlast an edit of it."""
    return [step for step in facts.steps if not step.id]


def rewind(facts: Transcript, to: Prompt) -> None:
    if todos(facts):
        facts.steps = to.todos_before


def read_task_file(path: str) -> Step:
    item = read_document(path, _Item)
    return item.step(item.id)
