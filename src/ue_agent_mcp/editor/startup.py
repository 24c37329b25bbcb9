"""Finds a project's editor by its command line, for the minutes of start-up before its bridge runs."""

import re
from itertools import pairwise
from pathlib import Path

from ue_agent_mcp.editor.command_lines import CommandLine, command_lines
from ue_agent_mcp.editor.discovery import project_folder
from ue_agent_mcp.editor.process import is_running

# Also UnrealEditor-Cmd.exe and UnrealEditor-Win64-DebugGame.exe.
_EDITOR = re.compile(r"UnrealEditor(-[\w-]+)?(\.exe)?", re.IGNORECASE)
_PYTHON = re.compile(r"python[\d.]*w?(\.exe)?", re.IGNORECASE)
# The same program also runs commandlets, such as a cook, and the game itself. None of those has a bridge.
_NOT_AN_EDITOR = re.compile(r"-(run=.*|game|server)", re.IGNORECASE)
_PROJECT_FILE = re.compile(r'(?:-project=)?"?(.+\.uproject)"?', re.IGNORECASE)


def editor_processes(folder: Path) -> list[int]:
    """The process ids of the editors, real or mock, that were started on the project."""
    candidates = command_lines(lambda name: _EDITOR.fullmatch(name) or _PYTHON.fullmatch(name))
    return [line.pid for line in candidates if project_of(line) == folder and is_running(line.pid)]


def project_of(line: CommandLine) -> Path | None:
    """The folder of the project that a command line opens in an editor, if it does."""
    if any(map(_NOT_AN_EDITOR.fullmatch, line.arguments)):
        return None
    files = [match[1] for match in map(_PROJECT_FILE.fullmatch, line.arguments) if match]
    if _EDITOR.fullmatch(line.program.name):
        named = files
    elif _is_mock(line):
        named = [value for option, value in pairwise(line.arguments) if option == "--project"] or files
    else:
        return None
    try:
        return project_folder(line.working_folder / named[0]) if named else None
    except (OSError, RuntimeError):  # a path that cannot be resolved is no project of ours
        return None


def _is_mock(line: CommandLine) -> bool:
    # On Windows a virtual environment's python.exe only launches the real one, and outlives it for a moment.
    if line.program.parent.name == "Scripts":
        return False
    return "ue_agent_mcp.mock_editor" in line.arguments or any(
        Path(program).stem in ("ue-agent-mcp", "ue_agent_mcp") and subcommand == "mock"
        for program, subcommand in pairwise(line.arguments)
    )
