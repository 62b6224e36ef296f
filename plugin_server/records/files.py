"""Read files that another process is writing, without reading anything twice."""

import os
import stat
import time
import zlib
from collections.abc import Callable
from typing import BinaryIO, TypeVar

import msgspec

MAX_LINE = 64 * 2**20
MAX_FILE = 2 * 2**30
MAX_DOCUMENT = 16 * 2**20
SEAM = 256  # bytes before the cursor that must be unchanged for growth to count as an append
UNDECODABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

T = TypeVar("T")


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
        return open(descriptor, "rb", buffering=2**18), found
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


def follow(path: str, cursor: Cursor, facts: T, add: Callable[[T, bytes, int], bool]) -> T:
    """Give each new line and its number to `add`, which says whether it could read it.

    Returns `facts`, or fresh ones if the file was replaced, cut or rewritten.
    """
    file, found = open_record(path, MAX_FILE)
    with file:
        if found.st_ino != cursor.inode or found.st_size <= cursor.size or _seam(file, cursor.offset) != cursor.seam:
            facts, cursor.offset, cursor.lines = type(facts)(), 0, 0
        offset, lines = file.seek(cursor.offset), cursor.lines
        while line := file.readline(MAX_LINE):
            if line[-1] == 10:
                lines += 1
                add(facts, line, lines)
            elif len(line) == MAX_LINE:
                raise Unreadable(f"line {lines + 1} is longer than {MAX_LINE // 2**20} MB")
            elif not add(facts, line, lines + 1):
                break  # still being written
            offset += len(line)
        cursor.offset, cursor.lines, cursor.seam = offset, lines, _seam(file, offset)
        cursor.stamp(found)
    return facts


def _seam(file: BinaryIO, offset: int) -> int:
    start = max(0, offset - SEAM)
    return zlib.crc32(os.pread(file.fileno(), offset - start, start))
