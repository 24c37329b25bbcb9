"""The editor's own log file. Many engine calls, such as a compile or a map check, report only there.

mark = logs.Mark()
editor.run_console("MAP CHECK")
problems = log_text.grouped(mark.entries("warning", category="MapCheck"))
"""

import os
import re
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path

import unreal

from .. import log_text
from ..errors import Refusal
from . import editor

_TAIL_BYTES = 1 << 16
_MOST_BYTES = 8 << 20


@cache
def own_file() -> Path | None:
    """Python is not told its name, and a game or a second editor may write beside it. So a line is left to find."""
    line = f"UE Agent: this is the log of editor {uuid.uuid4().hex}."
    unreal.log(line)
    unreal.log_flush()
    named = re.findall(r'-?abslog=(?:"([^"]+)"|(\S+))', unreal.SystemLibrary.get_command_line(), re.IGNORECASE)
    in_folder = editor.full_path(unreal.Paths.project_log_dir()).glob("*")
    for file in [*(Path(quoted or bare) for quoted, bare in named), *in_folder]:
        with suppress(OSError), file.open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - _TAIL_BYTES))
            if line.encode() in log.read():
                return file
    return None


class Mark:
    """The log's end at this moment."""

    def __init__(self) -> None:
        file = own_file()
        if file is None:
            raise Refusal(
                "unsupported",
                "This reads its result from the editor's log file, and the editor writes none.",
                "Ask the person to start the editor without -NoLog, and with LogPython on.",
            )
        unreal.log_flush()
        self._file, self._start = file, file.stat().st_size

    def entries(self, severity: str = "verbose", category: str | None = None) -> list[log_text.Entry]:
        """Those written since the mark, of that severity or worse. Of a flood, only the first 8 MB are read."""
        found = log_text.parse(self._since())
        return [entry for entry in found if entry.is_at_least(severity) and category in (None, entry.category)]

    def advance(self) -> list[log_text.Entry]:
        """Those written since the mark, which moves past them."""
        data = self._since()
        data = data[: data.rfind(b"\n") + 1]
        self._start += len(data)
        return log_text.parse(data)

    def _since(self) -> bytes:
        unreal.log_flush()
        with self._file.open("rb") as log:
            log.seek(self._start)
            return log.read(_MOST_BYTES)
