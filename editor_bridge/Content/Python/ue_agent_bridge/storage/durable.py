"""Writing files so that a crash leaves the old content or the new, never a mixture."""

import json
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import Refusal

# Room for the journal entry that follows an edit.
RESERVE_BYTES = 16 * 2**20
# Windows will not replace a file that is open, and a virus scanner looks into each new one.
_HELD_FILE_PAUSES = (0.01, 0.05, 0.2)


def write_bytes(path: Path, content: bytes) -> None:
    """Replaces `path` with a file that only the user can read."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = partial_of(path)
    with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    _replace(partial, path)


def write_json(path: Path, value: Any) -> None:
    write_bytes(path, json.dumps(value).encode())


def copy_file(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    partial = partial_of(destination)
    try:
        shutil.copyfile(source, partial)
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        _replace(partial, destination)
    finally:
        partial.unlink(missing_ok=True)


def _replace(partial: Path, destination: Path) -> None:
    for pause in _HELD_FILE_PAUSES:
        with suppress(PermissionError):
            partial.replace(destination)
            return
        time.sleep(pause)
    partial.replace(destination)


def partial_of(path: Path) -> Path:
    return path.with_name(path.name + ".partial")


def require_room(folder: Path, needed: int = 0) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed + RESERVE_BYTES:
        raise Refusal(
            "limit_exceeded",
            f"The disk has {free // 2**20} MB free, too little to record this edit so that it can be taken back.",
            f"Free at least {(needed + RESERVE_BYTES) // 2**20 + 1} MB on the project's drive, then try again.",
            retryable=True,
        )
