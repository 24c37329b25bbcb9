"""The one error of set-up."""

import os
import shlex
import subprocess
from pathlib import Path


class Problem(Exception):
    """What is wrong, and the way out. Whatever raises it has changed nothing."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(f"{cause} {fix}")
        self.cause = cause
        self.fix = fix


def command_line(*words: str | Path) -> str:
    """A command to paste into this system's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return f"`{join([str(word) for word in words])}`"


def install_command(project: Path | None, *flags: str) -> str:
    return command_line("ue-agent-mcp", "install", "--project", project or "PROJECT", *flags)
