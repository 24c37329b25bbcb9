"""Blueprints, their placed actors, and their graphs."""

import pytest

DOOR, BROKEN = "/Game/Blueprints/BP_Door", "/Game/Blueprints/BP_Broken"
TORCH, CHILD = "/Game/Blueprints/BP_Torch", "/Game/Blueprints/BP_Gate"
FLAME = {"name": "Flame", "class": "PointLight", "values": {"intensity": 800}}
PRINT = "/Script/Engine.KismetSystemLibrary.PrintString"


@pytest.fixture
def modern(benches):
    return benches.start(engine="5.8")


def place_doors(bench, **angles):
    """As the person, and saved."""
    for label, angle in angles.items():
        bench.person.edit(f"""
            door = actors.spawn_actor_from_object(unreal.load_asset({DOOR!r}), unreal.Vector())
            door.set_actor_label({label!r})
            door.set_editor_property("OpenAngle", {angle})
        """)
    bench.person.save_all()


def angle(bench, label):
    return bench.person.run(f"result = actor({label!r}).get_editor_property('OpenAngle')")


def components(bench, label):
    return list(bench.now.actor(label)["components"])


def roll_back(bench):
    bench.configure('approval = "agent"')
    reply = bench.call("rollback_agent_session")
    if not reply["ok"]:
        return bench.ok("rollback_agent_session", confirm_token=reply["error"]["confirm_token"])
    return reply["data"]


def test_compiling_names_the_errors_and_leaves_nothing_unsaved(either_bench):
    bench = either_bench
    place_doors(bench, Front=45)
    before = bench.dump()
    report = bench.ok("compile_blueprints", folder="/Game")
    assert (report["matched"], report["failed"]) == (2, 1)
    (problem,) = report["problems"]
    assert problem["asset_path"] == BROKEN
    assert problem["errors"] == ["Could not find a function named \"Explode\" in 'BP_Broken'."]
    assert bench.dump() == before
    assert before["dirty"] == []


def test_compiling_takes_the_levels_blueprints_by_default(bench):
    assert bench.ok("compile_blueprints")["matched"] == 0
    bench.ok("spawn_actor", source="BP_Broken")
    assert [problem["asset_path"] for problem in bench.ok("compile_blueprints")["problems"]] == [BROKEN]
    assert bench.refused_cleanly("compile_blueprints", assets=["M_Crate"])["code"] == "validation"


def test_a_blueprint_is_built_placed_changed_saved_and_rolled_back(either_bench):
    bench = either_bench
    before = bench.dump()
    bench.ok("begin_agent_session")
    bench.ok("create_blueprint", asset_path=TORCH)
    bench.ok("spawn_actor", source=TORCH, label="Torch")
    fuel = {"name": "Fuel", "type": "float", "default": 1.5}
    assert bench.ok("edit_blueprint", asset_path=TORCH, add_components=[FLAME], add_variables=[fuel])["compiled"]
    assert components(bench, "Torch") == ["DefaultSceneRoot", "Flame"]
    assert (bench.read("Torch", "Flame.intensity"), bench.read("Torch", "fuel")) == (800, 1.5)
    assert bench.ok("set_blueprint_defaults", asset_path=TORCH, values={"Flame.intensity": 90})["followers"] == [
        "Torch"
    ]
    bench.ok("set_properties", targets=["Torch"], values={"Fuel": 3, "Flame.intensity": 10})
    assert bench.now.actor("Torch")["Fuel"] == 3
    bench.ok("save_pending_edits")
    assert bench.disk.assets[TORCH]["components"]["Flame_GEN_VARIABLE"]["intensity"] == 90
    assert roll_back(bench)["verdict"] == "pass"
    assert (bench.dump()["state"], bench.dump()["disk"]) == (before["state"], before["disk"])


def test_an_edit_of_the_persons_blueprint_goes_back_on_its_placed_actors_too(either_bench):
    bench = either_bench
    place_doors(bench, Front=45)
    before = bench.state
    bench.ok("begin_agent_session")
    bench.ok("spawn_actor", source=DOOR, label="Back")
    bench.ok("edit_blueprint", asset_path=DOOR, add_components=[FLAME | {"parent": "panel"}])
    bench.ok("set_blueprint_defaults", asset_path=DOOR, values={"OpenAngle": 10, "Flame.intensity": 5})
    assert components(bench, "Front") == ["DefaultSceneRoot", "Panel", "Flame"]
    assert roll_back(bench)["verdict"] == "pass"
    assert bench.state == before


def test_a_default_spreads_and_goes_back_without_taking_the_persons_own_values(bench):
    place_doors(bench, Plain=90, Narrow=45, Wide=120)
    before = bench.state
    bench.ok("begin_agent_session")
    assert bench.ok("set_blueprint_defaults", asset_path=DOOR, values={"OpenAngle": 45})["followers"] == ["Plain"]
    assert [angle(bench, label) for label in ("Plain", "Narrow", "Wide")] == [45, 45, 120]
    assert bench.dump()["dirty"] == [DOOR]
    bench.ok("set_blueprint_defaults", asset_path=DOOR, values={"OpenAngle": 30})
    assert angle(bench, "Narrow") == 30
    assert roll_back(bench)["verdict"] == "pass"
    assert bench.state == before


def test_an_own_value_comes_back_on_disk_too_in_a_partitioned_level(bench):
    bench.person.open("/Game/Maps/Open")
    place_doors(bench, Narrow=45)
    before = bench.state
    bench.ok("begin_agent_session")
    bench.ok("set_blueprint_defaults", asset_path=DOOR, values={"OpenAngle": 45})
    bench.ok("set_properties", targets=["Narrow"], values={"tags": ["Exit"]})
    bench.ok("save_pending_edits")
    assert roll_back(bench)["verdict"] == "pass"
    assert bench.state == before
    assert bench.disk.actor("Narrow")["OpenAngle"] == 45


def test_a_default_that_the_person_changed_since_is_kept(bench):
    bench.ok("begin_agent_session")
    bench.ok("set_blueprint_defaults", asset_path=DOOR, values={"OpenAngle": 45, "Panel.cast_shadow": False})
    defaults = f"unreal.get_default_object(unreal.load_asset({DOOR!r}).generated_class())"
    bench.person.edit(f"{defaults}.set_editor_property('OpenAngle', 60)")
    assert len(roll_back(bench)["kept_user_edits"]) == 1
    door = bench.now.assets[DOOR]
    assert door["defaults"] == {"OpenAngle": 60}
    assert "cast_shadow" not in door["components"]["Panel_GEN_VARIABLE"]


def test_a_locked_actor_does_not_change_through_its_blueprint(bench):
    place_doors(bench, Front=90)
    bench.editor.lock_movement("Front")
    assert bench.refused_cleanly("set_blueprint_defaults", asset_path=DOOR, values={"OpenAngle": 1})["code"] == "locked"
    assert bench.refused_cleanly("edit_blueprint", asset_path=DOOR, add_components=[FLAME])["code"] == "locked"


def test_a_child_inherits_and_can_be_reparented(modern):
    modern.ok("create_blueprint", asset_path=CHILD, parent=DOOR)
    described = modern.ok("get_blueprint", asset_path=CHILD)
    assert described["parent"] == f"{DOOR}.BP_Door_C"
    assert described["variables"] == [{"name": "OpenAngle", "type": "double", "default": 90}]
    assert described["components"][1] == {
        "name": "Panel", "class": "StaticMeshComponent", "parent": "DefaultSceneRoot", "inherited": True,
    }  # fmt: skip
    inherited = modern.refused_cleanly("set_blueprint_defaults", asset_path=CHILD, values={"Panel.visible": False})
    assert inherited["code"] == "unsupported"
    assert "ancestor" in modern.refused_cleanly("edit_blueprint", asset_path=DOOR, parent=CHILD)["message"]
    before = modern.state
    modern.ok("edit_blueprint", asset_path=CHILD, parent="Pawn")
    assert modern.now.assets[CHILD]["parent_class"] == "/Script/Engine.Pawn"
    modern.ok("undo")
    assert modern.state == before


def test_a_placed_blueprint_is_deleted_copied_moved_and_reloaded(bench):
    place_doors(bench, Front=45)
    bench.ok("delete_actors", actors=["Front"])
    bench.person.select("Sun")
    bench.ok("undo")
    assert (angle(bench, "Front"), components(bench, "Front")) == (45, ["DefaultSceneRoot", "Panel"])
    bench.person.save_all()
    assert bench.refused_cleanly("delete_assets", assets=[DOOR], force=True)["code"] == "referenced"
    bench.ok("duplicate_asset", asset_path=DOOR, destination=TORCH)
    assert bench.ok("get_blueprint", asset_path=TORCH, names=["OpenAngle"])["values"] == {"OpenAngle": 90}
    bench.ok("delete_assets", assets=[TORCH])
    bench.ok("create_blueprint", asset_path=TORCH)
    bench.ok("move_asset", asset_path=DOOR, destination=CHILD)
    bench.person.open("/Game/Maps/Other")
    bench.person.open("/Game/Maps/Demo")
    assert bench.now.actor("Front")["generated_class"] == f"{CHILD}.BP_Gate_C"
    assert angle(bench, "Front") == 45


def test_removing_is_refused_while_a_placed_actor_would_lose_its_own_value(modern):
    place_doors(modern, Front=45)
    removal = {"asset_path": DOOR, "remove_variables": ["openangle"], "remove_components": ["Panel"]}
    assert "Front" in modern.refused_cleanly("edit_blueprint", **removal)["message"]
    modern.ok("set_properties", targets=["Front"], values={"OpenAngle": 90, "Panel.visible": False})
    assert "Panel" in modern.refused_cleanly("edit_blueprint", **removal)["message"]
    modern.ok("set_properties", targets=["Front"], values={"Panel.visible": True})
    modern.ok("edit_blueprint", **removal)
    assert components(modern, "Front") == ["DefaultSceneRoot"]
    assert "variables" not in modern.now.assets[DOOR]


@pytest.mark.parametrize(
    ("type_name", "stored", "default"),
    [
        ("Float", "double", 0.25),
        ("integer", "int32", 7),
        ("text", "Text", "Hi"),
        ("Vector", "Vector", {"x": 1, "y": 2, "z": 3}),
        ("StaticMesh", "StaticMesh", "/Game/Props/SM_Crate"),
        ("name[]", "Array[Name]", ["A", "B"]),
    ],
)
def test_a_variable_has_the_type_and_default_asked_for(bench, type_name, stored, default):
    bench.ok("edit_blueprint", asset_path=DOOR, add_variables=[{"name": "It", "type": type_name, "default": default}])
    assert bench.now.assets[DOOR]["variables"]["It"]["type"] == stored
    assert bench.ok("get_blueprint", asset_path=DOOR, names=["It"])["values"] == {"It": default}


def test_a_bad_edit_is_refused_before_anything_is_reloaded(bench):
    bench.person.dim("Lamp", 10)
    for edit, code in [
        ({}, "invalid_arguments"),
        ({"add_variables": [{"name": "openangle", "type": "int"}]}, "validation"),
        ({"add_variables": [{"name": "Tags", "type": "int"}]}, "validation"),
        ({"add_variables": [{"name": "A.B", "type": "int"}]}, "validation"),
        ({"add_variables": [{"name": "It", "type": "flaot"}]}, "validation"),
        ({"add_variables": [{"name": "It", "type": "int", "default": 1.5}]}, "validation"),
        ({"add_components": [FLAME, FLAME]}, "validation"),
        ({"add_components": [FLAME | {"class": "LightComponent"}]}, "validation"),
        ({"add_components": [FLAME | {"parent": "Hinge"}]}, "not_found"),
        ({"add_components": [FLAME | {"values": {"brightnes": 1}}]}, "validation"),
        ({"remove_components": ["DefaultSceneRoot"]}, "not_found"),
        ({"remove_functions": ["EventGraph"]}, "not_found"),
        ({"parent": "SceneComponent"}, "validation"),
        ({"remove_variables": ["OpenAngle"]}, "unsupported"),
        ({"add_functions": [{"name": "Open", "inputs": {"Speed": "float"}}]}, "unsupported"),
    ]:
        assert bench.refused_cleanly("edit_blueprint", asset_path=DOOR, **edit)["code"] == code, edit
    assert bench.refused_cleanly("create_blueprint", asset_path=TORCH, parent="Texture2D")["code"] == "validation"


def test_a_native_property_is_not_reached_as_a_variable(bench):
    place_doors(bench, Front=90)
    assert bench.refused_cleanly("set_properties", targets=["Front"], values={"bLockLocation": True})["code"]
    assert bench.refused_cleanly("set_blueprint_defaults", asset_path=DOOR, values={"label": "X"})["code"]


def test_a_placed_blueprint_follows_its_asset_through_a_move_and_a_rollback(bench):
    before = bench.state
    bench.ok("begin_agent_session")
    bench.ok("spawn_actor", source=DOOR, label="Front")
    bench.ok("create_blueprint", asset_path=TORCH, parent=DOOR)
    bench.ok("save_pending_edits")
    bench.ok("move_asset", asset_path=DOOR, destination=CHILD)
    assert roll_back(bench)["verdict"] == "pass"
    assert bench.state == before
    assert bench.ok("get_blueprint", asset_path=DOOR)["parent"] == "/Script/Engine.Actor"


def test_a_deleted_actor_comes_back_as_a_copy_of_its_moved_blueprint(bench):
    place_doors(bench, Front=45)
    step = bench.ok("delete_actors", actors=["Front"])["step"]
    bench.ok("save_level")
    bench.person.open("/Game/Maps/Demo")
    bench.ok("move_asset", asset_path=DOOR, destination=CHILD)
    bench.ok("revert_step", step=step)
    assert bench.now.actor("Front")["generated_class"] == f"{CHILD}.BP_Gate_C"
    assert angle(bench, "Front") == 45


def test_a_journaled_class_is_renamed_with_its_blueprint(bench):
    moved = bench.module("engine.plain").with_references([f"{DOOR}.BP_Door_C"], lambda _: CHILD)
    assert moved == [f"{CHILD}.BP_Gate_C"]


def test_graphs_need_5_8(bench):
    error = bench.refused_cleanly("get_blueprint_graph", asset_path=DOOR)
    assert (error["code"], "5.8" in error["message"]) == ("unsupported", True)
    assert bench.ok("get_blueprint", asset_path=DOOR)["variables"] is None


def test_a_graph_is_built_read_and_rewired(modern):
    modern.ok("edit_blueprint", asset_path=DOOR, add_functions=[{"name": "Open", "inputs": {"Speed": "float"}}])
    (random,) = modern.ok("find_blueprint_nodes", asset_path=DOOR, query="random BOOL")["nodes"]
    nodes = [
        {"id": "start", "kind": "event", "name": "Event BeginPlay"},
        {"id": "coin", "kind": "menu", "name": random},
        {"id": "if", "kind": "branch"},
        {"id": "angle", "kind": "get", "name": "OpenAngle"},
        {"id": "open", "kind": "call", "name": "Open"},
    ]
    wires = {"start.then": "if.exec", "coin.return value": "if.Condition", "if.true": "open.execute"}
    links = [{"source": a, "target": b} for a, b in (wires | {"angle.OpenAngle": "open.Speed"}).items()]
    built = modern.ok("edit_blueprint_graph", asset_path=DOOR, nodes=nodes, links=links)
    assert (built["compiled"], built["skipped"]) == (True, [])
    ids = built["node_ids"]

    def pins(node):
        return modern.now.assets[DOOR]["components"]["EventGraph"]["components"][ids[node]]["pins"]

    assert pins("if")["then"]["links"] == [[ids["open"], "execute"]]
    read = {node["id"]: node for node in modern.ok("get_blueprint_graph", asset_path=DOOR)["nodes"]}
    assert read[ids["open"]]["inputs"]["Speed"]["links"] == [f"{ids['angle']}.OpenAngle"]

    speed = f"{ids['open']}.Speed"
    modern.ok("edit_blueprint_graph", asset_path=DOOR, unlink=[speed], values={speed: 2.5}, remove=[ids["coin"]])
    assert (pins("angle")["OpenAngle"]["links"], pins("open")["Speed"]["value"]) == ([], "2.5")
    broken = modern.call("edit_blueprint", asset_path=DOOR, remove_functions=["Open"])
    assert broken["data"]["compiled"] is False
    assert any("does not compile" in warning for warning in broken["warnings"])


def test_a_wrong_pin_of_a_new_node_is_skipped_and_one_of_an_old_node_refused(modern):
    modern.person.dim("Lamp", 10)
    nodes = [{"id": "say", "kind": "call", "name": PRINT}, {"id": "no", "kind": "call", "name": "Nothing"}]
    values = {"say.Text": "Hi", "say.Duration": "long", "say.bPrintToScreen": False}
    built = modern.ok("edit_blueprint_graph", asset_path=DOOR, nodes=nodes, values=values)
    assert len(built["skipped"]) == 3
    assert "InString" in built["skipped"][1]
    assert modern.dump()["undo"] == ["Person"]
    old = {f"{built['node_ids']['say']}.Text": "Hi"}
    assert modern.refused_cleanly("edit_blueprint_graph", asset_path=DOOR, values=old)["code"] == "not_found"


def test_the_agents_blueprint_stays_once_the_person_has_put_logic_into_it(modern):
    modern.ok("begin_agent_session")
    modern.ok("create_blueprint", asset_path=TORCH)
    modern.person.edit(f"""
        graph = unreal.BlueprintEditorLibrary.find_graph(unreal.load_asset({TORCH!r}), "EventGraph")
        unreal.BlueprintGraphEditor.get_graph_editor(graph).add_call_function_node({PRINT!r})
    """)
    assert len(roll_back(modern)["kept_user_edits"]) == 1
    assert TORCH in modern.now.assets
