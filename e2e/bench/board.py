"""The server and the page on a large HOME, beside stock CloudCLI on the same."""

import gzip
import random
import statistics
import threading
import time
from pathlib import Path

import psutil

from e2e.bench import clocks
from e2e.bench.corpus import Probe
from e2e.rig.background import until
from e2e.rig.browser import PHONE
from plugin_server.host.location import BUILT
from plugin_server.local_socket import ask_server
from plugin_server.places import Places

_DRAWER = ".pwa-menu-button", ".fixed.inset-0.z-50.visible"
_SCROLL = """async () => {
    const list = document.querySelector('.cp-list'), long = [];
    new PerformanceObserver((tasks) => long.push(...tasks.getEntries())).observe({ type: 'longtask' });
    for (let step = 0; step < 120; step++) list.scrollTop += 60, await new Promise(requestAnimationFrame);
    return long.length;
}"""


def idle(processes, seconds):
    def used(process):
        return sum(process.cpu_times()[:2])

    before = {name: used(process) for name, process in processes.items()}
    time.sleep(seconds)
    for name, process in processes.items():
        yield (
            f"Idle {name}",
            f"{(used(process) - before[name]) / seconds:.2%} of a core, {process.memory_info().rss / 1e6:.0f} MB",
        )


def stock(lab, chromium):
    probe, began = Probe(lab, "stock probe"), time.time()
    lab.start()
    until(lambda: "synchronization complete" in lab.log(), 600)
    yield "CloudCLI's first index", f"{time.time() - began:.1f} s"
    page, taken = clocks.open_page(chromium, lab, path=f"/session/{probe.id}"), []
    page.wait_for_selector(f'a[href$="{probe.id}"]')
    for _ in range(5):
        began, new = time.time(), Probe(lab, "another")
        page.wait_for_selector(f'a[href$="{new.id}"]', state="attached")
        taken.append((time.time() - began) * 1000)
        time.sleep(random.uniform(0, 6))  # it polls, so the moment matters
    yield "CloudCLI: new transcript to row", clocks.spread(taken)
    page.close()
    page = clocks.open_page(chromium, lab, PHONE, f"/session/{probe.id}")
    page.wait_for_selector(_DRAWER[0])
    page.wait_for_timeout(3000)
    clocks.slow_down(page)
    yield "CloudCLI: drawer, CPU slowed 4x", f"{clocks.tap(page, *_DRAWER):.0f} ms"
    page.close()


def first_start(lab):
    """With no cache. The times include the start of Node and of Python."""
    lab.install()
    began = time.time()
    lab.switch(True)
    health = until(lambda: (found := ask_server(Places(lab.home), {"do": "health"})) and found["sessions"] and found)
    first = time.time() - began
    until(lambda: not ask_server(Places(lab.home), {"do": "health"}, 60)["is_loading"], 600)
    yield "First start", f"{health['sessions']} newest rows in {first:.2f} s, all in {time.time() - began:.1f} s"


def latencies(lab, page):
    probe = Probe(lab, "probe")
    yield "Record to row", clocks.record_to_row(page, probe)
    streams, stop = [Probe(lab, f"stream {number}") for number in range(20)], threading.Event()

    def stream():
        while not stop.wait(0.1):
            for each in streams:
                each.turn(text="word " * 400)

    threading.Thread(target=stream, daemon=True).start()
    yield "  with 20 sessions streaming", clocks.record_to_row(page, probe)
    stop.set()
    yield "  in a 100 MB transcript", clocks.record_to_row(page, Probe(lab, "large").grow(100), 40)
    yield "  in a session with 1,000 subagents", clocks.record_to_row(page, Probe(lab, "many").delegate(1000), 40)


def first_taps(lab, chromium, host_id):
    page = clocks.open_page(chromium, lab, PHONE, f"/session/{host_id}")
    page.wait_for_selector('[data-cockpit="badge"]')
    page.wait_for_timeout(3000)
    clocks.slow_down(page)
    steps = {
        "sidecar": ('[aria-label="Sidecar"]', ".cp-track"),
        "drawer": _DRAWER,
        "one tab": (".cp-tab:nth-child(2)", '.cp-tab:nth-child(2)[aria-pressed="true"]'),
        "All": (".cp-tab", '.cp-tab:first-child[aria-pressed="true"]'),
    }
    taken = {name: clocks.tap(page, *step) for name, step in steps.items()}
    long_tasks = page.evaluate(_SCROLL)
    taken["search"] = clocks.tap(page, ".cp-search input", '[aria-label="Search results"] li', "the")
    page.close()
    return taken, long_tasks


def taps(lab, chromium):
    host_id = lab.chat("Say hello").done().host_id
    pages, long_tasks = zip(*(first_taps(lab, chromium, host_id) for _ in range(5)), strict=True)
    medians = {name: statistics.median(page[name] for page in pages) for name in pages[0]}
    yield "First taps, CPU slowed 4x", ", ".join(f"{name} {ms:.0f} ms" for name, ms in medians.items())
    yield "Long tasks while scrolling", str(sum(long_tasks))


def measure(lab, idle_seconds):
    with clocks.chromium() as chromium:
        yield from stock(lab, chromium)
        yield from first_start(lab)
        page = clocks.open_page(chromium, lab)
        page.wait_for_selector("[data-cockpit-session]")
        time.sleep(5)
        server = lab.server()
        yield from idle(
            {"server": server, "launcher": server.parent(), "CloudCLI": psutil.Process(lab.host.pid)}, idle_seconds
        )
        watches = sum(path.read_text().count("inotify wd") for path in Path(f"/proc/{server.pid}/fdinfo").glob("*"))
        yield "inotify watches", str(watches)
        yield from latencies(lab, page)
        page.close()
        yield from taps(lab, chromium)
    sizes = (len(gzip.compress((BUILT / name).read_bytes())) for name in ("loader.js", "app.js"))
    yield "Script and styles, compressed", f"{sum(sizes) / 1000:.0f} kB"
