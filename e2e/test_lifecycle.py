"""Switching, crashing, updating and removing."""

import os
import re
import signal

import psutil
from playwright.sync_api import expect

from e2e.rig.background import until
from e2e.rig.browser import PHONE
from e2e.rig.lab import MODULES
from e2e.rig.model import fail

STOCK_PAGE = MODULES / "@cloudcli-ai/cloudcli/dist/index.html"
LOADER = "data-cockpit-loader"


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_switch_works_both_ways_without_a_reload_and_off_reaches_other_pages(lab, visit):
    session = lab.chat("Hello").done()
    screen, other = visit().shows(session, "ready"), visit(PHONE).shows(session, "ready")
    screen.page.evaluate("window.sameLoad = true")
    screen.plugin_settings()
    screen.flip_switch()
    screen.is_without_cockpit()
    other.is_without_cockpit()
    assert "Switched off" in lab.cockpit("doctor", check=False).stdout
    screen.flip_switch()
    screen.shows(session, "ready")
    other.shows(session, "ready")
    assert screen.page.evaluate("window.sameLoad")


def test_a_crashed_server_or_launcher_comes_back(lab, visit):
    session = lab.chat("Hello").done()
    crashed = lab.server()
    crashed.kill()
    until(lambda: lab.server() != crashed and lab.cockpit("doctor", check=False).returncode == 0)

    screen, orphan = visit().shows(session, "ready"), lab.server()
    orphan.parent().kill()
    until(lambda: has_ended(orphan))
    session.send("Break", fail("bad request"))
    screen.shows(session, "needs_you")


def test_a_silent_server_reads_grey_and_recovers(lab, visit):
    session = lab.chat("Break", fail("bad request")).done()
    screen, server = visit(PHONE).shows(session, "needs_you"), lab.server()
    server.suspend()
    screen.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # the phone wakes
    screen.shows(session, "unknown")
    expect(screen.sidebar).to_contain_text("Cockpit is not answering")
    expect(screen.page).to_have_title(re.compile(r"^\(\?\) "))
    server.resume()
    screen.shows(session, "needs_you")


def test_the_server_ends_with_a_killed_host_and_the_loader_is_back_after_an_update(lab, visit):
    session = lab.chat("Hello").done()
    screen, server = visit().shows(session, "ready"), lab.server()
    launcher = server.parent()
    lab.stop(signal.SIGKILL)
    until(lambda: has_ended(server) and has_ended(launcher))
    screen.shows(session, "unknown")
    expect(screen.sidebar).to_contain_text("CloudCLI cannot be reached")

    lab.page.write_bytes(STOCK_PAGE.read_bytes())
    lab.start().await_plugin()
    assert lab.page.read_text().count(LOADER) == 1
    screen.shows(session, "ready")

    injected, server = lab.page.read_bytes(), lab.server()
    lab.stop(signal.SIGTERM)
    assert has_ended(server)
    lab.start().await_plugin()
    assert lab.page.read_bytes() == injected


def test_an_install_that_cannot_be_written_names_the_fix(bare_lab, visit):
    lab = bare_lab.install()
    unprivileged = ("setpriv", "--bounding-set=-dac_override") if os.geteuid() == 0 else ()  # or root writes anyway
    lab.page.parent.chmod(0o555)
    lab.start(unprivileged).await_plugin()
    session = lab.chat("Hello").done()

    doctor = lab.cockpit("doctor", check=False)
    assert doctor.returncode == 1
    assert re.search(r"fail loader .*Permission denied.*chown", doctor.stdout)
    screen = visit(session=session)
    screen.page.get_by_role("tab", name="Cockpit").click()
    expect(screen.page.locator('[data-cockpit-tab="blocked"]')).to_contain_text("chown")

    lab.page.parent.chmod(0o755)
    screen.shows(session, "ready")


def test_uninstall_restores_the_page_and_keeps_the_data(lab, visit):
    session = lab.chat("Hello").done()
    screen, server = visit().shows(session, "ready"), lab.server()
    assert re.search(r"ok +page +1 page connected", lab.cockpit("doctor").stdout)
    lab.cockpit("uninstall")
    screen.is_without_cockpit()
    until(lambda: has_ended(server))
    assert lab.page.read_bytes() == STOCK_PAGE.read_bytes()
    kept = {path.name for path in (lab.home / ".cloudcli-cockpit").iterdir()}
    assert kept == {"config.toml", "hosts.json", "jobs", "server.lock", "store.db"}
    assert not (lab.home / ".claude/skills/cockpit").exists()


def test_a_moved_database_is_found(bare_lab, visit):
    bare_lab.env["DATABASE_PATH"] = str(bare_lab.home / "elsewhere/host.sqlite")
    session = bare_lab.install().start().await_plugin().chat("Hello", name="[moved] here").done()
    expect(visit().shows(session, "ready").section("moved")).to_be_visible()
    assert "[moved] here" in bare_lab.cockpit("status").stdout
