import os

import pytest

from plugin_server.records import files, transcript


def _fifo(path):
    os.mkfifo(path)


def _sparse(size):
    return lambda path: (path.touch(), os.truncate(path, size))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_bytes(b"\x80\x81\n" * 9), "no readable conversation"),
        (lambda path: path.write_bytes(b"\x80\x81"), "no readable conversation"),
        (lambda path: path.mkdir(), "not a regular file"),
        (_fifo, "not a regular file"),
        (lambda path: path.symlink_to("nowhere"), "No such file"),
        (_sparse(files.MAX_LINE + 1), "line 1 is longer than 64 MB"),
        (_sparse(files.MAX_FILE + 1), "larger than 2048 MB"),
    ],
)
def test_an_unreadable_transcript_is_grey_with_its_cause_and_hides_no_other(home, make, cause):
    home.session("good").turn()
    make(home.session("bad").path)
    for _ in ("cold", "cached"):
        verdicts = home.board().verdicts
        assert (verdicts["good"].state, verdicts["bad"].state) == ("ready", "unknown")
        assert cause in verdicts["bad"].decision.text


def test_an_unreadable_side_file_greys_its_session_until_it_goes(home):
    log = home.session().turn()
    side = log.path.with_suffix("") / "subagents/agent-a1.jsonl"
    side.mkdir(parents=True)
    assert log.verdict().decision.text == "Cannot read agent-a1.jsonl: not a regular file"
    side.rmdir()
    assert log.verdict().state == "ready"


def test_files_without_a_conversation_are_not_sessions(home):
    home.session("empty").raw(b"")
    home.session("starting").raw(b'{"type":"us')
    home.session("titled").plain("custom-title", customTitle="x")
    home.session("agent-old").turn()
    assert home.board().verdicts == {}


def test_only_appended_lines_are_decoded_also_by_the_next_run(home, monkeypatch):
    log = home.session()
    for _ in range(50):
        log.turn()
    home.board()
    decoded, decode = [], transcript.decode_sound_row
    monkeypatch.setattr(transcript, "decode_sound_row", lambda line: decoded.append(line) or decode(line))
    assert (log.verdict().turn, len(decoded)) == ("ended", 0)
    assert (log.prompt().error().verdict().turn, len(decoded)) == ("failed", 2)


@pytest.mark.parametrize("turns", [1, 3, 9])
def test_a_rewritten_transcript_is_read_again(home, turns):
    log = home.session().turn("Old").turn("Old").prompt("Old").error()
    home.board()
    log.path.write_bytes(b"")
    for _ in range(turns):
        log.turn("New")
    assert (set(log.verdict().prompts), log.verdict().state) == ({"New"}, "ready")
