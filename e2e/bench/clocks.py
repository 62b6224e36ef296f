"""Ways to time a command and a page."""

import contextlib
import statistics
import subprocess
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from e2e.rig import browser

COCKPIT = Path(sys.executable).with_name("cockpit")
_WATCH = """(selector) => { window.found = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        resolve(performance.timeOrigin + performance.now());
    });
    observer.observe(document.body, { subtree: true, attributes: true, childList: true });
}) }"""
# From the click to the frame after the one that first has the result.
_TAP = """async ([target, result, text]) => {
    const frame = () => new Promise(requestAnimationFrame), node = document.querySelector(target);
    await frame();
    const began = performance.now();
    if (text === null) node.click();
    else node.value = text, node.dispatchEvent(new Event('input', { bubbles: true }));
    while (!document.querySelector(result)) await frame();
    await frame();
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - began;
}"""


def seconds(lab, command, runs=9, before=lambda: None, stdin=b"", **env):
    taken = []
    for _ in range(runs):
        before()
        began = time.perf_counter()
        subprocess.run(
            command,
            env=lab.env | env,
            cwd=lab.home,
            input=stdin,
            check=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        taken.append(time.perf_counter() - began)
    return statistics.median(taken)


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**browser.launch_options())


def open_page(chromium, lab, form=browser.DESKTOP, path=""):
    page = chromium.new_context(**form | browser.signed_in(lab)).new_page()
    page.set_default_timeout(180_000)
    page.goto(lab.url + path)
    return page


def until_drawn(page, selector, change):
    """Milliseconds from `change` to the selector's first match."""
    page.evaluate(_WATCH, selector)
    began = time.time()
    change()
    return page.evaluate("found") - began * 1000


def record_to_row(page, probe, appends=100):
    taken = []
    page.wait_for_selector(f'[data-cockpit-session="{probe.id}"][data-state="ready"]', state="attached")
    for fails in [True, False] * (appends // 2):
        row = f'[data-cockpit-session="{probe.id}"][data-state="{"needs_you" if fails else "ready"}"]'
        taken.append(until_drawn(page, row, lambda fails=fails: probe.turn(fails)))
        time.sleep(0.08)
    return spread(taken)


def spread(taken):
    cuts = statistics.quantiles(taken, n=20, method="inclusive")
    return f"median {cuts[9]:.0f} ms, p95 {cuts[18]:.0f} ms"


def slow_down(page):
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})


def tap(page, target, result, text=None):
    page.wait_for_timeout(700)
    return page.evaluate(_TAP, [target, result, text])
