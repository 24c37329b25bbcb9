"""Append-only files of checksummed JSON lines: one segment for each run of the editor."""

import json
import os
import zlib
from pathlib import Path
from typing import Any, BinaryIO

from . import durable

Entry = dict[str, Any]


def _line(entry: Entry) -> bytes:
    body = json.dumps(entry, separators=(",", ":")).encode()
    return b"%08x %s\n" % (zlib.crc32(body), body)


def read_segment(path: Path) -> tuple[list[Entry], int]:
    """The segment's sound entries, and how many are torn or damaged."""
    lines = [line for line in path.read_bytes().splitlines() if line]
    entries = [json.loads(line[9:]) for line in lines if line[:8] == b"%08x" % zlib.crc32(line[9:])]
    return entries, len(lines) - len(entries)


class Logbook:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._file: BinaryIO | None = None
        self._unsynced = False

    def segments(self) -> list[Path]:
        """Oldest first."""
        return sorted(self.folder.glob("[0-9]" * 8 + ".log"))

    def begin_segment(self, entries: list[Entry]) -> None:
        self.close()
        existing = self.segments()
        path = self.folder / f"{int(existing[-1].stem) + 1 if existing else 1:08}.log"
        durable.write_bytes(path, b"".join(map(_line, entries)))
        self._file = path.open("ab", buffering=0)

    def append(self, entry: Entry) -> None:
        """Once this returns, the entry outlives the process. `sync` makes it outlive a power cut."""
        assert self._file is not None
        line = _line(entry)
        end = self._file.seek(0, os.SEEK_END)
        try:
            if self._file.write(line) != len(line):
                raise OSError("the journal's disk is full")
        except OSError:
            # A partial line would spoil the next one too.
            self._file.truncate(end)
            raise
        self._unsynced = True

    def sync(self) -> None:
        if self._file and self._unsynced:
            os.fsync(self._file.fileno())
            self._unsynced = False

    def close(self) -> None:
        if self._file:
            self.sync()
            self._file.close()
            self._file = None
