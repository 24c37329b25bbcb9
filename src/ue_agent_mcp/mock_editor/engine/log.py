"""The editor's log file."""

import contextlib
import io
import threading
import time
from collections.abc import Callable
from pathlib import Path


class Log:
    """Lines reach the file at a flush, as the engine's do: after a tick, a print or `log_flush`."""

    def __init__(self, file: Path, frame: Callable[[], int]) -> None:
        self.file = file
        self._frame = frame
        self._lock = threading.RLock()
        self._pending: list[str] = []
        file.parent.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(OSError):  # no earlier log, or another editor has it open
            stamp = time.strftime("%Y.%m.%d-%H.%M.%S", time.gmtime(file.stat().st_mtime))
            file.replace(file.with_name(f"{file.stem}-backup-{stamp}.log"))
        self._pending.append(f"\ufeffLog file open, {time.strftime('%m/%d/%y %H:%M:%S')}\n")

    def write(self, category: str, message: str, severity: str = "") -> None:
        now = time.time()
        stamp = f"[{time.strftime('%Y.%m.%d-%H.%M.%S', time.gmtime(now))}:{int(now % 1 * 1000):03}]"
        head = f"{stamp}[{self._frame() % 1000:3}]{category and category + ': '}{severity + ': ' if severity else ''}"
        with self._lock:
            self._pending.extend(f"{head}{line}\n" for line in message.splitlines() or [""])

    def warning(self, category: str, message: str) -> None:
        self.write(category, message, "Warning")

    def error(self, category: str, message: str) -> None:
        self.write(category, message, "Error")

    def flush(self) -> None:
        with self._lock:
            lines, self._pending = self._pending, []
            if lines:
                # A full disk or a deleted project does not stop the editor.
                with contextlib.suppress(OSError), self.file.open("a", encoding="utf-8", errors="replace") as file:
                    file.writelines(lines)


class LogStream(io.TextIOBase):
    """Stands in for stdout or stderr."""

    def __init__(self, log: Log, severity: str = "") -> None:
        self._log = log
        self._severity = severity
        self._unfinished = ""

    def write(self, text: str) -> int:
        lines, newline, self._unfinished = (self._unfinished + text).rpartition("\n")
        if newline:
            self._log.write("LogPython", lines, self._severity)
            self._log.flush()
        return len(text)
