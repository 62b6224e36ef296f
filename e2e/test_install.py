"""The two ways in, from a copy of the source and with no help from the checkout."""

import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from e2e.rig.background import PATIENCE, until
from e2e.rig.lab import CHECKOUT

URL = "https://git.example.com/cloudcli-cockpit.git"
INSTALL_PATIENCE = 4 * PATIENCE * 1000


@pytest.fixture
def source(bare_lab):
    """A repository of the working tree, which git in the scratch HOME reaches as URL."""
    folder = bare_lab.root / "source"
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", ":!tests"]
    for name in filter(None, subprocess.check_output(listing, cwd=CHECKOUT, text=True).split("\0")):
        if (CHECKOUT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    bare_lab.run("sh", "-c", "git init -q && git add . && git commit -qm Source", cwd=folder)
    bare_lab.run("git", "config", "--global", f"url.file://{folder}.insteadOf", URL)
    bare_lab.allow_packages()
    return folder


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_pip_install_then_cockpit_install(bare_lab, visit, source, way):
    lab, tools = bare_lab, bare_lab.home / "tools/bin"
    lab.run("python3", "-m", "venv", tools.parent)
    wanted = f"git+{URL}"
    if way == "wheel":
        lab.run(tools / "pip", "wheel", "--no-deps", "--wheel-dir", lab.root, source)
        wanted = next(lab.root.glob("cloudcli_cockpit-*.whl"))
    lab.run(tools / "pip", "install", wanted)
    shutil.rmtree(source)
    lab.run(tools / "cockpit", "install")

    session = lab.start().await_plugin().chat("Hello").done()
    visit().shows(session, "ready")
    assert lab.server().cmdline()[0].startswith(str(tools))
    lab.run(tools / "cockpit", "doctor")


def test_paste_the_url_then_update_then_remove_in_settings(bare_lab, visit, source):
    lab, stock = bare_lab, bare_lab.page.read_bytes()
    lab.env["NODE_ENV"] = "production"
    session = lab.start().chat("Hello").done()
    screen = visit(session=session)
    page = screen.page
    screen.plugin_settings()
    page.get_by_label("Plugin git repository URL").fill(URL)
    page.get_by_label("Plugin git repository URL").press("Enter")
    expect(page.locator("input[aria-label$=Cockpit]")).to_be_checked(timeout=INSTALL_PATIENCE)
    until(lambda: b"data-cockpit-loader" in lab.page.read_bytes(), INSTALL_PATIENCE / 1000)
    page.reload()
    screen.shows(session, "ready")
    lab.run(lab.home / ".cloudcli-cockpit/venv/bin/cockpit", "doctor")

    toolbar = source / "inject/sidebar/toolbar.tsx"
    toolbar.write_text(toolbar.read_text().replace('placeholder="Search"', 'placeholder="Updated"'))
    lab.run("git", "commit", "-qam", "Update", cwd=source)
    screen.plugin_settings()
    page.get_by_label("Pull latest from git").click()
    expect(screen.sidebar.get_by_placeholder("Updated")).to_be_attached(timeout=INSTALL_PATIENCE)
    screen.shows(session, "ready")
    assert lab.run("git", "status", "--short", cwd=lab.home / ".claude-code-ui/plugins/cloudcli-cockpit").stdout == ""

    lab.api("DELETE", "/api/plugins/cockpit")
    screen.is_without_cockpit()
    until(lambda: lab.page.read_bytes() == stock)


def test_the_tab_shows_the_set_up_and_why_it_failed(bare_lab, visit, source):
    lab, python = bare_lab, bare_lab.root / "bin/python3"
    python.unlink()
    wait_then_fail = 'until [ -e "$HOME/gates/venv" ]; do sleep 0.1; done; echo "ensurepip is not available"; exit 1'
    lab.write(python, f'#!/bin/sh\n[ "$1" = -c ] && exit 0\n{wait_then_fail}\n', 0o755)
    session = lab.start().chat("Hello").done()
    lab.api("POST", "/api/plugins/install", {"url": URL})

    page = visit(session=session).page
    page.get_by_role("tab", name="Cockpit").click()
    expect(page.locator('[data-cockpit-tab="setup"]')).to_contain_text("Creating a private Python environment")
    lab.open_gate("venv")
    expect(page.locator('[data-cockpit-tab="failed"]')).to_contain_text("ensurepip is not available")
    assert re.search(r"fail server .*ensurepip", lab.cockpit("doctor", check=False).stdout)
