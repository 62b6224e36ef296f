"""`make soak`: kill the server at random while topics are set, messages sent, and a loop is run and handed over."""

import argparse
import contextlib
import itertools
import json
import random
import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import psutil

from e2e.rig.background import until
from e2e.rig.lab import Lab
from plugin_server.board.board import Board
from plugin_server.places import Places

CUT_SHORT = (AssertionError, aiohttp.ClientError, OSError, TypeError, psutil.Error)
MOST_WAITING = 10


class Soak:
    def __init__(self, lab, seed):
        self.lab, self.seed, self.over = lab, seed, threading.Event()
        self.topics, self.messages, self.most_writers = {}, [], 0
        self.chat = lab.sign_in_cockpit().chat("Begin").done()
        lab.cockpit("loop", "create", "watch", "--goal", "Watch", "--every", "1d", "--budget", "999", cwd=lab.repo())
        self.looped = lab.run_loop("watch")

    def repeat(self, step):
        choose = random.Random(f"{self.seed}{step.__name__}")
        for number in itertools.count():
            if self.over.wait(choose.uniform(0, 0.5)):
                return
            with contextlib.suppress(*CUT_SHORT):  # then it was not acknowledged
                step(number, choose)

    def set_topic(self, number, _):
        self.lab.cockpit("topic", "set", f"topic-{number}", "--title", "t", CLAUDE_CODE_SESSION_ID=f"s{number}")
        self.topics[f"s{number}"] = f"[topic-{number}] t"

    def send(self, number, choose):
        session = choose.choice([self.chat, self.looped])
        if len(session.recap()["messages"]) < MOST_WAITING:
            self.lab.page_command(do="hold", id=f"m{number}", session=session.id, text=f"Message {number}.", options={})
            self.messages.append(f"Message {number}.")

    def drive_loop(self, _, choose):
        self.lab.cockpit("loop", choose.choice(["run", "run", "takeover", "handback"]), "watch")

    def count_writers(self, *_):
        for session in (self.chat, self.looped):
            busy = [each for each in session.processes() if each.get("status") == "busy"]
            self.most_writers = max(self.most_writers, len(busy))

    def run(self, kills):
        choose, steps = random.Random(self.seed), (self.set_topic, self.send, self.drive_loop, self.count_writers)
        with ThreadPoolExecutor(len(steps)) as pool:
            workers = [pool.submit(self.repeat, step) for step in steps]
            try:
                for _ in range(kills):
                    server = self.lab.server()
                    time.sleep(choose.uniform(0.2, 2.5))
                    server.kill()
                    until(lambda server=server: self.lab.process("plugin_server.web") not in (None, server))
            finally:
                self.over.set()
        for worker in workers:
            worker.result()
        until(self._is_settled, 300)
        return self._check()

    def _store(self):
        return Board(Places(self.lab.home)).store

    def _is_settled(self):
        store = self._store()
        return store.loops.all()[0].custody in ("loop", "person") and not any(
            e.is_under_way for e in store.messages.all()
        )

    def _check(self):
        rows = (json.loads(line) for each in (self.chat, self.looped) for line in each.path.read_text().splitlines())
        said = (row["message"]["content"] for row in rows if row["type"] == "user")
        sent = Counter(found[0] for text in said if (found := re.match(r"Message \d+\.|↻ Run \d+", str(text))))
        store = self._store()
        assert {session: store.notes(session).name for session in self.topics} == self.topics
        assert not (lost := [text for text in self.messages if text not in sent]), f"Lost: {lost}"
        assert not (twice := [text for text, times in sent.items() if times > 1]), f"Sent twice: {twice}"
        assert (len(store.loops.all()), self.most_writers <= 1, store.problem) == (1, True, "")
        runs = sum(text.startswith("↻") for text in sent)
        return f"{len(self.topics)} topics and {len(self.messages)} messages, {runs} runs; none lost or repeated"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    print(f"{options.kills} kills, seed {options.seed}", flush=True)
    with Lab() as lab:
        print(Soak(lab.install().start().await_plugin(), options.seed).run(options.kills))


if __name__ == "__main__":
    main()
