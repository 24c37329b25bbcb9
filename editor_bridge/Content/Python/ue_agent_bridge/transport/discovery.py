"""The files that announce a running bridge, and the lock that allows one for each project."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from ..engine.editor import Project
from ..storage import durable
from ..storage.home import user_folder

FORMAT = 1


def lock_project(folder: Path) -> BinaryIO | None:
    """Held until the file is closed or the process dies. None if another editor holds it."""
    folder.mkdir(parents=True, exist_ok=True)
    file = (folder / "bridge.lock").open("ab")
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        file.close()
        return None
    return file


def _listing() -> Path:
    return user_folder() / "editors" / f"{os.getpid()}.json"


def announce(project: Project, port: int, token: str, instance: str, log_file: Path | None) -> None:
    common = {"format": FORMAT, "pid": os.getpid(), "project": str(project.file)}
    # Without this file, a server that is given the project still finds the editor.
    with suppress(OSError):
        durable.write_json(_listing(), common)
    private = {"port": port, "token": token, "instance": instance, "log": str(project.log_folder)}
    private["engine"] = project.engine_version
    private["log_file"] = log_file and str(log_file)
    path = project.state_folder / "bridge.json"
    try:
        durable.write_json(path, common | private)
    except PermissionError:
        # On Windows a file that is being read can be written, but not replaced or removed.
        path.write_bytes(json.dumps(common | private).encode())


def withdraw(project: Project) -> None:
    for path in (project.state_folder / "bridge.json", _listing()):
        with suppress(OSError):
            try:
                path.unlink()
            except PermissionError:
                path.write_bytes(b"")  # left as it is, it would tell of a crash
