"""The project's facts and settings, and the console."""

import pytest

from ue_agent_mcp import approvals

BASE = """\
[/Script/Engine.Engine]
bSmoothFrameRate=false
NearClipPlane=10
+Paths=A
+Paths=B
"""
DEFAULT = """\
; A comment=1
[/Script/EngineSettings.GameMapsSettings]
GameDefaultMap=/Game/Maps/Démo.Démo

[/Script/Engine.Engine]
nearclipplane = 5
-Paths=A
+Paths="C D"
+Paths=B

[/Script/AndroidFileServerEditor.AndroidFileServerRuntimeSettings]
SecurityToken=0123ABCD
+Artifacts=(Name="Game",ClientSecret="0123ABCD")
"""


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_settings_are_layered_as_the_engine_reads_them_and_keep_their_secrets(bench, encoding, newline):
    engine = bench.project.parent / "Engine" / "Config"
    engine.mkdir(parents=True)
    (engine / "BaseEngine.ini").write_text(BASE)
    (bench.project / "Config" / "DefaultEngine.ini").write_text(DEFAULT, encoding, newline=newline)
    (bench.project / "Config" / "DefaultCrypto.ini").write_text("[Keys]\nSigningModulus=0123ABCD")
    found = bench.ok("get_project_settings", query="engine.engine")["settings"]
    assert [(setting["key"], setting["value"], setting["source"]) for setting in found] == [
        ("NearClipPlane", "5", "project"),
        ("Paths", ["B", "C D"], "project"),
        ("bSmoothFrameRate", "false", "engine"),
    ]
    own = bench.ok("get_project_settings")
    assert own["total"] == 5 and "0123ABCD" not in str(own)
    assert bench.ok("get_project_info")["default_map"] == "/Game/Maps/Démo.Démo"


def test_the_projects_plugins_and_modules_are_listed(bench):
    for name, text in {
        "Plugins/Doors/Doors.uplugin": '{"VersionName": "2.1", "Description": "Swinging doors"}',
        "Source/Game/Game.Build.cs": "",
    }.items():
        (bench.project / name).parent.mkdir(parents=True)
        (bench.project / name).write_text(text)
    doors = {"name": "Doors", "version": "2.1", "description": "Swinging doors", "in_project": True}
    assert bench.ok("list_plugins", query="SWINGING")["plugins"] == [doors]
    assert bench.ok("get_project_info")["modules"] == ["Game"]


def test_reading_from_the_console_is_free(bench):
    reply = bench.call("get_console_variables", names=["T.MAXFPS", "r.Nothing"])
    assert reply["data"]["values"] == {"T.MAXFPS": "0", "r.Nothing": None} and "r.Nothing" in reply["warnings"][0]
    for line in ("t.MaxFPS", " t.maxfps ? ", "DumpCVars  t."):
        assert bench.ok("run_console_command", command=line)["output"] == ['t.MaxFPS = "0"']


def approved(bench, line):
    error = bench.refused_cleanly("run_console_command", command=line)
    assert error["code"] == "confirmation_required" and line in error["message"]
    approvals.answer(bench.project, error["confirm_token"], approved=True)
    return error["confirm_token"]


def test_a_variable_is_set_only_as_the_person_approved(bench):
    values, token = bench.editor.engine.variables.values, approved(bench, "t.MaxFPS 30")
    bench.refused_cleanly("run_console_command", command="t.MaxFPS 1", confirm_token=token)
    assert values["t.MaxFPS"] == "0"
    data = bench.ok("run_console_command", command="t.MaxFPS 30", confirm_token=token)
    assert (data["before"], data["after"], values["t.MaxFPS"]) == ("0", "30", "30")


def test_any_other_command_needs_approval_and_follows_a_checkpoint(bench):
    for line in ("DumpCVars -csv=Config/DefaultEngine.ini", "stat startfile", "MAP REBUILD ?"):
        approved(bench, line)
    bench.person.dim("Lamp", 1)
    data = bench.ok("run_console_command", command="MAP REBUILD", confirm_token=approved(bench, "MAP REBUILD"))
    assert bench.dump()["undo"] == []
    assert data["checkpoint"] in [each["checkpoint"] for each in bench.ok("list_checkpoints")["checkpoints"]]


def test_the_console_is_no_way_round_a_guard(bench):
    bench.configure('approval = "agent"', 'run_python = "off"')
    chained = ["stat fps | quit_editor", "t.MaxFPS\nquit_editor", "stat fps\rpy 1", "stat fps\0x", " "]
    guarded = ["py print(1)", 'PY"a.py"', "DEFER py 1", "exec a.txt", "Quit_Editor", "transaction\tundo", "MAP  LOAD x"]
    for line in chained + guarded:
        code = bench.refused_cleanly("run_console_command", command=line)["code"]
        assert code == ("invalid_arguments" if line in chained else "forbidden"), line
