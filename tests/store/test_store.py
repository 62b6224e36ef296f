import sqlite3
import stat
from contextlib import closing

import pytest

from plugin_server.errors import Refusal
from plugin_server.rules.entries import Message
from plugin_server.store.schema import MIGRATIONS
from plugin_server.store.store import Store


def test_what_was_entered_is_there_the_next_time(home):
    store = Store(home.places)
    store.note("s1", name="'; DROP TABLE notes; --", seen_at=5)
    store.set_dismissed("s1", ["a", "b"], True)
    store.set_dismissed("s1", ["a"], False)
    store.group("/work/shop", "Work")
    store.group("/work/books", "Work")
    store.group("/work/books", None)

    again = Store(home.places)
    assert again.notes("s1") == store.notes("s1")
    assert (again.notes("s1").dismissed, again.groups, again.first_run) == (
        {"b"},
        {"/work/shop": "Work"},
        store.first_run,
    )
    assert stat.S_IMODE(home.places.state.stat().st_mode) == 0o700


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS)))
def test_a_store_of_each_older_format_opens_whole(home, version):
    home.places.make_state()
    with closing(sqlite3.connect(home.places.store)) as db:
        db.executescript(";".join(MIGRATIONS[:version]) + f"; PRAGMA user_version = {version}")
        db.executescript("""
            INSERT INTO notes (session, seen_at, name) VALUES ('s1', 5, '[vat] old');
            INSERT INTO dismissals VALUES ('s1', 'steps:1');
            INSERT INTO repo_groups VALUES ('/work/shop', 'Work')""")

    store = Store(home.places)
    notes = store.notes("s1")
    assert (notes.seen_at, notes.name, notes.dismissed) == (5, "[vat] old", {"steps:1"})
    assert store.groups == {"/work/shop": "Work"}
    store.messages.put(message := Message(id="m", session="s1", at=1, text="Hello"))
    assert Store(home.places).messages.of("s1") == [message]


def _from_the_future(path):
    sqlite3.connect(path).execute("PRAGMA user_version = 999").connection.close()


@pytest.mark.parametrize(
    ("spoil", "cause"), [(_from_the_future, "upgrade"), (lambda path: path.write_text("x" * 999), "not a database")]
)
def test_a_store_that_cannot_be_used_is_reported_and_left_alone(home, spoil, cause):
    home.session().turn()
    home.places.make_state()
    spoil(home.places.store)
    before = home.places.store.read_bytes()

    board = home.board()
    assert board.verdicts["s1"].state == "ready"
    assert cause in board.sources()[2].detail
    with pytest.raises(Refusal, match=cause):
        board.store.note("s1", seen_at=1)
    assert home.places.store.read_bytes() == before
