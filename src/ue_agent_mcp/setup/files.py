"""Careful reads and writes of the user's files, and their backups."""

import glob
import os
import re
import shutil
import stat
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ue_agent_mcp.setup.problem import Problem


def read_file(path: Path) -> bytes | None:
    """None if there is no such file."""
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Problem(
            f"{path} cannot be read: {error.strerror}.", "Check that it is a file, yours, and not held by a program."
        ) from None


def require_writable(path: Path) -> None:
    """Goes by the mode bits, even for root: that is how source control marks a file as not checked out."""
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir():
        raise Problem(f"{path} cannot be written: {folder} is not a folder.", "Move that file away.")
    # Windows ignores the flag on a folder.
    for place in (path,) if os.name == "nt" else (path, folder):
        if place.exists() and not place.stat().st_mode & stat.S_IWUSR:
            cause = f"{path} is read-only." if place == path else f"{path} is in a read-only folder."
            raise Problem(cause, "Check it out of source control or make it writable, and run this again.")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Problem(
            f"{path} cannot be written: {error.strerror or error}.",
            "Close any program that holds it, check its permissions, and run this again.",
        ) from None


def replace_file(path: Path, content: bytes | None, *, back_up: bool = False) -> Path | None:
    """Writes all of `content` or nothing; None deletes the file. Returns the backup, if one was asked for and due."""
    require_writable(path)
    with writing(path), ExitStack() as on_failure:
        backup = _back_up(path, on_failure) if back_up and path.exists() else None
        if content is None:
            path.unlink()
        else:
            _write(path.resolve(), content, permissions_of=path)  # through a link, which stays one
        on_failure.pop_all()
    return backup


def backups_of(path: Path) -> list[Path]:
    """Newest first."""
    found = path.parent.glob(f"{glob.escape(path.name)}.ue-agent-*.bak")
    return sorted(filter(_number, found), key=_number, reverse=True)


def remove_empty_folders(folder: Path, *, below: Path) -> None:
    """Removes `folder` and its parents for as long as they are empty."""
    with suppress(OSError):
        while below in folder.parents:
            folder.rmdir()
            folder = folder.parent


def _back_up(path: Path, on_failure: ExitStack) -> Path:
    content, earlier = path.read_bytes(), backups_of(path)
    if earlier and earlier[0].read_bytes() == content:
        return earlier[0]
    backup = path.with_name(f"{path.name}.ue-agent-{_number(earlier[0]) + 1 if earlier else 1}.bak")
    _write(backup, content, permissions_of=path)
    on_failure.callback(backup.unlink)
    return backup


def _write(path: Path, content: bytes, *, permissions_of: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex[:8]}.partial")
    try:
        with partial.open("xb") as file:
            if permissions_of.exists():  # before any content: a config can hold other servers' secrets
                shutil.copymode(permissions_of, partial)
            file.write(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _number(backup: Path) -> int:
    match = re.search(r"-(\d+)\.bak$", backup.name)
    return int(match[1]) if match else 0
