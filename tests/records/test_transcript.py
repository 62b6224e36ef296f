import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plugin_server.records.facts import SessionRecords, Transcript
from plugin_server.records.files import Cursor, follow
from plugin_server.records.transcript import add_session_lines
from plugin_server.rules.judge import judge
from plugin_server.rules.situation import Situation
from tests.scratch import RECORDINGS

TRANSCRIPTS = sorted(RECORDINGS.glob("*/*/projects/*/*.jsonl"))
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=4,
)


def read(path):
    return follow(str(path), Cursor(), Transcript(), add_session_lines)


@given(st.sampled_from(TRANSCRIPTS), st.lists(st.floats(0, 1), max_size=12))
def test_reading_in_any_pieces_equals_reading_whole(tmp_path, source, cuts):
    data, path = source.read_bytes(), tmp_path / "growing.jsonl"
    path.write_bytes(b"")
    cursor, facts, written = Cursor(), Transcript(), 0
    for end in sorted({*(int(cut * len(data)) for cut in cuts), len(data) - 1, len(data)}):
        with path.open("ab") as file:
            written += file.write(data[written:end])
        facts = follow(str(path), cursor, facts, add_session_lines)
    whole = read(source)
    facts.broken, facts.damaged = whole.broken, whole.damaged  # a piece can end just before a row's opening brace
    assert facts == whole


def _spoil(value, draw):
    if isinstance(value, dict) and value and draw(st.integers(0, 3)):
        key = draw(st.sampled_from(sorted(value.keys() & {"message", "content", "input", "toolUseResult"} or value)))
        return value | {key: _spoil(value[key], draw), draw(st.sampled_from(sorted(value))): draw(JSON)}
    return [_spoil(value[0], draw), *value[1:]] if isinstance(value, list) and value else draw(JSON)


@given(st.sampled_from(TRANSCRIPTS), st.data())
def test_fields_of_any_type_still_give_a_verdict(source, data):
    facts = Transcript()
    for number, line in enumerate(source.read_bytes().splitlines(), 1):
        row = json.loads(line)
        if row["type"] in ("user", "assistant") and data.draw(st.booleans()):
            row = _spoil(row, data.draw)
        add_session_lines(facts, [(json.dumps(row).encode() + b"\n", number)])
    assert judge(Situation(SessionRecords("s1", "", facts), 0, 0)).turn != "running"


@pytest.mark.parametrize("junk", [b"{broken\n", b"\xff\x00\n", b"[]\n", b'{"x":' + b"[" * 50_000 + b"\n", b"\n"])
def test_a_broken_line_is_skipped_and_still_counted(home, junk):
    verdict = home.session().prompt().raw(junk).error().verdict()
    assert (verdict.turn, verdict.decision.evidence.line) == ("failed", 3)


def test_half_an_emoji_does_not_lose_the_row(home):
    verdict = home.session().prompt("cut \ud83d, whole 🙂, typed \\ud83d").reply("\udc00").verdict()
    assert (verdict.turn, verdict.prompts) == ("ended", ["cut \ufffd, whole 🙂, typed \\ud83d"])


def test_windows_line_ends_and_no_last_newline(home):
    log = home.session().turn()
    log.path.write_bytes(log.path.read_bytes().replace(b"\n", b"\r\n").rstrip())
    assert log.verdict().turn == "ended"


def test_what_is_and_is_not_a_prompt(home):
    log = home.session()
    log.user(
        [{"type": "text", "text": "<ide_selection>x</ide_selection>"}, {"type": "text", "text": "Explain"}]
    ).reply()
    for harness in (
        "<bash-input>ls</bash-input>",
        "<local-command-stdout>x",
        "Unknown skill: x",
        "<command-name>/cost",
    ):
        log.user(harness)
    log.user("Summary", isCompactSummary=True).user("Caveat", isMeta=True).user("Warmup", isSidechain=True)
    log.user("<command-name>/goal</command-name><command-args>ship</command-args>").reply()
    log.prompt("[Request interrupted by user] is what it said").reply()
    assert log.verdict().prompts == ["Explain", "/goal ship", "[Request interrupted by user] is what it said"]


def test_an_edited_prompt_drops_its_branch_and_that_branchs_steps(home):
    log = home.session().turn("First")
    fork = log.tip
    log.prompt("Second").todos("pending").reply().turn("Third")
    log.tip = fork
    verdict = log.row("attachment").turn("Second, edited").verdict()
    assert (verdict.prompts, verdict.state) == (["First", "Second, edited"], "ready")


def test_a_stop_hook_reopens_the_turn(home):
    log = home.session().turn().user("Stop hook feedback: more", isMeta=True).row("system", subtype="stop_hook_summary")
    assert read(log.path).phase == "open"


def test_a_last_text_with_no_stop_reason_ends_an_old_turn(home):
    assert home.session().prompt().reply(stop=None).verdict().turn == "ended"
