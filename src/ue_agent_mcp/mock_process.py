"""Runs the mock editor as a child process, and speaks its console."""

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Self

from ue_agent_mcp.editor.discovery import project_folder, read_bridge
from ue_agent_mcp.envelope import Json

_EXIT_SECONDS = 10


class MockEditorError(RuntimeError):
    """The mock editor did not start, has ended, or refused a console line."""


class MockProcess:
    """A mock editor on `project`, running inside a `with` block. Its standard error is this process's."""

    def __init__(
        self,
        project: Path,
        *,
        engine: str = "5.6",
        fps: float = 60,
        actors: int = 0,
        switches: Mapping[str, bool] | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.project = project
        self._command = [sys.executable, "-m", "ue_agent_mcp.mock_editor", "--project", str(project)]
        self._command += ["--engine", engine, "--fps", f"{fps:g}", "--actors", str(actors)]
        for name, value in (switches or {}).items():
            self._command += ["--switch", f"{name}={json.dumps(value)}"]
        self._environment = environment
        self._process: subprocess.Popen[bytes] | None = None
        self._console_lock = threading.Lock()
        self.pid: int | None = None
        """The running editor's own. On Windows the child may be only a virtual environment's launcher."""

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def start(self) -> None:
        """Opens the project as last saved, and returns once the bridge answers."""
        self._process = subprocess.Popen(
            self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=self._environment
        )
        try:
            if not (greeting := self._read(self._process)).get("ready"):
                raise MockEditorError(f"The mock editor did not start: {greeting}")
        except BaseException:
            self.kill()
            raise
        bridge = read_bridge(project_folder(self.project))
        self.pid = bridge.pid if bridge else None

    def stop(self) -> None:
        """Closes the editor as a person would, without saving. Does nothing if it is not running."""
        process, self._process = self._process, None
        if process is None:
            return
        assert process.stdin and process.stdout
        with suppress(OSError):
            process.stdin.close()
        try:
            process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._terminate(process)
            process.wait()
        process.stdout.close()
        self.pid = None

    def kill(self) -> None:
        """Crashes the editor."""
        if self._process:
            self._terminate(self._process)
        self.stop()

    def _terminate(self, process: subprocess.Popen[bytes]) -> None:
        if sys.platform == "win32" and self.pid and process.poll() is None:
            # A launcher ends after its editor, whereas the editor would outlive a killed launcher for a moment.
            with suppress(OSError):
                os.kill(self.pid, signal.SIGTERM)
                return
        process.kill()

    def restart(self) -> None:
        """Closes the editor if it is running, and opens the project again."""
        self.stop()
        self.start()

    def console(self, do: str, /, **fields: Any) -> Any:
        """Sends one console line, and returns its result."""
        with self._console_lock:
            process = self._process
            if process is None:
                raise MockEditorError("The mock editor is not running: call restart() first.")
            assert process.stdin
            with suppress(OSError):  # a dead editor is reported by the read
                process.stdin.write(json.dumps({"do": do, **fields}).encode() + b"\n")
                process.stdin.flush()
            answer = self._read(process)
        if not answer.get("ok"):
            raise MockEditorError(f"The mock editor refused {do}: {answer.get('traceback') or answer['error']}")
        return answer.get("result")

    def python(self, code: str) -> Any:
        """Runs code as the person, on the game thread, and returns its variable `result`."""
        return self.console("python", code=code)

    def block(self, state: str = "dialog", title: str | None = None) -> None:
        """Holds the main loop in `dialog`, `system_dialog`, `slow_task`, `halted_at_breakpoint` or `stalled`."""
        self.console("block", state=state, **({} if title is None else {"title": title}))

    def unblock(self, answer: str | None = None) -> None:
        """`answer` is a button of the open dialog, such as `yes`."""
        self.console("unblock", **({} if answer is None else {"answer": answer}))

    def menu(self, click: str | None = None) -> Json:
        """Clicks an entry of the Tools menu, if one is given. Tells its `entries`, and the open `dialog`."""
        menu: Json = self.console("menu", **({} if click is None else {"click": click}))
        return menu

    def set(self, **settings: Any) -> None:
        """Sets `fps`, `build_seconds` or `background`."""
        self.console("set", **settings)

    def fault(self, call: str, nth: int = 1, then: Literal["raise", "crash"] = "raise") -> None:
        """Makes the `nth` use from now of an engine call raise, or crash the editor."""
        self.console("fault", call=call, nth=nth, then=then)

    def source_control(self, **wanted: Any) -> Json:
        """Sets `enabled`, `available`, `held` or `outdated`, and tells which files the workspace has `opened`."""
        status: Json = self.console("source_control", **wanted)
        return status

    def dump(self) -> Json:
        """The engine's own account, not the bridge's: `state`, `dirty` and `undo`."""
        dump: Json = self.console("dump")
        return dump

    @staticmethod
    def _read(process: subprocess.Popen[bytes]) -> Json:
        assert process.stdout
        line = process.stdout.readline()
        if not line:
            raise MockEditorError(f"The mock editor exited with status {process.wait()}; see its standard error.")
        answer: Json = json.loads(line)
        return answer
