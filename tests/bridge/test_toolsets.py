"""Epic's toolsets, as the catalog's own commands reach them."""

import json

import pytest

SET_LABEL = "editor_toolset.toolsets.actor.ActorTools.set_label"
RENAME = {"command": SET_LABEL, "params": {"actor": "Crate", "label": "Chest"}}
DOOR = "/Game/Blueprints/BP_Door"
NOTE = {"command": "AssetTools.write_file", "params": {"file_path": "Note.txt", "content": "Hi"}}


@pytest.fixture
def bench(benches):
    return benches.start(engine="5.8")


def run(bench, tool, **arguments):
    return bench.ok("run_command", command=tool, params=arguments)


def refused(bench, tool, **arguments):
    return bench.refused_cleanly("run_command", command=tool, params=arguments)


def test_a_tool_is_found_described_run_and_taken_back(bench):
    before = bench.dump()
    assert SET_LABEL in [found["name"] for found in bench.ok("find_commands", query="set a label")["commands"]]
    described = bench.ok("describe_command", command="ActorTools.set_label")
    assert (described["name"], described["input_schema"]["required"]) == (SET_LABEL, ["actor", "label"])
    assert bench.ok("run_command", **RENAME, dry_run=True)["dry_run"]
    assert bench.dump() == before
    reply = bench.ok("run_command", **RENAME)
    assert "Chest" in bench.now.labels()
    assert (reply["reversible"], bench.dump()["undo"]) == ("by_value", ["Agent: run_toolset_tool"])
    assert reply["checkpoint"] in [found["checkpoint"] for found in bench.ok("list_checkpoints")["checkpoints"]]
    bench.ok("undo")
    assert bench.state == before["state"]


def test_a_built_in_command_ranks_above_the_tool_for_the_same_task(bench):
    names = [found["name"] for found in bench.ok("find_commands", query="add a variable to a blueprint")["commands"]]
    assert names.index("edit_blueprint") < names.index("editor_toolset.toolsets.blueprint.BlueprintTools.add_variable")


def test_only_a_search_or_a_tools_name_reads_the_schemas_and_only_once(bench):
    calls = []
    bench.editor.watch_calls(calls.append)
    bench.lift("Crate", 10)
    bench.ok("find_commands")
    bench.refused("spawn_actr")
    assert not [call for call in calls if call.startswith("ToolsetRegistry")]
    bench.ok("find_commands", query="label")
    bench.ok("run_command", **RENAME)
    assert calls.count("ToolsetRegistry.get_all_toolset_json_schemas") == 1


def test_an_earlier_engine_has_none(benches):
    bench = benches.start(engine="5.7")
    assert SET_LABEL not in [found["name"] for found in bench.ok("find_commands", query="label")["commands"]]
    assert bench.refused_cleanly("run_command", **RENAME)["code"] == "unknown_command"
    assert "5.8" in bench.refused_cleanly("run_toolset_tool", tool=SET_LABEL)["message"]


def test_a_read_is_open_to_a_read_only_connection_and_an_edit_is_not(bench):
    read = bench.ok("run_query", command="ActorTools.get_label", params={"actor": "Crate"}, read_only=True)
    assert read["result"] == "Crate"
    assert bench.ok("list_checkpoints")["checkpoints"] == []
    assert bench.refused_cleanly("run_query", **RENAME)["code"] == "forbidden"
    assert bench.refused_cleanly("run_command", **RENAME, read_only=True)["code"] == "read_only"
    direct = bench.refused_cleanly("query_toolset_tool", tool=SET_LABEL, arguments=RENAME["params"], read_only=True)
    assert direct["code"] == "forbidden"


def test_a_tool_runs_as_a_job_and_not_while_paused(bench):
    job = bench.ok("start_job", **RENAME)
    assert bench.ok("get_job", job_id=job["job_id"], wait_seconds=20)["reply"]["ok"]
    assert "Chest" in bench.now.labels()
    (bench.state_folder / "controls.json").write_text(json.dumps({"format": 1, "paused": True, "revoked": []}))
    assert refused(bench, SET_LABEL, actor="Chest", label="Box")["code"] == "forbidden"


def test_what_is_locked_and_named_is_refused_before_the_tool_runs(bench):
    bench.editor.lock_movement("Lamp")
    bench.configure('locked = ["/Game/Blueprints/**"]')
    light = bench.person.run("result = actor('Lamp').light_component.get_path_name()")
    assert refused(bench, "ObjectTools.set_properties", instance={"refPath": light}, values="{}")["code"] == "locked"
    assert refused(bench, "BlueprintTools.add_variable", blueprint=DOOR, name="A", type_name="int")["code"] == "locked"
    assert bench.ok("list_checkpoints")["checkpoints"] == []


def test_a_tool_that_fails_midway_is_taken_back(bench):
    values = json.dumps({"tags": ["Loot"], "nonsense": 1})
    error = refused(bench, "ObjectTools.set_properties", instance="Crate", values=values)
    assert (error["code"], "nonsense" in error["message"]) == ("engine_error", True)


def test_bad_calls_are_refused_with_the_way_out(bench):
    assert refused(bench, "ActorTools.set_lable")["allowed"][0] == "ActorTools.set_label"
    assert refused(bench, SET_LABEL, actor="Crate")["code"] == "invalid_arguments"
    assert refused(bench, SET_LABEL, actor="Crate", label="A", colour=1)["code"] == "invalid_arguments"
    assert refused(bench, SET_LABEL, actor="Crat", label="A")["code"] == "not_found"
    closed = "/Game/Maps/Other.Other:PersistentLevel.PointLight_1"
    assert "open_level" in refused(bench, "ActorTools.get_label", actor=closed)["hint"]
    assert "open_level" in refused(bench, "SceneTools.load_level", level_path="/Game/Maps/Other")["hint"]
    assert "run_python" in refused(bench, "ProgrammaticToolset.execute_tool_script", script="")["hint"]


def test_a_tool_that_reaches_past_content_obeys_the_script_setting(bench):
    settings = {"refPath": "/Script/UnrealEd.Default__EditorPerformanceSettings"}
    bench.configure('run_python = "off"')
    assert bench.refused_cleanly("run_command", **NOTE)["code"] == "forbidden"
    assert refused(bench, "ObjectTools.set_properties", instance=settings, values="{}")["code"] == "forbidden"
    bench.ok("run_command", **RENAME)
    bench.configure('run_python = "ask"', 'approval = "agent"')
    asked = bench.refused_cleanly("run_command", **NOTE)
    assert not (bench.project / "Note.txt").exists()
    assert run(bench, NOTE["command"], **NOTE["params"], confirm_token=asked["confirm_token"])["reversible"] == "partly"
    assert (bench.project / "Note.txt").read_text() == "Hi"


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("NiagaraToolsets.NiagaraToolset_System.GetSystemSummary", "read"),
        ("EditorToolset.EditorAppToolset.IsPIERunning", "read"),
        ("UMGToolSet.UMGToolSet.AddWidget", "edit"),
        ("animation_toolset.toolsets.controlrig_sequencer.SequencerControlRigTools.find_or_create_track", "edit"),
        ("editor_toolset.toolsets.asset.AssetTools.read_file", "script"),
        ("SlateInspectorToolset.SlateInspectorToolset.Click", "script"),
        ("ConfigSettingsToolset.ConfigSettingsToolset.SetSectionProperties", "script"),
        ("Studio.Tools.GetAnything", "script"),
    ],
)
def test_how_far_a_tool_is_trusted(bench, name, kind):
    assert bench.module("guards.toolset_rules").kind_of(bench.module("engine.toolsets").Tool(name, "", {})) == kind


def test_a_deleted_actor_and_repeated_edits_of_a_blueprint_are_rolled_back(bench):
    bench.configure('approval = "agent"')
    before = bench.state
    bench.ok("begin_agent_session")
    run(bench, "SceneTools.remove_from_scene", actor="Crate")
    bench.person.select("Sun")
    bench.ok("create_blueprint", asset_path="/Game/BP_New")
    for path, name in [(DOOR, "A"), (DOOR, "B"), ("/Game/BP_New", "C")]:
        reply = run(bench, "BlueprintTools.add_variable", blueprint=path, name=name, type_name="float")
        assert reply["reversible"] == "by_snapshot"
    token = bench.refused("rollback_agent_session")["confirm_token"]
    report = bench.ok("rollback_agent_session", confirm_token=token)
    assert (report["kept_user_edits"], report["unresolved"]) == ([], [])
    assert bench.state["assets"] == before["assets"]
    assert "Crate" in bench.now.labels()


def test_a_tool_that_ends_later_is_awaited_with_no_undo_step_left_open(bench):
    reply = run(bench, "PCGToolset.ExecuteGraphInstance", volume="NavBounds")
    assert (reply["result"], reply["reversible"]) == ([], "by_checkpoint")
    assert not bench.person.finds_a_step_open()
