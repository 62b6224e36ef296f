"""What a person can do in the sidebar."""

import os
import re
import threading
import time

from playwright.sync_api import expect

from e2e.bench.corpus import Probe
from e2e.rig.background import until
from e2e.rig.browser import DESKTOP, PHONE
from e2e.rig.lab import ACCOUNT
from e2e.rig.model import bash, fail, say


def test_topics_span_repositories_and_tabs_can_be_regrouped(lab, visit, form):
    worktree = lab.home / "work/elsewhere"
    lab.run("git", "worktree", "add", worktree, cwd=lab.repo("shop"))
    rates = lab.chat("Rates", fail("bad request"), name="[vat] rates", repo=worktree).done()
    payouts = lab.chat("Payouts", name="[vat] payouts", repo="books").done()
    loose = lab.chat("An unfiled question", repo="infra").done()
    screen = visit(form).show_list()
    tabs = screen.sidebar.locator(".cp-tab")

    expect(screen.section("vat").get_by_role("link")).to_contain_text(["rates", "payouts"])
    expect(screen.section("No topic")).to_contain_text("An unfiled question")
    expect(tabs).to_have_text(["All", "books", "infra", "shop"])
    expect(tabs.first).to_have_attribute("aria-pressed", "true")
    expect(tabs.first).to_have_attribute("title", "1 waiting for you, 2 ready")

    transcripts = [each.path.read_bytes() for each in (rates, payouts, loose)]
    screen.button("List options")
    screen.choose("Group repositories")
    screen.choose("books")
    screen.sheet.get_by_role("textbox").fill("Money")
    screen.choose("New: Money")
    screen.choose("shop")
    screen.choose("Money")
    screen.choose("Done")
    expect(tabs).to_have_text(["All", "infra", "Money"])
    expect(tabs.last).to_have_attribute("data-tone", "needs_you")
    screen.press(tabs.last)
    expect(screen.rows).to_contain_text(["rates", "payouts"])
    expect(screen.row(loose)).to_have_count(0)
    assert transcripts == [each.path.read_bytes() for each in (rates, payouts, loose)]


def test_rename_move_fork_archive_restore_and_delete(lab, visit, form):
    session = lab.chat("First words").done()
    screen = visit(form, session).show_list()
    markup = "<img src=x onerror=alert(1)> " + "long" * 60

    screen.row_menu(session, "Rename")
    screen.sheet.get_by_role("textbox").fill("x" * 501)
    screen.choose("Save")
    expect(screen.sheet.get_by_role("alert")).to_contain_text("at most 500")
    screen.sheet.get_by_role("textbox").fill(markup)
    screen.choose("Save")
    expect(screen.row(session)).to_contain_text(markup)
    assert screen.sidebar.locator(".cp-list").evaluate("(list) => list.scrollWidth <= list.clientWidth")

    screen.row_menu(session, "Move to a topic")
    screen.sheet.get_by_role("textbox").fill("vat")
    screen.choose("New: vat")
    expect(screen.section("vat")).to_contain_text(markup)
    assert session.details()["summary"] == f"[vat] {markup}"

    screen.row_menu(session, "Archive")
    expect(screen.rows).to_have_count(0)
    assert session.details()["isArchived"]
    screen.button("Archived 1")
    screen.row_menu(session, "Restore")
    expect(screen.section("vat")).to_be_visible()
    assert not session.details()["isArchived"]

    screen.row_menu(session, "Fork")
    expect(screen.page).not_to_have_url(re.compile(session.host_id))
    expect(screen.rows).to_have_count(2)

    path = session.path
    screen.show_list().row_menu(session, "Delete")
    screen.choose("Delete for good")
    expect(screen.rows).to_have_count(1)
    assert not path.exists()


def test_a_running_session_is_not_deleted_and_escape_does_not_stop_it(lab, visit):
    session = lab.chat("Work", bash("./job.sh work"), say("Worked.")).wrote("job.sh work")
    screen = visit(session=session).shows(session, "working")
    screen.row_menu(session, "Delete")
    screen.choose("Delete for good")
    expect(screen.sheet.get_by_role("alert")).to_contain_text("still running")
    screen.page.keyboard.press("Escape")
    expect(screen.sheet).to_have_count(0)
    screen.sidebar.get_by_role("searchbox").fill("x")
    screen.page.keyboard.press("Escape")
    expect(screen.sidebar.get_by_role("searchbox")).to_have_value("")
    lab.open_gate("work")
    assert "Worked." in session.done().path.read_text()


def test_new_session(lab, visit, form):
    old = lab.chat("In the shop").done()
    lab.chat("In the books", repo="books").done()
    screen = visit(form, old).show_list()
    expect(screen.composer).to_be_attached()
    screen.button("New session", screen.sidebar)
    screen.press(screen.sheet.get_by_role("button", name="books"))
    expect(screen.page.get_by_text("Choose Your AI Assistant")).to_be_visible()
    screen.composer.fill("A fresh start")
    screen.press(screen.page.locator("[data-slot=prompt-input-footer] button").last)
    expect(screen.rows.filter(has_text="A fresh start").locator("a")).to_have_attribute(
        "aria-label", re.compile("books$")
    )
    assert "A fresh start" not in old.path.read_text()


def test_search_reaches_earlier_sessions_and_conversations(lab, visit):
    old = lab.chat("Sort the basket", say("The zebra crossing is fixed.")).done()
    lab.chat("Something else").done()
    os.utime(old.path, (time.time() - 9 * 86400,) * 2)
    screen = visit()
    expect(screen.rows).to_have_count(1)
    screen.button("Earlier 1")
    screen.shows(old, "ready")

    search = screen.sidebar.get_by_role("searchbox")
    search.fill("BASKET shop")
    expect(screen.rows).to_contain_text(["Sort the basket"])
    expect(screen.rows).to_have_count(1)
    search.fill("zebra")
    expect(screen.sidebar).to_contain_text("No name or recent prompt has that.")
    lab.api("GET", "/api/projects")
    screen.button("Search inside conversations")
    screen.shows(old, "ready", "zebra crossing")


def test_a_long_search_comes_in_parts(lab, visit):
    for number in range(60):
        Probe(lab, f"invoice {number}")
    screen = visit()
    expect(screen.rows).to_have_count(60)
    screen.sidebar.get_by_role("searchbox").fill("invoice")
    expect(screen.rows).to_have_count(50)
    screen.button("Show more")
    expect(screen.rows).to_have_count(60)
    expect(screen.sidebar).not_to_contain_text("Show more")


def test_what_is_done_in_the_hosts_own_list_shows(lab, visit):
    session = lab.chat("Hello").done().send("/rename [old] from Claude Code").done()
    lab.api("GET", "/api/projects")
    screen = visit()
    expect(screen.section("old")).to_contain_text("from Claude Code")
    route = f"/api/providers/sessions/{session.host_id}"
    lab.api("PUT", route, {"summary": "[new] from the host"})
    expect(screen.section("new")).to_contain_text("from the host")
    lab.api("DELETE", route)
    expect(screen.rows).to_have_count(0)
    lab.api("POST", f"{route}/restore")
    expect(screen.rows).to_have_count(1)

    screen.button("List options")
    screen.choose("Use CloudCLI's list")
    screen.page.reload()
    expect(screen.host_list).to_be_visible()
    screen.button("Back to Topics")
    expect(screen.host_list).to_be_hidden()


def test_nothing_moves_under_a_pointer_or_a_thumb(lab, visit, form):
    first, second = (lab.chat(name, name=f"[{name}] {name}").done() for name in ("first", "second"))
    screen = visit(form).shows(first, "ready").shows(second, "ready").show_list()
    screen.row(first).get_by_role("link").click(trial=True)  # waits for the drawer to stand still
    places = [screen.row(each).bounding_box() for each in (first, second)]
    point = {"x": places[0]["x"] + 50, "y": places[0]["y"] + 10}
    touch = screen.page.context.new_cdp_session(screen.page)
    if screen.is_phone:
        touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
    else:
        screen.page.mouse.move(**point)

    first.send("Break", fail("bad request"))
    screen.shows(first, "needs_you")
    third = lab.chat("third", bash("./deploy.sh"), name="[third] third")
    screen.shows(third, "needs_you")
    assert [screen.row(each).bounding_box() for each in (first, second)] == places

    if screen.is_phone:
        touch.send("Input.dispatchTouchEvent", {"type": "touchCancel", "touchPoints": []})
    screen.page.mouse.move(screen.page.viewport_size["width"] - 5, 5)
    expect(screen.rows).to_contain_text(["third", "first", "second"])


def test_it_survives_the_breakpoint_a_theme_change_logout_and_login(lab, visit):
    session = lab.chat("Break", fail("bad request")).done()
    screen = visit().shows(session, "needs_you")
    reason = screen.row(session).locator(".cp-row-why")
    light = reason.evaluate("(node) => getComputedStyle(node).color")
    screen.page.evaluate("document.documentElement.classList.add('dark')")
    expect(reason).not_to_have_css("color", light)
    for form in (PHONE, DESKTOP):
        screen.page.set_viewport_size(form["viewport"])
        screen.shows(session, "needs_you")
        expect(screen.sidebar).to_have_count(1)

    # What the host does when it is told that a token has lapsed.
    screen.page.evaluate("localStorage.removeItem('auth-token'), dispatchEvent(new Event('auth-session-expired'))")
    expect(screen.page.locator("[data-cockpit], [data-cockpit-alert]")).to_have_count(0)
    screen.page.locator("#username").fill(ACCOUNT["username"])
    screen.page.locator("#password").fill(ACCOUNT["password"])
    screen.page.locator("#password").press("Enter")
    screen.shows(session, "needs_you")


def test_the_glint_respects_reduced_motion(lab, visit):
    session = lab.chat("Go on", say("And", until=threading.Event()))
    screen = visit().shows(session, "working")
    moving = "(row) => row.getAnimations({ subtree: true }).length"
    until(lambda: screen.row(session).evaluate(moving) == 1)
    screen.page.emulate_media(reduced_motion="reduce")
    assert screen.row(session).evaluate(moving) == 0
