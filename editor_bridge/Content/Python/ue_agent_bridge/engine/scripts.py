"""Running an agent's Python as it was written."""

import gc
import io
import linecache
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from types import CodeType

import unreal

from .. import log_text
from ..errors import Refusal

FILE_NAME = "<agent script>"
_MOST_OUTPUT = 20_000


@dataclass(frozen=True)
class Outcome:
    output: str
    problem: str = ""
    """The exception, in a line."""
    line: int | None = None
    traceback: str = ""


class _Output(io.TextIOBase):
    """Keeps the start and the end, since a loop may print without bound."""

    def __init__(self) -> None:
        self._start = self._end = ""
        self._length = 0
        self.has_ended = False

    def write(self, text: str) -> int:
        # A logging handler that the script set up keeps this stream, and serves the person afterwards.
        if self.has_ended and sys.stdout is not self:
            return sys.stdout.write(text)
        room = _MOST_OUTPUT // 2 - len(self._start)
        self._start += text[:room]
        self._end = (self._end + text[room:])[-_MOST_OUTPUT // 2 :]
        self._length += len(text)
        return len(text)

    def text(self) -> str:
        cut = self._length - len(self._start) - len(self._end)
        return self._start + (f"\n[{cut} characters left out]\n" if cut else "") + self._end


def compiled(code: str) -> CodeType:
    try:
        return compile(code, FILE_NAME, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = getattr(error, "lineno", None)
        raise Refusal("validation", f"The script is not valid Python: {error}", "Correct it.", line=line) from None


def run(code: str) -> Outcome:
    """Only text comes out of it: a variable or a traceback that lived on would keep engine objects alive."""
    output, keyboard = _Output(), sys.stdin
    linecache.cache[FILE_NAME] = (len(code), None, code.splitlines(keepends=True), FILE_NAME)
    try:
        sys.stdin = io.StringIO()  # input() would hold the editor for ever
        with redirect_stdout(output), redirect_stderr(output):
            exec(compiled(code), {"__name__": "__main__", "unreal": unreal})
        outcome = Outcome(output.text())
    except BaseException as error:
        outcome = Outcome(output.text()) if _is_clean_exit(error) else _failure(output.text(), error)
    finally:
        sys.stdin, output.has_ended = keyboard, True
    gc.collect()
    return outcome


def with_log(printed: str, entries: Sequence[log_text.Entry]) -> str:
    """Adds the script's own `unreal.log` lines, and the engine's complaints, since many calls fail only there."""
    output = _Output()
    for entry in entries:
        if entry.category == "LogPython":
            output.write(entry._replace(category="").as_line() + "\n")
        elif entry.is_at_least("warning"):
            output.write(log_text.shown(entry.as_line()) + "\n")
    logged = output.text()
    gap = "\n" if logged and printed and not printed.endswith("\n") else ""
    return printed + gap + logged


def _is_clean_exit(error: BaseException) -> bool:
    return isinstance(error, SystemExit) and error.code in (None, 0)


def _failure(output: str, error: BaseException) -> Outcome:
    told = traceback.TracebackException.from_exception(error)
    del told.stack[0]
    line = next((frame.lineno for frame in reversed(told.stack) if frame.filename == FILE_NAME), None)
    return Outcome(output, f"{type(error).__name__}: {told}"[:1000], line, "".join(told.format())[-4000:])
