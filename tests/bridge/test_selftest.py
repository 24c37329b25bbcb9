import ctypes
import subprocess
import sys
from pathlib import PureWindowsPath

import pytest

from in_process import InProcess
from safety_support import bridge_module, cli, person_sets_lamp
from ue_agent_mcp.catalog import built_in_catalog
from ue_agent_mcp.cli.selftest import without_paths


def is_staged(command, engine="5.6"):
    """Python cannot make a Niagara system that has parameters."""
    is_too_new = any(need.startswith("engine_") and need > f"engine_{engine}" for need in command.needs)
    return command.reversible and "plugin_Niagara" not in command.needs and not is_too_new


def files_in(folder):
    return {file: file.is_file() and file.read_bytes() for file in folder.rglob("*")}


@pytest.mark.parametrize(
    ("mock_editor", "engine"), [({"engine": engine}, engine) for engine in ("5.6", "5.8")], indirect=["mock_editor"]
)
def test_it_passes_on_the_mock_and_leaves_no_trace(mock_editor, engine):
    before, content = mock_editor.dump(), files_in(mock_editor.project / "Content")

    result = cli("selftest", "--project", mock_editor.project)

    assert result.returncode == 0, result.stdout + result.stderr
    assert (mock_editor.dump(), files_in(mock_editor.project / "Content")) == (before, content)
    assert mock_editor.ok("get_undo_history")["steps"] == mock_editor.ok("list_trash")["items"] == []
    assert mock_editor.ok("list_checkpoints")["checkpoints"] == []
    report = (mock_editor.project / "Saved/UEAgent/selftest-report.txt").read_text("utf-8")
    assert all(f"pass  {command.name} " in report for command in built_in_catalog() if is_staged(command, engine))


def test_it_refuses_while_there_is_unsaved_work(mock_editor):
    person_sets_lamp(mock_editor, "intensity", 7)
    before = mock_editor.dump()
    result = cli("selftest", "--project", mock_editor.project)
    assert (result.returncode, mock_editor.dump()) == (1, before)
    assert "unsaved work in /Game/Maps/Demo" in result.stderr


def test_no_agent_can_run_it(mock_editor):
    assert mock_editor.refused("selftest")["code"] == "unknown_command"
    assert mock_editor.refused("start_job", command="selftest")["code"] == "unknown_command"


def test_a_failed_probe_switches_off_what_depends_on_it_until_it_passes(mock_editor):
    mock_editor.fault("TypedElementCommonActions.copy_selected_elements_to_string", nth=2)
    result = cli("selftest", "--project", mock_editor.project)
    assert result.returncode == 1
    assert "FAIL  actor_paste" in result.stdout
    assert "Switched off: delete_actors" in result.stdout
    mock_editor.restart()
    assert mock_editor.refused("delete_actors", actors=["Crate"])["code"] == "unsupported"
    assert mock_editor.ok("safety_check", operation="delete_actors")["verdict"] == "unsafe"

    assert cli("selftest", "--project", mock_editor.project).returncode == 0
    assert mock_editor.ok("delete_actors", actors=["Crate"])["step"]


def test_the_report_names_no_personal_folder():
    project = PureWindowsPath(r"C:\Users\Some One\Secret Game")
    text = r"Cannot open c:/users/some one/Secret Game/Content/A.uasset or 'C:\\Users\\Some One\\Secret Game\\Saved'"
    assert without_paths(text, project) == r"Cannot open <project>/Content/A.uasset or '<project>\\Saved'"


@pytest.mark.skipif(sys.platform != "linux", reason="The stand-in for the Core library is built for Linux.")
def test_the_core_librarys_flags_are_used_only_if_its_frame_counter_is_right(tmp_path, require_program):
    name, source = "libUnrealEditor-Core.so", tmp_path / "core.c"
    source.write_text("unsigned long long GFrameCounter = 777777; _Bool GIsSlowTask, GIntraFrameDebuggingGameThread;")
    subprocess.run(
        [require_program("cc"), "-shared", "-fPIC", f"-Wl,-soname,{name}", "-o", tmp_path / name, source], check=True
    )
    core = ctypes.CDLL(str(tmp_path / name))
    ctypes.c_bool.in_dll(core, "GIsSlowTask").value = True
    with InProcess(tmp_path / "Game"):
        flags, heartbeat = (
            bridge_module("engine.core_globals").CoreGlobals,
            bridge_module("runtime.heartbeat").Heartbeat,
        )
        unchecked, checked = heartbeat(flags(1)), heartbeat(flags(777777))
        # The first tick of a progress bar looks like a real frame to all but the flag.
        assert [unchecked.beat(frame) for frame in (1, 2, 3)] == [False, True, True]
        assert [checked.beat(frame) for frame in (1, 2, 3)] == [False, False, False]
        assert (unchecked.state(False), checked.state(False)) == ("idle", "slow_task")
        ctypes.c_bool.in_dll(core, "GIntraFrameDebuggingGameThread").value = True
        assert checked.state(False) == "halted_at_breakpoint"
