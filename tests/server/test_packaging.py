"""package_game, with a script in the place of the Unreal Automation Tool."""

import json
import os
import shlex
import sys

import pytest

from bridge.support import Person, wait_until
from ue_agent_mcp.launching import packaging, uat_output
from ue_agent_mcp.launching.plan import EXECUTABLE

# It cooks until the test writes its last words into `ending`.
STAND_IN = """
import json, pathlib, sys, time
pathlib.Path("arguments").write_text(json.dumps(sys.argv[1:]))
print("********** COOK COMMAND STARTED **********")
print("LogCook: Display: Cooked packages 3 Packages Remain 7 Total 10", flush=True)
while not pathlib.Path("ending").exists():
    time.sleep(0.02)
ending = pathlib.Path("ending").read_text()
if "ARCHIVE" in ending:
    (output,) = (pathlib.Path(word.partition("=")[2]) for word in sys.argv if word.startswith("-archivedirectory="))
    output.mkdir(parents=True, exist_ok=True)
    (output / "Game.exe").touch()
print(ending)
"""
SUCCESS = "AutomationTool exiting with ExitCode=0 (Success)"
FAILURE = r"""
********** BUILD COMMAND STARTED **********
[2/9] Compile [x64] ErrorHandling.cpp
C:\My Game\Source\Door.cpp(12,3): error C2065: 'Key': undeclared identifier
C:\My Game\Source\Door.cpp(14): warning C4996: error handling is deprecated
/src/Key.cpp:7:1: fatal error: 'Lock.h' file not found
Door.cpp.obj : error LNK2019: unresolved external symbol
********** COOK COMMAND STARTED **********
  LogBlueprint: Error: [AssetLog] /Game/Doors/BP_Door.BP_Door: Pin Target is not connected.
  LogTemp: Display: Error: this is only a message
  LogInit: Display: LogBlueprint: Error: [AssetLog] /Game/Doors/BP_Door.BP_Door: Pin Target is not connected.
  LogInit: Display: Failure - 1 error(s), 0 warning(s)
ERROR: Cook failed.
AutomationTool exiting with ExitCode=25 (Error_UnknownCookFailure)
"""


def end_with(editor, text):
    (editor.project / "words").write_text(text)
    (editor.project / "words").replace(editor.project / "ending")


@pytest.fixture
def editor(start_mock_editor, tmp_path):
    editor, engine = start_mock_editor("Spiel für zwei"), tmp_path / "Unreal Engine"
    for file in (engine / EXECUTABLE, script := engine / packaging.RUN_UAT):
        file.parent.mkdir(parents=True)
        file.touch(0o755)
    (editor.project / "uat.py").write_text(STAND_IN)
    if os.name == "nt":
        script.write_text(f'@"{sys.executable}" uat.py %*\n')
    else:
        script.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} uat.py "$@"\n')
    (editor.project / "Config" / "UEAgent.toml").write_text(f"engine = '{engine}'", "utf-8")
    yield editor
    end_with(editor, "")


def collect(editor, job_id):
    return wait_until(lambda: editor.ok("get_job", job_id=job_id, wait_seconds=10)["reply"])


def test_packaging_shows_progress_leaves_the_editor_free_and_outlasts_it(editor):
    Person(editor).dim("Lamp", 1)
    params = {"configuration": "shipping", "levels": ["/Game/Maps/Demo.Demo", "/Game/Maps/Other"]}
    job = editor.ok("start_job", command="package_game", params=params)["job_id"]
    cooking = {"message": "cook", "done": 3, "total": 10}
    wait_until(lambda: editor.ok("get_job", job_id=job)["progress"] == cooking)
    arguments = json.loads((editor.project / "arguments").read_text())
    assert {"-clientconfig=Shipping", "-map=/Game/Maps/Demo+/Game/Maps/Other", "-cook"} <= {*arguments}
    assert f"-project={next(editor.project.glob('*.uproject'))}" in arguments
    assert job in editor.refused("package_game")["hint"]
    editor.ok("set_transform", actors=["Crate"], location={"z": 1})
    editor.stop()
    end_with(editor, f"********** ARCHIVE COMMAND STARTED **********\n{SUCCESS}")
    reply = collect(editor, job)
    assert "Game.exe" in os.listdir(reply["data"]["output"])  # noqa: PTH208
    assert "/Game/Maps/Demo" in reply["warnings"][0]


def test_only_a_game_on_disk_is_a_success(editor):
    for ending, message in [(FAILURE, "UnknownCookFailure"), (SUCCESS, "left no game"), ("", "cut short")]:
        end_with(editor, ending)
        error = collect(editor, editor.ok("start_job", command="package_game")["job_id"])["error"]
        assert message in error["message"]
        assert error["error_count"] == len(error["errors"]) == (5 if ending == FAILURE else 0)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_errors_are_found_once_each_with_their_place(tmp_path, newline):
    (tmp_path / "log").write_text(FAILURE, newline=newline)
    report = uat_output.read(tmp_path / "log")
    assert [(e["stage"], e.get("file") or e.get("asset"), e.get("line")) for e in report.errors.values()] == [
        ("build", r"C:\My Game\Source\Door.cpp", 12),
        ("build", "/src/Key.cpp", 7),
        ("build", None, None),
        ("cook", "/Game/Doors/BP_Door", None),
        ("cook", None, None),
    ]
    assert report.exit_code == 25


def test_nothing_starts_in_a_dry_run_or_past_a_guard(editor):
    assert "BuildCookRun" in editor.ok("package_game", dry_run=True)["command_line"]
    assert editor.ok("safety_check", operation="package_game")["verdict"] == "safe"
    assert editor.refused("package_game", expected_revision=99)["code"] == "revision_conflict"
    assert editor.refused("package_game", levels=["/Game/Maps/Demo & calc"])["code"] == "not_found"
    assert editor.refused("batch", commands=[{"command": "package_game"}])["code"] == "invalid_arguments"
    for route in ({}, {"command": "package_game"}):
        name = "start_job" if route else "package_game"
        assert editor.agent("reader", read_only=True).refused(name, **route)["code"] == "read_only"
        for switches in ({"paused": True, "revoked": []}, {"paused": False, "revoked": ["builder"]}):
            (editor.project / "Saved/UEAgent/controls.json").write_text(json.dumps({"format": 1, **switches}))
            assert editor.agent("builder").refused(name, **route)["code"] == "forbidden"
    assert not (editor.project / "Saved/UEAgent/packaging.log").exists()


def test_the_mock_has_nothing_to_package_with(mock_editor):
    assert mock_editor.refused("package_game")["code"] == "unsupported"
    assert mock_editor.ok("safety_check", operation="package_game")["verdict"] == "unsafe"
