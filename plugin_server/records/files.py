"""Read files that another process is writing, without reading anything twice."""

import io
import itertools
import os
import stat
import time
import zlib
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, TypeVar

import msgspec

MAX_LINE = 64 * 2**20
MAX_FILE = 2 * 2**30
MAX_DOCUMENT = 16 * 2**20
BLOCK, LEAP, GLANCE = 2**17, 2**23, 2**15
SEAM = 256  # bytes before the cursor that must be unchanged for growth to count as an append
UNDECODABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

T = TypeVar("T")
Lines = Iterator[tuple[bytes, int]]


class Unreadable(OSError):
    """A file that the system would hand over, but that is not a record."""


class Cursor(msgspec.Struct, array_like=True, gc=False):
    """How far a file has been read, and what it looked like then."""

    inode: int = 0
    size: int = -1
    changed_ns: int = 0
    modified: float = 0
    offset: int = 0
    lines: int = 0
    seam: int = 0

    def is_current(self, now: os.stat_result) -> bool:
        return self.size == now.st_size and self.changed_ns == now.st_ctime_ns and self.inode == now.st_ino

    def stamp(self, now: os.stat_result) -> None:
        self.inode, self.size, self.changed_ns, self.modified = now.st_ino, now.st_size, now.st_ctime_ns, now.st_mtime


def open_record(path: str, limit: int) -> tuple[BinaryIO, os.stat_result]:
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)  # a pipe would otherwise block for ever
    found = os.fstat(descriptor)
    if stat.S_ISREG(found.st_mode) and found.st_size <= limit:
        return open(descriptor, "rb", buffering=2**13), found
    os.close(descriptor)
    raise Unreadable(f"larger than {limit // 2**20} MB" if stat.S_ISREG(found.st_mode) else "not a regular file")


def read_document(path: str, shape: type[T], retries: int = 4) -> T:
    """Decode a small JSON file. These are rewritten in place, so a fresh one that fails gets another look."""
    file, found = open_record(path, MAX_DOCUMENT)
    with file:
        content = file.read(MAX_DOCUMENT)
    try:
        return msgspec.json.decode(content, type=shape)
    except UNDECODABLE as error:
        if not retries or abs(time.time() - found.st_mtime) > 1:
            raise Unreadable(f"not valid: {error}") from error
    time.sleep(0.005)
    return read_document(path, shape, retries - 1)


class _WholeLines(io.RawIOBase):
    """A file up to its last newline, or to a line that is too long, so that C can split it with no check per line."""

    def __init__(self, descriptor: int, offset: int) -> None:
        self._descriptor, self.offset = descriptor, offset
        self._sound_to = offset  # a newline is known just before here
        self.unended = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self.offset == self._sound_to:
            self._look_ahead()
        size = os.preadv(self._descriptor, [memoryview(buffer)[: self._sound_to - self.offset]], self.offset)
        self.offset += size
        return size

    def _look_ahead(self) -> None:
        # Mostly the far end of a leap has a newline, and what lies between need not be looked at.
        size = os.fstat(self._descriptor).st_size
        reach = min(self.offset + LEAP, size)
        start = max(self.offset, reach - GLANCE)
        seen = os.pread(self._descriptor, max(0, reach - start), start)
        if b"\n" not in seen:
            start, seen = (
                self.offset,
                os.pread(self._descriptor, min(MAX_LINE, size - self.offset), self.offset) if seen else b"",
            )
        if end := seen.rfind(b"\n") + 1:
            self._sound_to = start + end
        else:
            self.unended = seen


def follow(path: str, cursor: Cursor, facts: T, add: Callable[[T, Lines], bool]) -> T:
    """Give the new lines, numbered, to `add`. It says whether it could read the last.

    Returns `facts`, or fresh ones if the file was replaced, cut or rewritten.
    """
    file, found = open_record(path, MAX_FILE)
    with file:
        if found.st_ino != cursor.inode or found.st_size <= cursor.size or _seam(file, cursor.offset) != cursor.seam:
            facts, cursor.offset, cursor.lines = type(facts)(), 0, 0
        source, numbers = _WholeLines(file.fileno(), cursor.offset), itertools.count(cursor.lines + 1)
        add(facts, zip(io.BufferedReader(source, BLOCK), numbers, strict=False))
        count, unended = next(numbers) - 1, source.unended
        if len(unended) >= MAX_LINE:
            raise Unreadable(f"line {count + 1} is longer than {MAX_LINE // 2**20} MB")
        is_finished = bool(unended) and add(facts, iter([(unended, count + 1)]))
        offset = source.offset + len(unended) * is_finished
        cursor.offset, cursor.lines, cursor.seam = offset, count, _seam(file, offset)
        cursor.stamp(found)
    return facts


def _seam(file: BinaryIO, offset: int) -> int:
    start = max(0, offset - SEAM)
    return zlib.crc32(os.pread(file.fileno(), offset - start, start))
