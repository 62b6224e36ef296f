"""Colours, from real sessions."""

import json
import re
import threading
from types import SimpleNamespace

from playwright.sync_api import expect

from e2e.rig.background import until
from e2e.rig.model import agent, bash, call, fail, plan, question, say, steps

PAGE_OUTLINE = """() => ({
    root: [...document.documentElement.attributes].map((each) => each.name).sort(),
    body: [...document.body.children].map((each) => each.tagName),
    sidebar: [...document.querySelector('.nav-divider').parentNode.parentNode.children].map((each) => each.className),
    cockpitStyles: [...document.querySelectorAll('style')].some((each) => each.textContent.includes('--cp-')),
})"""


def test_a_permission_prompt_goes_amber_blue_ready_and_disabling_leaves_the_host_as_it_was(lab, visit, form):
    other = lab.chat("Say hello", say("Hello."), repo="books").done()
    lab.switch(False)
    stock = visit(form, other)
    expect(stock.composer).to_be_visible()
    outline = stock.page.evaluate(PAGE_OUTLINE)
    lab.switch(True)

    screen = visit(form, other).shows(other, "ready")
    session = lab.chat("Ship it", bash("./deploy.sh go"), say("Shipped."), name="[release] ship it")
    screen.shows(session, "needs_you", "Run ./deploy.sh go")
    expect(screen.page).to_have_title(re.compile(r"^🟠 \(1\) "))
    if screen.is_phone:
        assert screen.menu_button.evaluate("(node) => getComputedStyle(node, '::after').content") == '"1"'
    screen.show_list().open(session)
    screen.button("Allow once")
    screen.shows(session, "working")
    expect(screen.page).not_to_have_title(re.compile("🟠"))
    lab.open_gate("go")
    screen.shows(session, "ready")
    expect(screen.page.get_by_text("Shipped.").first).to_be_visible()

    lab.switch(False)
    screen.is_without_cockpit()
    assert screen.page.evaluate(PAGE_OUTLINE) == outline
    expect(screen.page).not_to_have_title(re.compile(r"\(\?\)"))


def test_each_reason_and_loose_end(lab, visit):
    screen = visit()
    asked = call("AskUserQuestion", questions=[question("Which quarter?", ("Q3", "Summer"), ("Q4", "Autumn"))])
    screen.shows(lab.chat("File the return", asked), "needs_you", "Which quarter?")
    screen.shows(lab.chat("Plan the move", *plan("# Plan"), permissionMode="plan"), "needs_you", "Approve the plan")
    screen.shows(lab.chat("Break", fail("bad request")), "needs_you", "API Error: 400 bad request")

    child = lab.model.on("Deploy it yourself", bash("./deploy.sh"))
    screen.shows(lab.chat("Delegate", agent("Deploy", child), say("Started.")), "needs_you", "Run ./deploy.sh")

    killed = lab.chat("Import", bash("./job.sh never")).wrote("job.sh never")
    screen.shows(killed, "working")
    killed.kill()
    screen.shows(killed, "needs_you", "Died in mid-turn")
    screen.row_menu(killed, "Dismiss")
    screen.shows(killed, "ready").button("Undo")
    screen.shows(killed, "needs_you")

    partial = lab.chat("Three steps", *steps(1, "Fetch", "Match", "Report"), say("Stopping."))
    screen.shows(partial, "loose_ends")
    expect(screen.row(partial).get_by_role("link")).to_have_accessible_name(
        re.compile("Loose ends, 2 steps left, 1 of 3")
    )
    expect(screen.row(partial)).to_have_css("background-size", re.compile(r"^33\.33"))


def test_a_prompt_that_times_out_stays_amber_until_the_next_message(bare_lab, visit):
    bare_lab.env["CLAUDE_TOOL_APPROVAL_TIMEOUT_MS"] = "100"
    session = bare_lab.install().start().await_plugin().chat("Deploy", bash("./deploy.sh"), say("I could not.")).done()
    screen = visit().shows(session, "needs_you", "Missed: Run ./deploy.sh")
    session.send("Leave it")
    screen.shows(session, "ready")


def test_a_finished_job_is_seen_by_a_person_and_not_by_an_unattended_tab(lab, visit):
    session = lab.chat("Build", bash("./job.sh build", "Build", run_in_background=True), say("Building."))
    session.next("complete")
    screen = visit(session=session).shows(session, "working")
    lab.open_gate("build")
    screen.shows(session, "needs_you", "Finished: Build")
    expect(screen.row(session)).to_have_attribute("data-unread", "true")
    screen.composer.click()
    screen.shows(session, "ready")
    expect(screen.row(session)).not_to_have_attribute("data-unread", "true")


def test_a_terminal_session_and_its_persons_exit(lab, visit):
    screen, terminal = visit(), lab.terminal()
    terminal.send("Ship from here", bash("./deploy.sh"), bash("./job.sh never", run_in_background=True), say("Going."))
    screen.shows(terminal, "needs_you", "Run ./deploy.sh")
    terminal.allow()
    terminal.wrote("turn_duration")
    screen.shows(terminal, "working")
    screen.open(terminal)
    expect(screen.page.get_by_text("Going.").first).to_be_visible()

    terminal.hang_up()
    until(lambda: not terminal.processes())
    screen.shows(terminal, "ready")


def test_a_headless_run(lab, visit):
    screen = visit()
    out = lab.run(lab.claude, "-p", "Count to one", "--output-format", "json", cwd=lab.repo()).stdout
    screen.shows(SimpleNamespace(id=json.loads(out)["session_id"]), "ready", "Count to one")


def test_the_hosts_list_shows_in_no_frame_while_a_reply_streams(lab, visit):
    streaming = threading.Event()
    session = lab.chat("Say hello", say("Hello.")).done()
    screen = visit(session=session).shows(session, "ready")
    screen.page.evaluate("""() => {
        window.frames_ = { all: 0, host: 0 };
        // After each frame's own work, where the next thing to happen is its paint.
        const probe = document.body.appendChild(document.createElement('div'));
        new ResizeObserver(() => {
            frames_.all += 1;
            frames_.host += document.querySelector('.flex-shrink-0 ~ .overscroll-contain')?.offsetHeight > 0;
        }).observe(probe);
        const next = () => { probe.style.width = `${1 + (frames_.all % 2)}px`; requestAnimationFrame(next); };
        next();
    }""")

    def let_frames_pass():
        screen.page.wait_for_function("(from) => frames_.all > from + 40", arg=screen.page.evaluate("frames_.all"))

    screen.composer.fill(lab.model.on("Tell a long story", say("Once", until=streaming)))
    screen.composer.press("Enter")
    screen.shows(session, "working")
    for width in (700, 1440):
        let_frames_pass()
        screen.page.set_viewport_size({"width": width, "height": 900})
    screen.button("Hide sidebar")
    screen.button("Show sidebar")
    streaming.set()
    screen.shows(session, "ready")
    let_frames_pass()
    assert screen.page.evaluate("frames_.host") == 0

    screen.button("List options")
    screen.choose("Use CloudCLI's list")
    screen.page.wait_for_function("frames_.host > 0")  # the count can see it
