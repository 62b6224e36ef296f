"""Sessions' records by id. Those that nobody looks at are kept packed, at a third of the memory."""

from collections.abc import Iterator, MutableMapping

import msgspec

from plugin_server.records.facts import SessionRecords

_decode = msgspec.msgpack.Decoder(SessionRecords).decode
_encode = msgspec.msgpack.Encoder().encode


class PackedRecords(MutableMapping[str, SessionRecords]):
    def __init__(self, packed: dict[str, tuple[str, bytes]]) -> None:
        self.paths = {session: path for session, (path, _) in packed.items()}
        self._packed = {session: blob for session, (_, blob) in packed.items()}
        self.unpacked: dict[str, SessionRecords] = {}

    def __getitem__(self, session: str) -> SessionRecords:
        if session not in self.unpacked:
            self.unpacked[session] = _decode(self._packed.pop(session))
        return self.unpacked[session]

    def __setitem__(self, session: str, records: SessionRecords) -> None:
        self._packed.pop(session, None)
        self.paths[session], self.unpacked[session] = records.path, records

    def __delitem__(self, session: str) -> None:
        del self.paths[session]
        self._packed.pop(session, None)
        self.unpacked.pop(session, None)

    def __contains__(self, session: object) -> bool:
        return session in self.paths

    def __iter__(self) -> Iterator[str]:
        return iter(self.paths)

    def __len__(self) -> int:
        return len(self.paths)

    def blob(self, session: str) -> bytes:
        return self._packed.get(session) or _encode(self.unpacked[session])

    def pack(self, session: str) -> None:
        if session in self.unpacked:
            self._packed[session] = bytes(memoryview(_encode(self.unpacked.pop(session))))  # without its spare room
