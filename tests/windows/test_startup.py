"""An editor whose process lives while its bridge is not up."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from server.support import CUBE, call_once, wait_until
from ue_agent_mcp.editor.command_lines import CommandLine
from ue_agent_mcp.editor.startup import editor_processes, project_of
from windows.support import AWKWARD_NAME

needs_process_list = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no /proc to list processes from.")


@contextmanager
def starting_editor(project, then="input()"):
    """Python under the editor's name, with the editor's arguments."""
    arguments = ["-c", f"print(flush=True); {then}", str(project / "Game.uproject")]
    program, executable, environment = "UnrealEditor", sys.executable, None
    if sys.platform == "win32":
        program = executable = shutil.copy(Path(sys.base_prefix, "python.exe"), project.parent / "UnrealEditor.exe")
        environment = {**os.environ, "PATH": f"{sys.base_prefix};{os.environ['PATH']}"}
    environment = {**(environment or os.environ), "PYTHONHOME": sys.base_prefix}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([program, *arguments], executable=executable, env=environment, **pipes) as process:
        try:
            assert process.stdout.readline()
            yield process
        finally:
            process.kill()


@pytest.fixture
def project(tmp_path):
    (tmp_path / AWKWARD_NAME).mkdir()
    return tmp_path / AWKWARD_NAME


def state_of(project):
    return call_once(project, "get_editor_state")["data"]


@needs_process_list
def test_it_is_starting_until_its_process_ends(project, tmp_path):
    with starting_editor(project) as editor:
        state = state_of(project)
        assert (state["state"], state["ready"]) == ("starting", False)
        error = call_once(project, "spawn_actor", source=CUBE)["error"]
        assert (error["code"], error["state"], error["made_no_changes"]) == ("editor_busy", "starting", True)
        assert f"process {editor.pid}" in error["message"]
        assert state_of(tmp_path)["state"] == "offline"
    assert state_of(project)["state"] == "offline"


@needs_process_list
def test_it_is_starting_after_a_crash_too(mock_editor):
    mock_editor.kill()
    assert mock_editor.ok("get_editor_state")["state"] == "offline"
    with starting_editor(mock_editor.project):
        assert mock_editor.ok("get_editor_state")["state"] == "starting"


@needs_process_list
def test_an_editor_whose_bridge_has_stopped_is_not_starting(mock_editor):
    mock_editor.ok("ping")
    assert editor_processes(mock_editor.project.resolve()) == [mock_editor.pid]
    mock_editor.python("from ue_agent_bridge import lifecycle; lifecycle.stop()")
    assert mock_editor.ok("get_editor_state")["state"] == "offline"


@pytest.mark.windows
def test_a_native_prompt_during_start_up_is_named(project):
    prompt = "import ctypes; ctypes.windll.user32.MessageBoxW(None, 'Rebuild them?', 'Missing Game Modules', 4)"
    with starting_editor(project, then=prompt) as editor:
        wait_until(lambda: state_of(project)["state"] != "starting")
        state = state_of(project)
        assert (state["state"], state["dialog"]) == ("system_dialog", "Missing Game Modules")
        error = call_once(project, "ping")["error"]
        assert (error["code"], error["state"]) == ("editor_busy", "system_dialog")
        assert "Missing Game Modules" in error["message"]
        assert editor.poll() is None


@pytest.mark.parametrize(
    ("program", "arguments", "opens_it"),
    [
        ("UnrealEditor.exe", ["Game/Game.uproject"], True),
        ("UnrealEditor-Win64-DebugGame.exe", ["-skipcompile", "-Project=Game/Game.uproject"], True),
        ("UnrealEditor-Cmd", ["Game/Game.uproject", "-nullrhi", "-unattended"], True),
        ("python3.11", ["-m", "ue_agent_mcp.mock_editor", "--project", "Game"], True),
        ("python3", ["bin/ue-agent-mcp", "mock", "--project", "Game/Game.uproject"], True),
        ("UnrealEditor.exe", [], False),
        ("UnrealEditor-Cmd.exe", ["Game/Game.uproject", "-run=cook"], False),
        ("UnrealEditor.exe", ["Game/Game.uproject", "-game"], False),
        ("python3", ["bin/ue-agent-mcp", "serve", "--project", "Game/Game.uproject"], False),
        ("Scripts/python.exe", ["-m", "ue_agent_mcp.mock_editor", "--project", "Game"], False),
    ],
)
def test_which_command_lines_open_a_project(tmp_path, program, arguments, opens_it):
    expected = (tmp_path / "Game").resolve() if opens_it else None
    assert project_of(CommandLine(1, Path(program), arguments, tmp_path)) == expected
