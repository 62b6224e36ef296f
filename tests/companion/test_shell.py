import shlex
import subprocess

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from plugin_server.companion.shell import is_bookkeeping

SYNTAX = [
    *" \t\n\\'\";&|<>()$`{}*?[]~#!=",
    "$(touch x)",
    "`touch x`",
    "&&",
    "\\\n",
    "$x",
    "a",
    "--b",
    "'a b'",
    '"a b"',
    "é",
]


@pytest.mark.parametrize(
    "command",
    [
        "cockpit topic list",
        "cockpit topic set résumé --title='it costs $5; really'",
        "cockpit report --doing 'it'\\''s done' \\\n  --stands \"say \\\"so\\\" \\$5\" --not-waiting\n",
        "cockpit ask 'one\ntwo' --option 3",
        "cockpit recap --json",
        "cockpit release request v2",
    ],
)
def test_bookkeeping(command):
    assert is_bookkeeping(command)


@pytest.mark.parametrize(
    "command",
    [
        *(
            f"cockpit ask a{tail}"
            for tail in ("; b", " && b", " | b", " &", "\nb", " > f", " < f", " <<< x", " # c", "\rb")
        ),
        *(
            f"cockpit ask {word}"
            for word in ("$(b)", '"$(b)"', '"`b`"', "$X", '"$X"', "<(b)", "*", "~", "{a,b}", "$'a'", "'a")
        ),
        *(
            f"{name} recap"
            for name in ("./cockpit", "/tmp/cockpit", "X=1 cockpit", "env cockpit", "cockpit2", "\u0441ockpit")
        ),
        *(
            f"cockpit {rest}"
            for rest in ("job -- b", "release wait 1", "topic move a b", "uninstall", "recap other", "")
        ),
        "(cockpit recap)",
        "cockpit ask " + "a" * 70_000,
    ],
    ids=lambda command: command[:40],
)
def test_anything_more(command):
    assert not is_bookkeeping(command)


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(SYNTAX), max_size=7))
@example(["a", "\\\n", "a"])
def test_bash_runs_one_command_with_fixed_words_for_whatever_is_allowed(tmp_path, pieces):
    command = "cockpit ask " + "".join(pieces)
    if is_bookkeeping(command):
        script = f"cockpit() {{ printf '%s\\0' \"$@\"; }}; x=SECRET; set -x; PS4='\\001'\n{command}"
        done = subprocess.run(
            ["bash", "-c", script], cwd=tmp_path, capture_output=True, text=True, env={"HOME": "SECRET"}
        )
        assert (done.returncode, "SECRET" in done.stdout, list(tmp_path.iterdir())) == (0, False, [])
        assert done.stderr.count("\x01") == 2  # the function, and its printf


@given(st.lists(st.text(st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from(" \n")), max_size=4))
def test_any_text_can_be_passed_in_single_quotes(words):
    assert is_bookkeeping(shlex.join(["cockpit", "ask", *words]))
