"""What happens around a server that nobody watches."""

import os
import signal

from playwright.sync_api import expect

from e2e.rig.background import until
from e2e.rig.lab import Lab, free_port
from e2e.rig.model import bash, fail, say
from e2e.soak import Soak


def test_a_short_soak(lab):
    assert "none lost or repeated" in Soak(lab, seed=1).run(kills=8)


def test_a_lapsed_token_holds_a_message_with_the_cause_until_a_page_signs_in_on_another_port(lab, visit):
    lab.sign_in_cockpit().cockpit("loop", "create", "watch", "--goal", "Watch", "--every", "1d", cwd=lab.repo())
    session = lab.run_loop("watch")
    lab.stop(signal.SIGTERM)
    until(lambda: not (lab.home / ".cloudcli-cockpit/server.sock").exists())
    lab.write(".cloudcli-cockpit/token", "lapsed.token.here", 0o600)
    lab.port = free_port()
    lab.start().await_plugin().cockpit("loop", "run", "watch")
    until(lambda: "sign-in" in lab.cockpit("doctor", check=False).stdout)
    assert len(lab.loop("watch")["runs"]) == 1
    visit().shows(session, "ready")
    until(lambda: len(lab.loop("watch")["runs"]) == 2)


def test_a_damaged_store_is_kept_aside_and_shown(bare_lab, visit):
    bare_lab.write(".cloudcli-cockpit/store.db", "not a database" * 99)
    session = bare_lab.install().start().await_plugin().chat("Break", fail("bad request")).done()
    screen = visit().shows(session, "needs_you")
    expect(screen.sidebar).to_contain_text("is kept as")
    screen.row_menu(session, "Dismiss")
    screen.shows(session, "ready")
    (aside,) = bare_lab.home.glob(".cloudcli-cockpit/store.db.damaged-*")
    assert aside.read_text() == "not a database" * 99


def test_a_second_host_on_the_same_home_gets_no_second_server(lab):
    first = lab.server()
    with Lab() as second:
        second.env["HOME"], second.token = str(lab.home), lab.token
        second.start()
        until(lambda: "Another CloudCLI uses this HOME" in second.log())
    assert lab.server() == first
    assert "Filed" in lab.cockpit("topic", "set", "vat", "--title", "t", CLAUDE_CODE_SESSION_ID="s1").stdout


def test_the_kept_token_is_in_no_log_page_prompt_or_environment(lab, visit):
    session = lab.sign_in_cockpit().chat("Break", fail("bad request"), name="broken").done()
    lab.write(lab.repo() / "job.sh", "#!/bin/sh\nenv\n", 0o755)
    lab.model.on("Go on from where it stopped", bash("./job.sh"), say("Printed."))
    screen, frames = visit(), []
    screen.page.on("websocket", lambda socket: socket.on("framereceived", frames.append))
    screen.page.reload()
    screen.button("Retry", screen.item("broken"))
    session.wrote("Printed.").wrote("SHELL=")
    token = (lab.home / ".cloudcli-cockpit/token").read_text()
    files = (path for path in lab.home.glob(".cloudcli-cockpit/**/*") if path.is_file() and path.name != "token")
    places = [lab.log(), screen.page.content(), str(frames), str(lab.model.requests), str(lab.server().environ())]
    assert frames
    assert not any(token in text for text in (*places, *(os.fsdecode(path.read_bytes()) for path in files)))


def test_a_page_without_its_anchors_stays_whole_and_doctor_names_them(bare_lab, visit):
    for script in bare_lab.app.glob("dist/assets/index-*.js"):
        script.write_text(script.read_text().replace("nav-divider", "other-rule"))
    session = bare_lab.install().start().await_plugin().chat("Say hello", say("Hello.")).done()
    screen = visit(session=session)
    expect(screen.badge).to_be_visible()
    expect(screen.page.locator(f'a[href$="{session.host_id}"]')).to_be_visible()
    until(lambda: "lacks: sessionList" in bare_lab.cockpit("doctor", check=False).stdout)
