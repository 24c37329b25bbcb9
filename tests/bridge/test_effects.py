"""Niagara parameters, and PCG."""

import pytest

from bridge.support import OPEN, SM_CRATE

SPARKS, GRAPH = "/Game/Effects/NS_Sparks", "/Game/Effects/PCG_Crates"
ENTRIES = "mesh_selector_parameters.mesh_entries"
NODES = [
    {"name": "Grid", "type": "Create Points Grid", "settings": {"cell_size.x": 250}},
    {"name": "Crates", "type": "StaticMeshSpawner", "settings": {ENTRIES: [{"descriptor": {"static_mesh": SM_CRATE}}]}},
]
EDGES = [{"from": "Grid", "to": "Crates"}, {"from": "Crates", "to": "Output"}]
SAMPLER = {"name": "Sampler", "type": "SurfaceSampler"}


@pytest.fixture
def sparks(benches):
    bench = benches.start(engine="5.8")
    bench.person.edit(f"actors.spawn_actor_from_object(unreal.load_asset({SPARKS!r}), unreal.Vector())")
    return bench


def test_a_system_is_placed_on_any_engine_but_tuned_only_on_5_8(bench):
    bench.ok("spawn_actor", source=SPARKS)
    assert bench.now.root("NS_Sparks")["asset"].startswith(SPARKS)
    error = bench.refused_cleanly("set_niagara_parameters", actors=["NS_Sparks"], values={"SpawnRate": 1})
    assert (error["code"], "5.8" in error["message"]) == ("unsupported", True)


def test_parameters_go_back_by_value_beside_the_persons(sparks):
    before = sparks.ok("get_niagara_parameters", actor="NS_Sparks")
    assert list(before["unreadable"]) == ["Shape"]
    values = {"User.SpawnRate": "5", "color": "#FF0000", "Wind": {"x": 3}}
    sparks.ok("set_niagara_parameters", actors=["NS_Sparks"], values=values)
    assert sparks.now.root("NS_Sparks")["overrides"] == {"SpawnRate": 5, "Color": [1, 0, 0, 1], "Wind": [3, 0, 10]}
    sparks.person.edit("actor('NS_Sparks').niagara_component.set_variable_float('SpawnRate', 7)")
    assert [item["property"] for item in sparks.ok("undo")["kept_user_edits"]] == ["SpawnRate"]
    assert sparks.now.root("NS_Sparks")["overrides"] == {"SpawnRate": 7, "Color": [1, 1, 1, 1], "Wind": [0, 0, 10]}


@pytest.mark.parametrize(
    ("actor", "values", "cause"),
    [
        ("NS_Sparks", {"Rate": 1}, "Rate"),
        ("NS_Sparks", {"Shape": SM_CRATE}, "cannot read"),
        ("NS_Sparks", {"SpawnRate": "lots"}, "number"),
        ("Lamp", {"SpawnRate": 1}, "not a NiagaraActor"),
    ],
)
def test_a_parameter_that_cannot_be_set_is_refused(sparks, actor, values, cause):
    assert cause in sparks.refused_cleanly("set_niagara_parameters", actors=[actor], values=values)["message"]


def test_a_graph_that_is_read_builds_the_same_graph(bench):
    bench.ok("create_pcg_graph", asset_path=GRAPH, nodes=NODES, edges=EDGES)
    read = bench.ok("get_pcg_graph", asset_path=GRAPH)
    assert read["nodes"][1] == NODES[1]
    assert read["nodes"][0]["settings"] == {"cell_size": {"x": 250, "y": 100, "z": 100}}
    first = bench.now.assets[GRAPH]["components"]
    bench.ok("undo")
    bench.ok("create_pcg_graph", asset_path=GRAPH, nodes=read["nodes"], edges=read["edges"])
    assert bench.now.assets[GRAPH]["components"] == first


@pytest.mark.parametrize(
    ("nodes", "edges", "cause"),
    [
        ([{"name": "A", "type": "SurfaceSamplr"}], [], "no PCG node"),
        ([{**SAMPLER, "settings": {"loosenes": 1}}], [], "no setting"),
        ([{**SAMPLER, "settings": {"looseness": -1}}], [], "stored 0"),
        ([SAMPLER, SAMPLER], [], "Two nodes"),
        ([SAMPLER], [{"from": "Input", "to": "Sample"}], "no node"),
        ([SAMPLER], [{"from": "Sampler", "to": "Sampler"}], "loop"),
        ([SAMPLER], [{"from": "Input", "to": "Sampler", "to_pin": "In"}], "no pin In"),
    ],
)
def test_a_faulty_graph_leaves_no_asset(bench, nodes, edges, cause):
    assert cause in bench.refused_cleanly("create_pcg_graph", asset_path=GRAPH, nodes=nodes, edges=edges)["message"]


def test_a_graph_that_the_person_changed_stays(bench):
    bench.ok("create_pcg_graph", asset_path=GRAPH, nodes=NODES, edges=EDGES)
    bench.person.edit(f"unreal.load_asset({GRAPH!r}).nodes[0].get_settings().set_editor_property('seed', 7)")
    assert [item["target"] for item in bench.ok("undo")["kept_user_edits"]] == [GRAPH]
    assert GRAPH in bench.now.assets


def generated(bench):
    return [part["static_mesh"] for part in bench.now.actor("Yard")["components"].values() if "static_mesh" in part]


@pytest.mark.parametrize("level", [None, OPEN])
def test_what_is_generated_goes_with_the_agents_volume(bench, level):
    if level:
        bench.person.open(level)
    before = bench.state
    bench.ok("begin_agent_session", name="Yard")
    bench.ok("create_pcg_graph", asset_path=GRAPH, nodes=NODES, edges=EDGES)
    bench.ok("spawn_actor", source="PCGVolume", label="Yard")
    assert "no graph" in bench.refused_cleanly("generate_pcg", actors=["Yard"])["message"]
    bench.ok("assign_pcg_graph", actors=["Yard"], graph=GRAPH)
    for clean_up, count in [(False, 1), (True, 0), (False, 1), (False, 1)]:
        bench.ok("generate_pcg", actors=["Yard"], clean_up=clean_up)
        assert generated(bench) == [f"{SM_CRATE}.SM_Crate"] * count
    bench.ok("save_level")
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert bench.state == before


def test_a_graph_is_not_replaced(bench):
    bench.ok("spawn_actor", source="PCGVolume", label="Yard")
    for path in (GRAPH, f"{GRAPH}2"):
        bench.ok("create_pcg_graph", asset_path=path, nodes=[], edges=[])
    bench.ok("assign_pcg_graph", actors=["Yard"], graph=GRAPH)
    assert "overrides" in bench.refused_cleanly("assign_pcg_graph", actors=["Yard"], graph=f"{GRAPH}2")["message"]


def test_a_locked_actor_is_not_generated(bench):
    bench.ok("spawn_actor", source="PCGVolume", label="Yard")
    bench.person.edit("actor('Yard').set_editor_property('tags', ['AgentLocked'])")
    assert bench.refused_cleanly("generate_pcg", actors=["Yard"], clean_up=True)["code"] == "locked"
