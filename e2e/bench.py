"""`make bench`: time Cockpit through the command line and the page. Nothing here passes or fails."""

import argparse
import json
import os
import random
import shutil
import statistics
import sys
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

from playwright.sync_api import sync_playwright

from e2e.rig import browser
from e2e.rig.lab import CHECKOUT, Lab

RUNS = 9
APPENDS = 100
SPREAD = 120 * 86400
WATCH_ROW = """([id, state]) => { window.changed = new Promise((resolve) => {
    const row = () => document.querySelector(`[data-cockpit-session="${id}"][data-state="${state}"]`);
    const observer = new MutationObserver(() => {
        if (row()) observer.disconnect(), resolve(performance.timeOrigin + performance.now());
    });
    const sidebar = document.querySelector('[data-cockpit="sidebar"]');
    observer.observe(sidebar, { subtree: true, attributes: true, childList: true });
}) }"""


def corpus_from_recordings(projects, sessions):
    samples, choose = sorted(CHECKOUT.glob("tests/recordings/*/*/projects/*/*.jsonl")), random.Random(1)
    for number in range(sessions):
        sample, session = choose.choice(samples), str(uuid.UUID(int=choose.getrandbits(128), version=4))
        path = projects / f"-home-dev-repo{number % 12}" / f"{session}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(sample.read_text().replace(sample.stem, session).replace("/shop", f"/repo{number % 12}"))
        os.utime(path, (time.time() - 900 - SPREAD * number / sessions,) * 2)


def seconds_for(lab, command, before=lambda: None):
    taken = []
    for _ in range(RUNS):
        before()
        began = time.perf_counter()
        lab.run(*command)
        taken.append(time.perf_counter() - began)
    return statistics.median(taken)


def time_commands(lab):
    status = [Path(sys.executable).with_name("cockpit"), "status", "--json"]
    cache = lab.home / ".cloudcli-cockpit/cache"
    yield "Cold `cockpit status --json`", f"{seconds_for(lab, status, lambda: shutil.rmtree(cache, True)):.3f} s"
    yield "Warm `cockpit status --json`", f"{seconds_for(lab, status):.3f} s"


def time_record_to_row(page, transcript):
    taken = []
    for number in range(APPENDS):
        fails = number % 2 == 0
        row = {"sessionId": transcript.stem, "timestamp": datetime.now(UTC).isoformat()}
        prompt = row | {"type": "user", "message": {"role": "user", "content": "Again"}}
        message = {"role": "assistant", "content": [{"type": "text", "text": "So."}], "stop_reason": "end_turn"}
        reply = row | {"type": "assistant", "isApiErrorMessage": fails, "message": message}
        page.evaluate(WATCH_ROW, [transcript.stem, "needs_you" if fails else "ready"])
        began = time.time()
        with transcript.open("a") as file:
            file.write(f"{json.dumps(prompt)}\n{json.dumps(reply)}\n")
        taken.append(page.evaluate("changed") - began * 1000)
        time.sleep(0.1)
    cuts = statistics.quantiles(taken, n=20)
    yield "Record appended to row changed", f"median {cuts[9]:.1f} ms, p95 {cuts[18]:.1f} ms"


def measure_idle(server, seconds):
    processes = {"server": server, "launcher": server.parent()}
    before = {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}
    time.sleep(seconds)
    for name, process in processes.items():
        share = (sum(process.cpu_times()[:2]) - before[name]) / seconds
        yield f"Idle {name}, one page open", f"{share:.2%} of a core, {process.memory_info().rss / 1e6:.0f} MB"


def time_page(lab, idle_seconds):
    lab.install().start().await_plugin()
    probe = lab.chat("Be the probe", name="probe").done()
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(**browser.launch_options())
        page = chromium.new_context(**browser.DESKTOP | browser.signed_in(lab)).new_page()
        page.goto(lab.url)
        page.wait_for_selector(f'[data-cockpit-session="{probe.id}"]')
        page.wait_for_selector(".cp-loading", state="detached")
        yield from time_record_to_row(page, probe.path)
        yield from measure_idle(lab.server(), idle_seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=600, help="how many to make from the test recordings")
    parser.add_argument("--corpus", type=Path, help="a HOME whose transcripts are copied and used instead")
    parser.add_argument("--idle", type=int, default=60, help="seconds over which idle CPU is measured")
    options = parser.parse_args()
    with Lab() as lab:
        projects = lab.home / ".claude/projects"
        if options.corpus:
            shutil.copytree(options.corpus / ".claude/projects", projects)
        else:
            corpus_from_recordings(projects, options.sessions)
        sizes = [path.stat().st_size for path in projects.glob("*/*.jsonl")]
        print(f"{len(sizes)} sessions, {sum(sizes) / 1e6:.0f} MB, {os.cpu_count()} cores", flush=True)
        for measures in (time_commands(lab), time_page(lab, options.idle)):
            for name, figure in measures:
                print(f"{name:<36}{figure}", flush=True)


if __name__ == "__main__":
    main()
