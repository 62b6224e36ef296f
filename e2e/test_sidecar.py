"""The sidecar and the agents badge."""

from playwright.sync_api import expect

from e2e.rig.browser import PHONE
from e2e.rig.model import WITH_WORKFLOWS, bash, call, say, steps, workflow

FREE_HAND = {"allowedTools": ["Write", "Bash(git:*)"]}


def overlap(first, second):
    a, b = first.bounding_box(), second.bounding_box()
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in (("x", "width"), ("y", "height")))


def write(lab, name):
    return call("Write", file_path=str(lab.repo() / name), content="text\n")


def with_remote(lab):
    lab.run("git", "init", "-q", "--bare", lab.home / "remote.git")
    lab.run("sh", "-c", "git remote add origin ~/remote.git && git push -qu origin main", cwd=lab.repo())


def test_it_shows_the_recap_covers_nothing_and_follows_git(lab, visit, form):
    with_remote(lab)
    work = write(lab, "rates.py"), bash("git add . && git commit -qm 'Add the rates'"), write(lab, "notes.md")
    replies = *steps(1, "Fetch", "Match"), *work, say("Stopping.")
    session = lab.chat("Update the rates", *replies, name="[vat] rates", toolsSettings=FREE_HAND)
    session.next("complete")
    screen = visit(form, session)
    sidecar = screen.show_sidecar()
    printed = lab.cockpit("recap", CLAUDE_CODE_SESSION_ID=session.id).stdout
    for fact in (
        "Update the rates",
        "1/2 done",
        "1 file not committed: notes.md",
        "1 commit not pushed: Add the rates",
    ):
        expect(sidecar).to_contain_text(fact)
        assert fact in printed
    expect(sidecar.locator("[aria-current]")).to_have_text("committed")
    for part in ("form[data-slot=prompt-input]", "#root button.fixed.right-0"):
        assert not overlap(sidecar, screen.page.locator(part))

    lab.run("sh", "-c", "git add . && git commit -qm Notes && git push -q", cwd=lab.repo())
    expect(sidecar.get_by_role("region", name="Loose ends").get_by_role("listitem")).to_have_count(1)
    screen.button("Dismiss", sidecar)
    screen.shows(session, "ready")


def test_wrap_up_archives_only_once_nothing_is_left(lab, visit):
    lab.api("PATCH", "/api/user/preferences", {"claudePermissions": FREE_HAND})
    replies = write(lab, "rates.py"), write(lab, "scratch.txt"), say("Written.")
    session = lab.chat("Write the rates", *replies, name="rates", toolsSettings=FREE_HAND).done()
    lab.model.on("Wrap up this session", bash("git add rates.py && git commit -m Rates"), say("One is left."))
    screen = visit(session=session)
    expect(screen.sidecar).to_contain_text("2 files not committed")
    expect(screen.sidecar).to_contain_text("$0.")
    screen.shows(session, "ready").button("Wrap up")
    screen.shows(session, "loose_ends")
    assert lab.model.heard("2 files not committed: rates.py, scratch.txt")

    (lab.repo() / "scratch.txt").unlink()
    screen.button("Updates 1")
    expect(screen.inbox).to_contain_text("Wrapped up and archived")
    assert session.recap()["archived"]
    screen.button("Restore", screen.sidecar)
    expect(screen.sidecar.get_by_role("button", name="Wrap up")).to_be_visible()


def test_archive_says_what_is_left_open_and_can_be_undone(lab, visit):
    session = lab.chat("Two steps", *steps(1, "Fetch", "Match"), say("Stopping."))
    screen = visit(session=session).shows(session, "loose_ends")
    screen.button("Archive", screen.sidecar)
    expect(screen.sheet).to_contain_text("1 step left")
    screen.choose("Archive")
    expect(screen.sidecar.get_by_role("button", name="Restore")).to_be_visible()
    screen.button("Undo")
    expect(screen.sidecar.get_by_role("button", name="Archive")).to_be_visible()
    assert not session.recap()["archived"]


def test_the_inbox_stays_in_view_with_the_sidecar_hidden(lab, visit):
    screen = visit(session=lab.chat("Say hello", say("Hello.")).done())
    screen.button("Hide the sidecar")
    lab.chat("Ship it", bash("./deploy.sh"), name="ship")
    expect(screen.item("ship").get_by_role("button", name="Allow")).to_be_in_viewport()
    assert not overlap(screen.inbox, screen.page.locator("form[data-slot=prompt-input]"))


def test_the_badge_shows_a_workflow_with_a_failed_phase_and_adds_no_height(lab, visit):
    session = lab.chat("Close the month", workflow(lab.model, "totals"), say("Running."), **WITH_WORKFLOWS)
    session.next("complete")
    screen = visit(PHONE, session)
    expect(screen.badge.locator("[data-phase]").nth(1)).to_have_attribute("data-phase", "running")
    expect(screen.badge).to_have_attribute("data-running", "1")
    heights = screen.badge.evaluate("""(badge) => {
        const [form, slot] = [badge.closest('form'), badge.parentNode];
        const taller = form.offsetHeight;
        badge.remove();
        const stock = form.offsetHeight;
        slot.append(badge);
        return [taller, stock];
    }""")
    assert heights[0] == heights[1]

    screen.press(screen.badge)
    phases = screen.sheet.locator("li[data-phase]")
    expect(phases).to_have_text(["Gather1/2 · failed", "Check0/1 · running", "Reportqueued"])
    expect(screen.sheet.locator("li", has_text="Bank feed")).to_contain_text("done · haiku")
    lab.open_gate("totals")
    expect(phases).to_have_text(["Gather1/2 · failed", "Check1/1 · done", "Report1/1 · done"])
    expect(screen.badge).to_have_attribute("data-running", "0")
