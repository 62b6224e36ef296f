import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plugin_server.config import Config, Settings

OFF = "[companion]\nask_for_report = false\n"


@pytest.mark.parametrize(
    "content",
    [OFF.encode("utf-8-sig"), OFF.replace("\n", "\r\n").encode(), b'  companion.ask_for_report = "false" # costs'],
)
def test_as_people_save_it(tmp_path, content):
    (path := tmp_path / "config.toml").write_bytes(content)
    assert Settings(path).current.companion.ask_for_report is False


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            b"# ask_for_topik = 1\n[companion]\n\nask_for_topik = true",
            "line 4: companion.ask_for_topik: no such setting",
        ),
        (b"[companion]\nask_for_topic = 7", "line 2: companion.ask_for_topic: Input should be a valid boolean"),
        (b"[companion]\nask_for_topic = False", "line 2"),
        (b"\n# caf\xe9", "line 2: not UTF-8"),
    ],
)
def test_a_bad_edit_names_its_line_and_leaves_the_last_good_settings(tmp_path, content, cause):
    (path := tmp_path / "config.toml").write_text(OFF)
    settings = Settings(path)
    path.write_bytes(content)
    settings.reload()
    assert cause in settings.problem
    assert settings.current.companion.ask_for_report is False


HEADS = ["[companion]", "[forges.gitea]", "[[forges]]", "[oncall.pagerduty]", "[oncall]", '["a.(b"]', "[", "\0", "# x"]
KEYS = ["ask_for_topic", "url", "kind", "teams", "folder", "forges", "forges.github", '""']
VALUES = ["true", "7", "9" * 5000, "[1]", "{}", '""', '"http://a"', '"~\\u0000"', "1979-05-27", "[" * 2000, '"']
SETTING = st.builds("{} = {}".format, st.sampled_from(KEYS), st.sampled_from(VALUES))


@settings(max_examples=300)
@given(st.lists(st.sampled_from(HEADS) | SETTING, max_size=4))
def test_any_file_is_taken_whole_or_not_at_all(tmp_path, lines):
    (path := tmp_path / "config.toml").write_text("\n".join(lines))
    read = Settings(path)
    assert not read.problem or (read.problem.startswith(str(path)) and read.current == Config())
