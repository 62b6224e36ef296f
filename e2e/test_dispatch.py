"""Handing a task to a new session."""

import re

from playwright.sync_api import expect

from e2e.demo import BRIEF
from e2e.rig.background import until
from e2e.rig.model import bash, say, steps


def dispatch(title):
    return bash(f"cockpit dispatch --title '{title}' --brief ~/brief.md")


def child_of(lab, title):
    (path,) = until(lambda: list(lab.home.glob(f".claude/projects/*{title}/*.jsonl")))
    return lab.session(path.stem)


def test_with_no_page_open_a_child_starts_once_under_its_parents_topic_and_reach(lab, visit):
    lab.write("brief.md", BRIEF)
    lab.write(lab.repo() / ".claude/settings.local.json", {"permissions": {"deny": ["WebSearch"]}})
    lists = {"allowedTools": ["Bash(./deploy.sh:*)"], "disallowedTools": [], "skipPermissions": True}
    lab.sign_in_cockpit().api("PATCH", "/api/user/preferences", {"claudePermissions": lists})
    lab.model.on("Task: Cart bug", bash("./deploy.sh"), say("The cart is fixed."))
    own = {"allowedTools": ["Bash(cockpit dispatch:*)"], "disallowedTools": ["WebFetch"]}
    parent = lab.chat(
        "Hand it on", dispatch("Cart bug"), say("Handed on."), name="[shop] parent", toolsSettings=own
    ).done()

    child = child_of(lab, "cart-bug")
    assert lab.model.heard(f"{lab.url}/session/{child.host_id}")
    assert lab.run("git", "status", "--porcelain", "--", ".worktrees", cwd=lab.repo()).stdout == ""
    request = until(lambda: lab.model.heard("Task: Cart bug"))[0]
    assert not re.search("WebFetch|WebSearch", str(request["tools"]) + str(request["messages"]))
    assert child.recap()["prompts"] == []  # the brief is not the person's

    screen = visit(session=parent)
    expect(screen.section("shop")).to_contain_text("Cart bug")
    screen.button("Allow", screen.item("Cart bug"))  # it asks, since its parent would have had to
    screen.button("Updates 1")
    expect(screen.inbox).to_contain_text("The task ended")
    screen.button("Task: Cart bug", screen.sidecar)
    expect(screen.sidecar.get_by_role("button", name="From: parent")).to_be_visible()
    assert child.path.read_text().count('"role":"user","content":"Task: Cart bug') == 1

    screen.composer.fill(lab.model.on("Deploy again", bash("./deploy.sh")))
    screen.composer.press("Enter")
    screen.button("Deny", screen.item("Cart bug").and_(screen.page.locator(":not([data-settled])")))
    screen.shows(child, "ready")

    tree = lab.repo() / ".worktrees/cart-bug"
    screen.button("Archive", screen.sidecar)
    screen.choose("Remove")
    until(lambda: not tree.exists())
    screen.button("Restore", screen.sidecar)
    until(tree.exists)


def test_new_task_and_spin_off_in_the_page(lab, visit):
    lab.write("brief.md", BRIEF)
    lab.api("PATCH", "/api/user/preferences", {"claudePermissions": {"allowedTools": ["Bash(cockpit dispatch:*)"]}})
    session = lab.chat("Two steps", *steps(1, "Fetch", "Match"), say("Stopping."), name="[books] ledger")
    lab.model.on("Move this loose end", dispatch("Matching"), say("Moved."))
    screen = visit(session=session).shows(session, "loose_ends")
    screen.button("Spin off", screen.sidecar)
    expect(screen.section("books")).to_contain_text("Matching")
    screen.shows(session, "ready")

    screen.button("New task")
    screen.sheet.get_by_label("Title").fill("Matching")
    screen.sheet.get_by_label("Goal").fill("/clear the cache")
    screen.choose("Start")
    expect(screen.sheet).to_contain_text("exists. Choose another title")
    screen.sheet.get_by_label("Title").fill("A person's longer title")
    screen.choose("Start")
    expect(screen.section("No topic")).to_contain_text("A person's longer title")
    assert screen.page.url.endswith(session.host_id)
    until(lambda: lab.model.heard("/clear the cache"))
