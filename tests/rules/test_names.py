import pytest

from plugin_server.records.facts import SessionRecords, Transcript
from plugin_server.rules.names import name_of, split
from plugin_server.rules.situation import Listing, Notes, Situation

PROMPT = "Reconcile the payouts for the third quarter"


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("[vat-return] reconcile payouts", ("vat-return", "reconcile payouts")),
        ("  [ 税務 ]照合\n", ("税務", "照合")),
        ("[cafe\u0301] menu", ("café", "menu")),
        ("[solo]", ("solo", "solo")),
        ("[] empty", (None, "[] empty")),
        ("fix [this] later", (None, "fix [this] later")),
        ("[Image #1] what is this", (None, "[Image #1] what is this")),
        ("[docs](https://example.com) are stale", (None, "[docs](https://example.com) are stale")),
    ],
)
def test_the_topic_is_the_leading_bracket(name, parts):
    assert split(name) == parts


@pytest.mark.parametrize(
    ("listed", "title", "ai_title", "notes", "name"),
    [
        ("Reconcile the payouts for", "", "", Notes(), PROMPT),
        ("Untitled Claude Session", "", "Payouts", Notes(), "Payouts"),
        ("[vat] by hand", "", "Payouts", Notes(), "[vat] by hand"),
        ("Reconcile the payouts for", "[vat] by command", "", Notes(), "[vat] by command"),
        ("mine", "old", "", Notes(name="mine", name_over_title="old", name_over_listing="mine"), "mine"),
        ("mine", "newer", "", Notes(name="mine", name_over_title="old", name_over_listing="mine"), "newer"),
        ("in host", "old", "", Notes(name="mine", name_over_title="old", name_over_listing="mine"), "in host"),
    ],
)
def test_the_latest_chosen_name_wins(listed, title, ai_title, notes, name):
    records = SessionRecords("s1", "", Transcript(first_prompt=PROMPT, custom_title=title, ai_title=ai_title))
    listing = Listing("h1", "claude", listed, "", True, 0, False, "")
    assert name_of(Situation(records, 0, 0, notes=notes, listing=listing)) == name
