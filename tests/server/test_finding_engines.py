"""Which executable a launch would run, by dry runs on imitations of real projects and installs."""

import json
import os
import uuid

import pytest

from server.support import call_once
from ue_agent_mcp.launching import installs
from ue_agent_mcp.launching.plan import EXECUTABLE

GUID = "4F1C9A07-52B3-4E8D-A1C6-90D27E5B3F48"


@pytest.fixture(autouse=True)
def epic(tmp_path, monkeypatch):
    """Epic's settings folder, with nothing registered."""
    for variable in ("HOME", "PROGRAMDATA"):
        monkeypatch.setenv(variable, str(tmp_path / "settings"))
    for key in ("SOURCE_BUILDS_KEY", "LAUNCHER_KEY"):
        monkeypatch.setattr(installs, key, rf"SOFTWARE\ue-agent-test-{uuid.uuid4().hex}")
    return installs.epic_settings_folder()


@pytest.fixture
def register_source_build(epic):
    if os.name != "nt":
        # The engine writes UTF-16 once a path has a letter outside ASCII.
        text = "[Other]\r\n{0}=/nowhere\r\n[Installations]\r\n;{0}=/old\r\n{0}={1}\r\n"
        yield lambda name, root: write(epic / "UnrealEngine" / "Install.ini", text.format(name, root), "utf-16")
        return
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, installs.SOURCE_BUILDS_KEY) as builds:
        yield lambda name, root: winreg.SetValueEx(builds, name, 0, winreg.REG_SZ, root.as_posix())
    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, installs.SOURCE_BUILDS_KEY)


def write(file, text, encoding="utf-8"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode(encoding))


def make_engine(root, minor=6):
    write(root / EXECUTABLE, "")
    write(root / "Engine" / "Build" / "Build.version", json.dumps({"MajorVersion": 5, "MinorVersion": minor}))
    return root


def register_with_launcher(epic, **roots):
    entries = [{"InstallLocation": str(root), "AppName": name.replace("x", ".")} for name, root in roots.items()]
    write(epic / "UnrealEngineLauncher" / "LauncherInstalled.dat", json.dumps({"InstallationList": [7, *entries]}))


def make_project(folder, association, encoding="utf-8", setting=None, **fields):
    descriptor = {"FileVersion": "3", "MarketplaceURL": "com.example://content", **fields}
    if association is not None:
        descriptor["EngineAssociation"] = association
    write(folder / "Game.uproject", json.dumps(descriptor, indent="\t"), encoding)
    write(folder / "Plugins" / "Tools" / "UEAgentBridge" / "UEAgentBridge.uplugin", "{}")
    if setting is not None:
        write(folder / "Config" / "UEAgent.toml", setting)
    return folder


def command_line(project, **params):
    reply = call_once(project, "launch_editor", dry_run=True, **params)
    assert reply["ok"], reply["error"]
    return reply["data"]["command_line"]


def refusal(project):
    """Of a real launch, which must leave no trace."""
    before = sorted(project.rglob("*"))
    error = call_once(project, "launch_editor")["error"]
    assert error["made_no_changes"]
    assert sorted(project.rglob("*")) == before
    assert call_once(project, "safety_check", operation="launch_editor")["data"]["verdict"] == "unsafe"
    return error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_version_finds_the_launchers_install(tmp_path, epic, encoding):
    wanted = make_engine(tmp_path / "Epic Games" / "UE_5.10", 10)
    register_with_launcher(epic, UE_5x6=make_engine(tmp_path / "Old"), Quixel_5x10=tmp_path, UE_5x10=wanted)
    project = make_project(tmp_path / "Mein Spiel", "5.10", encoding)
    assert command_line(project) == [str(wanted / EXECUTABLE), str(project / "Game.uproject")]
    assert command_line(project, headless=True)[2:4] == ["-nullrhi", "-unattended"]


@pytest.mark.parametrize(("in_project", "registered"), [(f"{{{GUID}}}", GUID.lower()), (GUID, f"{{{GUID}}}")])
def test_a_guid_finds_the_source_build(tmp_path, register_source_build, in_project, registered):
    engine = make_engine(tmp_path / "Quellcode für Unreal")
    register_source_build(registered, engine)
    assert command_line(make_project(tmp_path / "Game", in_project))[0] == str(engine / EXECUTABLE)


@pytest.mark.parametrize(("folder", "association"), [("UE/Games/A", ""), ("UE/A", None), ("A", "..\\UE")])
def test_a_project_finds_the_engine_around_or_beside_it(tmp_path, folder, association):
    engine = make_engine(tmp_path / "UE")
    assert command_line(make_project(tmp_path / folder, association))[0] == str(engine / EXECUTABLE)


@pytest.mark.parametrize("path", ["../Chosen", "../Chosen/Engine", f"../Chosen/{EXECUTABLE}"])
def test_the_setting_comes_first(tmp_path, epic, path):
    register_with_launcher(epic, UE_5x6=make_engine(tmp_path / "Installed"))
    engine = make_engine(tmp_path / "Chosen")
    project = make_project(tmp_path / "Game", "5.6", setting=f"engine = '{path}'")
    assert command_line(project)[0] == str(engine / EXECUTABLE)


def test_a_project_file_is_read_as_install_reads_it(tmp_path):
    engine, project = make_engine(tmp_path / "UE"), make_project(tmp_path / "Game", "")
    write(project / "Game.uproject", '// Edited by hand\n{"engineAssociation": " ../UE ", "Plugins": [],}')
    write(project / "._Game.uproject", "macOS metadata")
    assert command_line(project)[0] == str(engine / EXECUTABLE)


def test_a_path_may_keep_the_quotes_that_it_was_copied_with(tmp_path):
    engine = make_engine(tmp_path / "UE")
    project = make_project(tmp_path / "Game", "5.6", setting=f"engine = '\"{engine}\"'")
    assert command_line(f'{project}"')[0] == str(engine / EXECUTABLE)


@pytest.mark.parametrize("content", ["", '{"InstallationList": [', "[]"])
def test_a_damaged_launcher_list_is_named(tmp_path, epic, content):
    write(epic / "UnrealEngineLauncher" / "LauncherInstalled.dat", content)
    assert "LauncherInstalled.dat cannot be read" in refusal(make_project(tmp_path / "Game", "5.6"))["message"]


def test_another_version_is_offered_and_never_guessed(tmp_path, epic):
    engine = make_engine(tmp_path / "UE_5.7", 7)
    register_with_launcher(epic, UE_5x7=engine, UE_5x8=tmp_path / "Removed")
    error = refusal(make_project(tmp_path / "Game", "5.6"))
    assert (error["code"], error["allowed"]) == ("not_found", [f"5.7: {engine}"])
    assert "UEAgent.toml" in error["hint"]


def test_a_source_build_that_is_unbuilt_or_too_old_is_named(tmp_path, register_source_build):
    register_source_build(GUID, tmp_path / "Source")
    project = make_project(tmp_path / "Game", GUID)
    assert "compiled" in refusal(project)["hint"]
    make_engine(tmp_path / "Source", 4)
    assert "is 5.4" in refusal(project)["message"]


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        ({"association": "4.8"}, "unsupported", "is 4.8"),
        ({"association": ""}, "not_found", "names no engine"),
        ({"setting": "engine = 'Missing'"}, "not_found", "Missing"),
        ({"setting": "engine = 5.6"}, "validation", "must be a path"),
        ({"setting": 'engine = "C:\\UE"'}, "validation", "single quotes"),
        ({"setting": 'engine = "C:\\ten"'}, "validation", "single quotes"),
        ({"Plugins": [{"Name": "PythonScriptPlugin", "Enabled": False}]}, "unsupported", "PythonScriptPlugin off"),
    ],
)
def test_a_launch_that_cannot_work_is_refused(tmp_path, epic, options, code, cause):
    register_with_launcher(epic, UE_5x6=make_engine(tmp_path / "UE"))
    error = refusal(make_project(tmp_path / "Game", **{"association": "5.6", **options}))
    assert error["code"] == code
    assert cause in error["message"]


def test_the_plugin_must_be_in_the_project_or_the_engine(tmp_path):
    engine, project = make_engine(tmp_path / "UE"), make_project(tmp_path / "Game", "../UE")
    (project / "Plugins").rename(tmp_path / "Away")
    assert "ue-agent-mcp install" in refusal(project)["hint"]
    (tmp_path / "Away").rename(engine / "Engine" / "Plugins")
    assert command_line(project)[0] == str(engine / EXECUTABLE)


def test_a_folder_needs_one_readable_project_file(tmp_path):
    assert refusal(tmp_path)["code"] == "not_found"
    write(tmp_path / "A.uproject", "{")
    assert refusal(tmp_path)["code"] == "validation"
    write(tmp_path / "B.uproject", "{}")
    assert refusal(tmp_path)["allowed"] == ["A.uproject", "B.uproject"]
