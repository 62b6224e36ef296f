"""Share reading among the cores. Imported only when there is much to read."""

import multiprocessing
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

T = TypeVar("T")
MOST_FORKS = 8


def in_forks(work: Callable[[T], T], items: list[T]) -> Iterator[T]:
    with ProcessPoolExecutor(min(os.cpu_count() or 1, MOST_FORKS), multiprocessing.get_context("fork")) as pool:
        yield from pool.map(work, items, chunksize=16)
