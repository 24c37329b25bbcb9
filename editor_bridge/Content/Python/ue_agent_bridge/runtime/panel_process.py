"""Starts `ue-agent-mcp panel`. The command comes from the user's folder: a downloaded project must not choose it."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Generator
from pathlib import Path

from ..storage.home import user_folder

FORMAT = 1
# A panel that is still running by then has started.
WATCH_SECONDS = 15.0
_MOST_ERROR_CHARACTERS = 600
# The editor's values are for the engine's own Python.
_NOT_INHERITED = ("PYTHONHOME", "PYTHONPATH")


def _program() -> tuple[list[str], dict[str, str]] | None:
    try:
        stored = json.loads((user_folder() / "program.json").read_bytes())
        command = [str(word) for word in stored["command"]]
        environment = {name: str(value) for name, value in stored["environment"].items()}
        usable = stored["format"] == FORMAT and Path(command[0]).is_absolute() and Path(command[0]).is_file()
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
    return (command, environment) if usable else None


def start(project: Path) -> Generator[None, None, str | None]:
    """Yields while it watches the process. Returns what went wrong, if anything did."""
    program = _program()
    if program is None:
        return "The editor does not know where ue-agent-mcp is. It learns that when an MCP client starts the server."
    command, own_environment = program
    inherited = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    with tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                [*command, "panel", "--project", str(project), "--exit-with-editor"],
                cwd=user_folder(),
                env=inherited | own_environment | {"PYTHONIOENCODING": "utf-8"},
                stdin=subprocess.DEVNULL,
                # It prints its address, which holds the panel's key.
                stdout=subprocess.DEVNULL,
                stderr=errors,
                creationflags=flags,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            return f"The panel did not start: {error}"
        # Until it is collected, a child that has ended looks alive.
        threading.Thread(target=process.wait, name="collect the panel", daemon=True).start()
        deadline = time.monotonic() + WATCH_SECONDS
        while process.returncode is None and time.monotonic() < deadline:
            yield
        if not process.returncode:
            return None
        errors.seek(0)
        return f"The panel did not start. {errors.read().decode(errors='replace').strip()[-_MOST_ERROR_CHARACTERS:]}"
