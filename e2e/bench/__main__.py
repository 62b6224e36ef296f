import argparse
import compileall
import os

from e2e.bench import board, corpus, features, indexers
from e2e.rig.lab import CHECKOUT, Lab

PARTS = ("indexers", "board", "features")


def show(measures):
    for name, figure in measures:
        print(f"{name:<46}{figure}", flush=True)


def main():
    parser = argparse.ArgumentParser(description="Time Cockpit and its peers.")
    about = "a HOME whose transcripts are used, or how many sessions to make from the test recordings"
    parser.add_argument("corpus", nargs="*", default=["600", "6000"], help=about)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--idle", type=int, default=60, help="seconds over which idle CPU is measured")
    options = parser.parse_args()
    parts = options.only or PARTS
    compileall.compile_dir(CHECKOUT / "plugin_server", quiet=1)  # as pip does on installing
    for source in options.corpus if {"indexers", "board"} & set(parts) else ():
        with Lab() as lab:
            print(f"\n{corpus.fill(lab, source)}, {os.cpu_count()} cores", flush=True)
            if "indexers" in parts:
                indexers.install_peers()
                show(indexers.measure(lab, with_agentsview=source == options.corpus[0]))
            if "board" in parts:
                show(board.measure(lab, options.idle))
    for scale in (1, 10) if "features" in parts else ():
        with Lab() as lab:
            print(flush=True)
            show(features.measure(lab, scale))


main()
