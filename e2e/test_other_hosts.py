"""The core on older versions of CloudCLI, and on one with the upstream patches."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from e2e.rig.background import until
from e2e.rig.lab import CHECKOUT, OLDER_HOSTS
from e2e.rig.model import bash, fail, say

OLDER = pytest.mark.parametrize("bare_lab", sorted(OLDER_HOSTS), indirect=True)


@OLDER
def test_colours_and_the_switch_work_and_watching_steals_no_stream(lab, visit, form):
    session = lab.chat("Say hello", say("Hello."), name="hello").done()
    screen = visit(form, session).shows(session, "ready")
    screen.composer.fill(lab.model.on("Ship it", bash("./deploy.sh go"), say("Shipped.")))
    screen.press(screen.page.locator("[data-slot=prompt-input-footer] button").last)
    screen.shows(session, "needs_you", "Run ./deploy.sh go")
    expect(screen.item("hello")).to_contain_text("needs CloudCLI 1.37.3")
    if screen.is_phone:
        screen.button("Close", screen.inbox)
    screen.button("Allow once")
    screen.shows(session, "working")
    lab.open_gate("go")
    expect(screen.page.get_by_text("Shipped.").first).to_be_visible()
    screen.shows(session, "ready")

    other = lab.chat("Break", fail("bad request"), name="[ops] other").done()
    screen.show_list().shows(other, "needs_you").open(other)
    expect(screen.page.get_by_text("400 bad request").first).to_be_attached()
    lab.switch(False)
    screen.is_without_cockpit()


@OLDER
def test_what_needs_a_newer_host_is_refused_with_the_reason(lab):
    lab.write("brief.md", "Do it")
    for command in ("dispatch --title Cart --brief ../../brief.md", "loop create a --goal b --every 1h"):
        assert "needs CloudCLI 1.37.3" in lab.cockpit(*command.split(), cwd=lab.repo(), check=False).stderr
    assert not (lab.repo() / ".worktrees").exists()


def apply_server_halves(lab):
    """The package has the server's source beside its build, so each patched file is built again in its place."""
    for patch in sorted(CHECKOUT.glob("upstream-patches/*/*.patch")):
        lab.run("git", "apply", "--include=server/*", patch, cwd=lab.app)
        for name in re.findall(r"^\+\+\+ b/(server/\S+)\.ts$", patch.read_text(), re.MULTILINE):
            built = lab.run(CHECKOUT / "node_modules/.bin/esbuild", f"{name}.ts", "--format=esm", cwd=lab.app).stdout
            (lab.app / f"dist-server/{name}.js").write_text(built.replace('"@/', '"' + "../" * (name.count("/") - 1)))


def test_the_server_halves_of_the_upstream_patches(bare_lab, visit):
    lab, stock = bare_lab, bare_lab.page.read_bytes()
    apply_server_halves(lab)
    lab.install().start().await_plugin()
    (plugin,) = lab.api("GET", "/api/plugins")["plugins"]
    assert (len(plugin["scripts"]), plugin["styles"], lab.page.read_bytes()) == (1, [], stock)
    assert lab.cockpit("doctor").returncode == 0

    waiting, busy = lab.chat("Ship it", bash("./deploy.sh")), lab.chat("Work", bash("./job.sh never"))
    waiting.next("permission_request")
    running = lab.api("GET", "/api/providers/sessions/running")["sessions"]
    assert {each["sessionId"]: each["awaitingInput"] for each in running} == {
        waiting.host_id: True,
        busy.host_id: False,
    }

    lab.api("PUT", f"/api/providers/sessions/{busy.host_id}", {"summary": "renamed"})
    until(lambda: any(each.get("session", {}).get("summary") == "renamed" for each in lab.socket.frames))
    lab.api("DELETE", f"/api/providers/sessions/{busy.host_id}")
    assert busy.next("session_removed")

    # The package has no frontend source, so the script is started here as the patch's frontend half would.
    screen, script = visit(), (lab.home / ".claude-code-ui/plugins/cockpit" / plugin["scripts"][0]).read_text()
    start = "async (code) => { window.cleanUp = (await import(URL.createObjectURL(new Blob([code], %s)))).start({}); }"
    screen.page.evaluate(start % json.dumps({"type": "text/javascript"}), script)
    screen.shows(waiting, "needs_you").page.evaluate("cleanUp()")
    screen.is_without_cockpit()

    shutil.copytree(lab.home / ".claude-code-ui/plugins/cockpit", other := lab.home / ".claude-code-ui/plugins/other")
    lab.write(other / "manifest.json", plugin | {"name": "other", "server": None, "scripts": ["../../secret.js"]})
    assert len(lab.api("GET", "/api/plugins")["plugins"]) == 1
