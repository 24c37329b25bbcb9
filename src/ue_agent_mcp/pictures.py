"""The pictures that replies name: finished as files, and scaled into image blocks. Pillow loads only when one comes."""

import io
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from ue_agent_mcp.editor.discovery import state_folder
from ue_agent_mcp.envelope import Envelope

# Claude Desktop drops a result of over 1 MB, base64 included. Models scale a longer side down themselves.
MOST_BYTES = 600_000
LONGEST_SIDE = 1568
MOST_IN_A_REPLY = 10


def named_in(envelope: Envelope, project: Path | None) -> list[Path]:
    """Always in the project's own folder of captures, whatever path the reply gives."""
    names = (PureWindowsPath(file).name for file in _files(envelope["data"]))
    return [state_folder(project) / "captures" / name for name in names if project and name.endswith(".png")]


def _files(data: Any) -> Iterator[str]:
    """A command's own, a job's, or those of a batch's items."""
    match data:
        case {"image": {"file": str(file)}}:
            yield file
        case {"reply": {"data": inner}} | {"data": inner}:
            yield from _files(inner)
        case {"results": list(results)}:
            for result in results:
                yield from _files(result)


def develop(file: Path) -> None:
    """The engine keeps thumbnails with red and blue swapped, and the bridge leaves them so, beside `file`."""
    raw = file.with_suffix(".bgr")
    if raw.exists() and not file.exists():
        from PIL import Image

        with Image.open(raw) as picture:
            Image.merge("RGB", picture.convert("RGB").split()[::-1]).save(file)


def fitted(file: Path, most_bytes: int = MOST_BYTES) -> tuple[bytes, str]:
    """The picture and its media type. Raises `OSError`."""
    from PIL import Image

    with Image.open(file) as opened:
        picture = opened.convert("RGB")  # the alpha of a rendered frame is not its opacity
    side, kind = min(max(picture.size), LONGEST_SIDE), "png"
    while True:
        picture.thumbnail((side, side))
        picture.save(encoded := io.BytesIO(), kind, quality=85)
        if encoded.tell() <= most_bytes:
            return encoded.getvalue(), f"image/{kind}"
        side, kind = side if kind == "png" else side * 3 // 4, "jpeg"
