"""Material graphs, functions, collections and static switches, judged by the mock's state."""

import pytest

from bridge.support import INJECTED, MI_RED, MI_WALL
from ue_agent_mcp import approvals

PAINT, HALF, WEATHER = "/Game/Look/M_Paint", "/Game/Look/MF_Half", "/Game/Look/MPC_Weather"
GRID = "/Game/Surfaces/T_Grid"
NODES = [
    {"id": "Tint", "class": "VectorParameter", "properties": {"Parameter Name": "Tint", "group": "Colour"}},
    {"id": "Albedo", "class": "TextureSampleParameter2D", "properties": {"parameter_name": "Map", "texture": "T_Grid"}},
    {"id": "Mix", "class": "lerp", "inputs": {"a": "tint", "B": "Albedo.G"}},
]
HALF_NODES = [
    {"id": "In", "class": "FunctionInput", "properties": {"input_name": "Colour"}},
    {"id": "Amount", "class": "ScalarParameter", "properties": {"parameter_name": "Amount", "slider_max": 2}},
    {"id": "Half", "class": "Multiply", "inputs": {"A": "In", "B": "Amount"}},
    {"id": "Out", "class": "FunctionOutput", "inputs": {"Input": "Half"}},
]


def make_paint(bench):
    outputs = {"Base Colour": "Mix", "roughness": "Albedo.A"}
    return bench.ok("create_material", asset_path=PAINT, nodes=NODES, outputs=outputs, properties={"two_sided": True})


def wires(bench, node=None):
    material = bench.now.assets[PAINT]
    holder = material["components"][node] if node else material
    outputs = holder.get("source_outputs", {})
    return {pin: f"{path.partition(':')[2]}.{outputs[pin]}" for pin, path in holder.get("sources", {}).items()}


def approved_rollback(bench):
    token = bench.refused_cleanly("rollback_agent_session")["confirm_token"]
    approvals.answer(bench.project, token, approved=True)
    return bench.ok("rollback_agent_session", confirm_token=token)


def test_a_graph_is_built_in_one_call_and_reads_back_as_valid_input(bench):
    assert make_paint(bench)["compile_errors"] == []
    assert wires(bench) == {"MP_BASE_COLOR": "Mix.", "MP_ROUGHNESS": "Albedo.A"}
    assert wires(bench, "Mix") == {"A": "Tint.", "B": "Albedo.G"}
    built = bench.state
    assert built["assets"][PAINT]["two_sided"] and list(built["assets"][PAINT]["components"]) == [
        "Tint",
        "Albedo",
        "Mix",
    ]
    graph = bench.ok("get_material_graph", asset_path=PAINT)
    places = {node["id"]: tuple(node["position"]) for node in graph["nodes"]}
    assert places["Tint"][0] < places["Mix"][0] < 0 and len(set(places.values())) == 3
    bench.ok("edit_material_graph", asset_path=PAINT, nodes=graph["nodes"], outputs=graph["outputs"])
    assert bench.state == built


def test_a_pin_whose_output_the_engine_does_not_tell_is_marked_and_left_alone(bench):
    make_paint(bench)
    bench.ok("edit_material_graph", asset_path=PAINT, nodes=[{"id": "Mix", "inputs": {"Alpha": "Albedo.B"}}])
    (mix,) = (node for node in bench.ok("get_material_graph", asset_path=PAINT)["nodes"] if node["id"] == "Mix")
    assert mix["inputs"] == {"A": "Tint", "B": "Albedo.G", "Alpha": "Albedo.?"}
    bench.ok("edit_material_graph", asset_path=PAINT, nodes=[mix])
    assert wires(bench, "Mix")["Alpha"] == "Albedo.B"


def test_an_edit_of_an_existing_graph_goes_back_once_approved(either_bench):
    bench = either_bench
    bench.ok("move_asset", asset_path=make_paint(bench)["asset_path"], destination="/Game/Look/M_First")
    bench.person.run(f"assets.duplicate_asset('/Game/Look/M_First', {PAINT!r})")
    bench.person.save_all()
    before = bench.dump()
    bench.ok("begin_agent_session")
    nodes = [{"id": "Tint", "class": "Constant"}, {"id": "Mix", "inputs": {"B": None, "Alpha": "Tint"}}]
    bench.ok("edit_material_graph", asset_path=PAINT, nodes=nodes, outputs={"roughness": None}, remove_nodes=["tint"])
    assert (wires(bench), wires(bench, "Mix")) == ({"MP_BASE_COLOR": "Mix."}, {"Alpha": "Tint."})
    assert bench.now.assets[PAINT]["components"]["Tint"]["class"] == "MaterialExpressionConstant"
    assert approved_rollback(bench)["verdict"] == "pass"
    assert (bench.state, bench.dump()["disk"]) == (before["state"], before["disk"])


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        ({"id": "New", "class": "Multipli"}, "No MaterialExpression"),
        ({"id": "New", "class": "TextureBase"}, "abstract"),
        ({"id": "New"}, "no node"),
        ({"id": "a.b", "class": "Add"}, "cannot be a node's id"),
        ({"id": "Mix", "class": "Add"}, "another class"),
        ({"id": "Mix", "properties": {"speed": 1}}, "no setting"),
        ({"id": "Mix", "inputs": {"C": "Tint"}}, "no input"),
        ({"id": "Mix", "inputs": {"A": "Tint.Z"}}, "no output"),
        ({"id": "Mix", "inputs": {"A": 0.5}}, "not fed by"),
        ({"id": "Albedo", "inputs": {"Coordinates": "Mix"}}, "feed each other"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_in_a_graph_is_found_before_anything_changes(bench, node, cause):
    make_paint(bench)
    bench.lift("Crate", 9)
    assert cause in bench.refused_cleanly("edit_material_graph", asset_path=PAINT, nodes=[node])["message"]


def test_compile_errors_are_given_and_a_recompile_leaves_nothing_unsaved(bench):
    nodes = [{"id": "Flip", "class": "OneMinus"}]
    reply = bench.call("create_material", asset_path=PAINT, nodes=nodes, outputs={"opacity": "Flip"})
    assert reply["data"]["compile_errors"] == ["(Node OneMinus) Missing OneMinus input"]
    assert "does not compile" in reply["warnings"][0]
    bench.ok("save_assets", assets=[PAINT])
    before = bench.dump()
    assert bench.ok("recompile_material", asset_path=PAINT)["compile_errors"] == reply["data"]["compile_errors"]
    assert bench.dump() == before


def test_a_rollback_keeps_a_new_material_whose_graph_the_person_changed(bench):
    bench.ok("begin_agent_session")
    make_paint(bench)
    bench.person.edit(f"unreal.find_object(unreal.load_asset({PAINT!r}), 'Mix').set_editor_property('const_alpha', 1)")
    assert [kept["target"] for kept in bench.ok("rollback_agent_session")["kept_user_edits"]] == [PAINT]
    assert PAINT in bench.now.assets


def test_functions_collections_and_parameters_of_every_type(bench):
    before = bench.state
    bench.ok("begin_agent_session")
    bench.ok("create_parameter_collection", asset_path=WEATHER)
    bench.ok("set_collection_parameters", asset_path=WEATHER, values={"Wet": 0.5, "Sky": "#FF0000", "Old": 1})
    bench.ok("set_collection_parameters", asset_path=WEATHER, values={"wet": "0.25", "Sky": {"g": 1}, "Old": None})
    assert bench.now.assets[WEATHER]["scalar_parameters"] == [{"parameter_name": "Wet", "default_value": 0.25}]
    _, sky = bench.ok("get_material_parameters", asset_path=WEATHER)["parameters"]
    assert sky == {"name": "Sky", "type": "vector", "value": {"r": 1, "g": 1, "b": 0, "a": 1}}
    bench.ok("create_material_function", asset_path=HALF, nodes=HALF_NODES)
    call = {"id": "Call", "class": "FunctionCall", "properties": {"material_function": HALF}}
    assert "call itself" in bench.refused_cleanly("edit_material_graph", asset_path=HALF, nodes=[call])["message"]
    nodes = [
        {"id": "Wet", "class": "CollectionParameter", "properties": {"collection": WEATHER, "parameter_name": "Wet"}},
        {"id": "Ground", "class": "RuntimeVirtualTextureSampleParameter", "properties": {"parameter_name": "Ground"}},
        call | {"inputs": {"Colour": "Wet"}},
    ]
    made = bench.ok("create_material", asset_path=PAINT, nodes=nodes, outputs={"emissive": "Call.Result"})
    assert made["compile_errors"] == []
    bench.ok("create_material_instance", asset_path=MI_RED, parent=PAINT, values={"amount": 1.5})
    assert bench.ok("get_material_parameters", asset_path=MI_RED)["parameters"] == [
        {"name": "Amount", "type": "scalar", "value": 1.5, "overridden": True, "max": 2, "function": HALF},
        {"name": "Ground", "type": "runtime_virtual_texture", "value": {}, "overridden": False},
    ]
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert bench.state == before


@pytest.mark.parametrize("engine", ["5.6", "5.8"])
def test_a_static_switch_goes_back_to_having_no_override(benches, engine):
    bench = benches.start(engine=engine)
    before = bench.state
    bench.ok("begin_agent_session")
    bench.ok("set_material_properties", asset_path=MI_WALL, values={"use detail": "true", "Tiling": 4})
    assert bench.now.assets[MI_WALL]["static_switch_overrides"] == {"UseDetail": True}
    assert bench.read(MI_WALL, "Tiling") == 4
    report = approved_rollback(bench) if engine == "5.6" else bench.ok("rollback_agent_session")
    assert (report["verdict"], bench.state) == ("pass", before)


def test_a_new_instances_switches_go_with_it_unasked(either_bench):
    bench, before = either_bench, either_bench.state
    bench.ok("begin_agent_session")
    bench.ok("create_material_instance", asset_path=MI_RED, parent=MI_WALL, values={"UseDetail": True, "Albedo": GRID})
    bench.ok("set_material_properties", asset_path=MI_RED, values={"UseDetail": False})
    assert bench.now.assets[MI_RED]["static_switch_overrides"] == {"UseDetail": False}
    assert (bench.ok("rollback_agent_session")["verdict"], bench.state) == ("pass", before)


def test_what_an_old_engine_cannot_do_with_a_switch_is_refused(bench):
    for value, in_batch in ((None, False), (True, True)):
        call = {"command": "set_material_properties", "params": {"asset_path": MI_WALL, "values": {"UseDetail": value}}}
        error = (
            bench.refused_cleanly("batch", commands=[call])
            if in_batch
            else bench.refused_cleanly("run_command", **call)
        )
        assert error["code"] == "unsupported"
    error = bench.refused_cleanly("create_material_instance", asset_path=MI_RED, parent=MI_WALL, values={"Tilling": 1})
    assert error["allowed"] == ["Tiling"]


def test_an_instance_is_tuned_during_play_and_goes_back_afterwards(either_bench):
    bench, before = either_bench, either_bench.state
    bench.ok("begin_agent_session")
    bench.lift("Crate", 9)
    bench.ok("start_play")
    bench.ok("tune_material_instance", asset_path=MI_WALL, values={"tiling": 3, "Albedo": GRID})
    assert bench.now.assets[MI_WALL]["scalar_parameter_values"][0]["parameter_value"] == 3
    for values in ({"UseDetail": True}, {"parent": "/Game/Props/M_Crate"}):
        assert (
            bench.refused_cleanly("tune_material_instance", asset_path=MI_WALL, values=values)["code"] == "validation"
        )
    bench.ok("stop_play")
    assert (bench.ok("rollback_agent_session")["verdict"], bench.state) == ("pass", before)


def test_tuning_that_fails_during_play_takes_itself_back(bench):
    def fail_at_the_texture(call):
        if call.endswith("set_material_instance_texture_parameter_value"):
            raise RuntimeError(INJECTED)

    bench.ok("start_play")
    bench.editor.watch_calls(fail_at_the_texture)
    before = bench.state
    error = bench.refused("tune_material_instance", asset_path=MI_WALL, values={"Tiling": 3, "Albedo": GRID})
    assert INJECTED in error["message"] and error["made_no_changes"] and bench.state == before
