"""The mock editor as a process: start-up, the wait for the bridge, and the exit."""

import http.client
import json
import os
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from .console import Console
from .editor import Editor

_FRAMES_BEFORE_READY = 5
_BRIDGE_PATIENCE = 10.0  # seconds


def run_as_executable(project: Path, flags: Sequence[str]) -> int:
    """As `UnrealEditor Game.uproject -flag ...` runs: with no console, until it is told to quit."""
    try:
        engine = str(json.loads(project.read_bytes())["EngineAssociation"])
    except (OSError, ValueError, LookupError, TypeError) as error:
        print(f"The mock editor cannot read the engine's version from {project}: {error!r}", file=sys.stderr)
        return 2
    return run(project, engine, 60, 0, {}, command_line=" ".join(flags))


def run(
    project: Path, engine: str, fps: float, actors: int, switches: Mapping[str, bool], command_line: str | None = None
) -> int:
    """With an engine `command_line` there is no console."""
    # Private handles: Python's own streams go to the log, and a daemon thread must not hold their locks.
    with open(os.dup(1), "wb") as output:  # noqa: PTH123
        try:
            console = Console(output, fps)
            console.editor = editor = Editor(project, engine, actors, switches, command_line or "", host=console)
        except (ValueError, OSError) as error:
            print(f"The mock editor cannot start. {error}", file=sys.stderr)
            return 2
        try:
            with editor.logging_output():
                editor.start()
                ready = _wait_for_bridge(editor)
                if ready:
                    console.send({"ready": True})
                    watch = _read_console if command_line is None else _quit_with_the_project
                    threading.Thread(target=watch, args=(console,), name="console", daemon=True).start()
                    console.run()
        except KeyboardInterrupt:
            return 130
        finally:
            editor.shutdown()
    if not ready:
        reason = editor.errors[-1] if editor.errors else "Another editor may have this project open."
        print(f"The bridge did not start: see {editor.project.log_file}\n{reason}", file=sys.stderr)
    return 0 if ready else 1


def _read_console(console: Console) -> None:
    console.read(open(os.dup(0), "rb"))  # noqa: PTH123, SIM115 - read until the process ends


def _quit_with_the_project(console: Console) -> None:
    """A mock has no window to close, so one that is launched on a temporary project would otherwise run for ever."""
    while console.editor.project.file.exists():
        time.sleep(0.2)
    console.editor.engine.quitting = True


def _wait_for_bridge(editor: Editor) -> bool:
    deadline = time.monotonic() + _BRIDGE_PATIENCE
    while not _bridge_answers(editor.project.folder / "Saved" / "UEAgent" / "bridge.json"):
        if editor.errors or time.monotonic() > deadline:
            return False
        editor.tick()
        time.sleep(0.01)
    for _ in range(_FRAMES_BEFORE_READY):
        editor.tick()
    return True


def _bridge_answers(discovery: Path) -> bool:
    try:
        found = json.loads(discovery.read_bytes())
        if found["pid"] != os.getpid():
            return False
        connection = http.client.HTTPConnection("127.0.0.1", found["port"], timeout=2)
        try:
            connection.request("GET", "/v1/hello", headers={"Authorization": f"Bearer {found['token']}"})
            response = connection.getresponse()
            response.read()
            return response.status == 200
        finally:
            connection.close()
    except (OSError, ValueError, KeyError, http.client.HTTPException):
        return False
