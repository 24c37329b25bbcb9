"""Screenshots and thumbnails, as files for the server to show."""

import re
import struct
import time
import uuid
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

import unreal

from ..errors import Refusal
from . import packages

KEPT_FILES = 100
PATIENCE_SECONDS = 15.0
_PATIENCE_FRAMES = 30
_PNG_END = b"IEND\xaeB`\x82"
_PNG_OR_JPEG = re.compile(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff")
_THUMBNAIL_HEAD = struct.Struct("<iii")
_PACKAGE_HEADER_BYTES = 32 << 20


def new_file(state_folder: Path) -> Path:
    """A name that nothing has had, so that no old picture can pass for this one."""
    folder = state_folder / "captures"
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):
        for old in sorted(folder.iterdir(), key=lambda file: file.stat().st_mtime, reverse=True)[KEPT_FILES - 1 :]:
            old.unlink()
    return folder / f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:8]}.png"


def screenshot(file: Path, width: int, height: int) -> Generator[None, None, tuple[int, int]]:
    """Gives the size of the picture. The viewport draws it on a later frame, and another thread writes it."""
    # The engine would undo its own switch to game view only if the picture is ever drawn.
    unreal.AutomationLibrary.take_high_res_screenshot(width, height, file.as_posix(), force_game_view=False)
    deadline, frames = time.monotonic() + PATIENCE_SECONDS, 0
    while time.monotonic() < deadline or frames < _PATIENCE_FRAMES:
        yield
        frames += 1
        with suppress(OSError):
            if (data := file.read_bytes()).endswith(_PNG_END):
                return struct.unpack_from(">II", data, 16)
    raise Refusal(
        "requires_live_editor",
        "The editor drew no picture. It draws only while its level viewport is on screen.",
        "Ask the person to restore the editor's window if it is minimised, and to bring the level's tab to the front.",
        retryable=True,
    )


def thumbnail(package: str, scratch: Path) -> tuple[bytes, int, int] | None:
    """A PNG or JPEG with red and blue swapped, and its size. Writing a copy of a package renders a stale one."""
    packages.snapshot(package, scratch)
    with scratch.open("rb") as copy:
        return embedded_thumbnail(copy.read(_PACKAGE_HEADER_BYTES))


def embedded_thumbnail(data: bytes) -> tuple[bytes, int, int] | None:
    """Found by its own shape, since the package's header changes with each engine. A JPEG has a negative height."""
    for match in _PNG_OR_JPEG.finditer(data, _THUMBNAIL_HEAD.size):
        width, height, size = _THUMBNAIL_HEAD.unpack_from(data, match.start() - _THUMBNAIL_HEAD.size)
        if 0 < width <= 2048 and 0 < abs(height) <= 2048 and size > 0:
            picture = data[match.start() : match.start() + size]
            if picture.endswith(b"\xff\xd9" if height < 0 else _PNG_END):
                return picture, width, abs(height)
    return None
