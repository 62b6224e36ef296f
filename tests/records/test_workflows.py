import pytest
from hypothesis import given
from hypothesis import strategies as st

from plugin_server.records.workflows import phases_in


@pytest.mark.parametrize(
    ("meta", "titles"),
    [
        ("""{phases: [{title: 'One', detail: "title: 'no' ]}"}, {"title": `It\\'s two`},]}""", ["One", "It's two"]),
        ("{title: 'no', // phases: [{title: 'no'}]\n phases: [/* ] */ {title: 'One'}]}", ["One"]),
        ("{name: 'x'}\nconst other = {phases: [{title: 'no'}]}", []),
    ],
)
def test_planned_phases(meta, titles):
    assert phases_in(f"export const meta = {meta}") == titles


@given(st.lists(st.sampled_from([*"[]{}:'\"`\\\n", "/*", "//", "phases", "title"])))
def test_any_script_can_be_read(pieces):
    assert len(phases_in("const meta =" + "".join(pieces))) <= pieces.count("title")
