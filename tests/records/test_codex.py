import json
import shutil
import subprocess
import uuid
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plugin_server.records import codex
from plugin_server.records.facts import Transcript
from tests.scratch import kinds

PUBLIC = Path(__file__).parents[3] / "shared/transcripts"


class Rollout:
    def __init__(self, home, **meta):
        self.home, self.id = home, str(uuid.uuid4())
        self.path = home.places.codex / f"2027/01/01/rollout-2027-01-01T00-00-00-{self.id}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.row("session_meta", id=self.id, cwd="/work/shop", **meta)

    def row(self, kind, **payload):
        with self.path.open("a") as file:
            file.write(
                json.dumps({"timestamp": datetime.now(UTC).isoformat(), "type": kind, "payload": payload}) + "\n"
            )
        return self

    def event(self, kind, **fields):
        return self.row("event_msg", type=kind, **fields)

    def begin(self, text="Do it"):
        self.event("task_started").row("response_item", type="message", role="user", content=[{"text": "<context>"}])
        return self.event("user_message", message=text)

    def call(self, name, **arguments):
        return self.row("response_item", type="function_call", call_id="c", name=name, arguments=json.dumps(arguments))

    def verdict(self):
        codex._open_rollouts.cache_clear()
        return self.home.verdict(self.id)

    def hold_open(self):
        shutil.copy(shutil.which("sleep"), program := self.home.places.home / "codex")
        with self.path.open() as file:
            self.home.stand_ins.append(subprocess.Popen([program, "600"], stdin=file))
        return self


@pytest.mark.parametrize(
    ("write", "state", "turn"),
    [
        (lambda each: each.event("task_complete", last_agent_message=None), "ready", "ended"),
        (lambda each: each.event("turn_aborted", reason="interrupted"), "ready", "interrupted"),
        (lambda each: each.event("task_complete", error={"message": "Quota"}), "needs_you", "failed"),
        (lambda each: each.event("item_completed", item={"type": "Plan"}).event("task_complete"), "needs_you", "ended"),
        (lambda each: each, "unknown", "unknown"),
        (lambda each: each.hold_open(), "working", "running"),
        (lambda each: each.call("exec_command").hold_open(), "unknown", "unknown"),
        (lambda each: each.row("turn_context", approval_policy="never").call("x").hold_open(), "working", "running"),
        (
            lambda each: each.call("request_user_input", questions=[{"question": "Q3?"}]).hold_open(),
            "needs_you",
            "waiting",
        ),
    ],
)
def test_states(home, write, state, turn):
    verdict = write(Rollout(home).begin()).verdict()
    assert (verdict.provider, verdict.state, verdict.turn, verdict.prompts) == ("codex", state, turn, ["Do it"])


def test_steps_and_subagents(home):
    plan = [{"step": "Fetch", "status": "completed"}, {"step": "Match", "status": "pending"}]
    parent = Rollout(home).begin().call("update_plan", plan=plan).event("task_complete")
    child = Rollout(home, source={"subagent": {"thread_spawn": {"parent_thread_id": parent.id}}})
    child.row("session_meta", id=parent.id, source="cli").begin("Check the bank").event("task_complete")
    verdict = parent.verdict()
    assert (list(home.board().verdicts), kinds(verdict.loose_ends), verdict.steps.done) == ([parent.id], ["steps"], 1)
    assert [(each.id, each.label, each.status) for each in verdict.agents] == [
        (child.id, "Check the bank", "completed")
    ]
    child.begin()
    assert parent.verdict().state == "unknown"


KINDS = ["task_started", "task_complete", "user_message", "item_completed", "function_call", "patch_apply_end"]
VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda own: st.lists(own) | st.dictionaries(st.just("type"), own),
    max_leaves=4,
)
FIELDS = st.dictionaries(st.sampled_from(codex._Payload.__struct_fields__[1:]), VALUES, max_size=3)


@given(st.lists(st.tuples(st.sampled_from(sorted(codex._READERS)), st.sampled_from(KINDS), FIELDS), max_size=8))
def test_fields_of_any_type(rows):
    lines = [
        json.dumps({"type": outer, "payload": {"type": kind} | fields}).encode() + b"\n" for outer, kind, fields in rows
    ]
    assert codex.add_rollout_lines(Transcript(), zip(lines, range(1, 9), strict=False))


@pytest.mark.skipif(not PUBLIC.exists(), reason="needs a folder of public transcripts")
def test_every_public_rollout_has_prompts_and_a_turn(home):
    home.places.codex.mkdir(parents=True)
    rollouts = sorted(PUBLIC.glob("*/codex/**/*.jsonl"))
    for number, path in enumerate(rollouts):
        shutil.copyfile(path, home.places.codex / f"r{number}.jsonl")
    verdicts = home.board().verdicts.values()
    assert len(verdicts) == len(rollouts)
    assert all(each.prompts and not each.prompts[0].startswith(("<", "# AGENTS")) for each in verdicts)
