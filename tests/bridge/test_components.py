"""Components that are added to placed actors, and splines."""

import pytest
from pytest import approx

from bridge.support import M_CRATE, MI_RED, MI_WALL, SM_CRATE

PERSONS_SPLINE = """
    data = unreal.get_engine_subsystem(unreal.SubobjectDataSubsystem)
    owner = data.k2_gather_subobject_data_for_instance(actor("Crate"))[0]
    data.add_new_subobject(unreal.AddNewSubobjectParams(owner, unreal.SplineComponent.static_class()))
    actor("Crate").get_component_by_class(unreal.SplineComponent).add_points([unreal.SplinePoint(
        2, [300, 50, 0], [9, 0, 0], [0, 9, 0], [0, 0, 0], [1, 2, 2], unreal.SplinePointType.CURVE_CUSTOM_TANGENT
    )])
"""


def add(bench, kind="PointLight", name="Glow", on="Crate", **more):
    return bench.ok("add_component", actors=[on], name=name, **{"class": kind}, **more)


def remove(bench, name="Glow"):
    return bench.ok("remove_component", actors=["Crate"], component=name)


def tune(bench, **values):
    return bench.ok("set_properties", targets=["Crate"], values={f"Glow.{key}": v for key, v in values.items()})


def person_tunes(bench, name, value):
    light = "actor('Crate').get_component_by_class(unreal.PointLightComponent)"
    bench.person.edit(f"{light}.set_editor_property({name!r}, {value})")


def parts(bench, label="Crate"):
    return bench.now.actor(label)["components"]


def rolls_back(bench, before):
    report = bench.ok("rollback_agent_session")
    assert report["verdict"] == "pass", report
    assert bench.state == before


STEPS = {
    "a": add,
    "r": remove,
    "t": lambda bench: tune(bench, intensity=3, relative_location=[0, 0, 9]),
    "u": lambda bench: tune(bench, intensity=5000, source_radius=4),
    "c": lambda bench: add(bench, "Box", "Child", parent="Glow"),
    "s": lambda bench: bench.ok("save_level"),
    "d": lambda bench: bench.ok("delete_actors", actors=["Crate"]),
}


@pytest.mark.parametrize(
    ("earlier", "session"),
    [("", "atu"), ("", "atr"), ("", "atrau"), ("", "acts"), ("", "atd"), ("at", "ur"), ("at", "urat"), ("ats", "rs")],
)
def test_any_life_of_a_component_rolls_back(either_bench, earlier, session):
    for step in earlier:
        STEPS[step](either_bench)
    before = either_bench.dump()
    either_bench.ok("begin_agent_session")
    for step in session:
        STEPS[step](either_bench)
    rolls_back(either_bench, before["state"])
    assert either_bench.dump()["disk"] == before["disk"]


def test_a_removed_component_comes_back_with_the_persons_values(bench):
    add(bench)
    bench.ok("begin_agent_session")
    tune(bench, intensity=3, source_radius=4)
    person_tunes(bench, "intensity", 77)
    remove(bench)
    report = bench.ok("rollback_agent_session")
    assert [item["property"] for item in report["kept_user_edits"]] == ["Glow.intensity"]
    assert parts(bench)["Glow"]["intensity"] == 77 and "source_radius" not in parts(bench)["Glow"]


@pytest.mark.parametrize("force", [False, True])
def test_a_component_that_the_person_changed_stays_unless_forced(bench, force):
    bench.ok("begin_agent_session")
    add(bench, "Box", "Holder")
    add(bench, parent="Holder")
    tune(bench, intensity=3)
    person_tunes(bench, "source_radius", 8)
    theirs = parts(bench)
    report = bench.ok("rollback_agent_session", include_user_edits=force)
    assert sorted(item["property"] for item in report["kept_user_edits"]) == ([] if force else ["Glow", "Holder"])
    assert parts(bench) == ({"StaticMeshComponent0": theirs["StaticMeshComponent0"]} if force else theirs)


def test_adding_is_not_reverted_from_under_a_later_step(bench):
    step = add(bench)["step"]
    tune(bench, intensity=3)
    assert "Take that step back first" in bench.ok("revert_step", step=step)["unresolved"][0]["reason"]
    assert parts(bench)["Glow"]["intensity"] == 3


def test_what_only_an_added_component_uses_goes_with_it(bench):
    before = bench.state
    bench.ok("begin_agent_session")
    bench.ok("create_material_instance", asset_path=MI_RED, parent=M_CRATE)
    bench.ok("spawn_actor", source="PointLight", label="New")
    for actor in ("Crate", "New"):
        add(bench, "StaticMesh", "Lid", actor, values={"static_mesh": SM_CRATE, "override_materials": [MI_RED]})
    assert parts(bench, "New")["Lid"]["mobility"] == "STATIONARY"
    rolls_back(bench, before)


def test_an_added_component_survives_a_save_and_ctrl_z_of_its_second_life(benches, bench):
    add(bench, values={"intensity": 9})
    first = bench.state
    remove(bench)
    add(bench, "Box")
    bench.person.ctrl_z()
    bench.person.ctrl_z()
    assert bench.state == first
    bench.ok("save_level")
    assert benches.reopen().state == first


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"class": "LightComponent"}, "cannot make"),
        ({"class": "StaticMeshActor"}, "not a kind of ActorComponent"),
        ({"class": "Box", "name": "tags"}, "already has"),
        ({"class": "Box", "name": "My.Box"}, "cannot be a component's name"),
        ({"class": "Box", "parent": "Mast"}, "no component 'Mast'"),
        ({"class": "Box", "values": {"extent": 3}}, "no property 'extent'"),
        ({"class": "StaticMesh", "values": {"static_mesh": MI_WALL}}, "MaterialInstanceConstant"),
    ],
)
def test_a_component_that_cannot_be_added_says_why(bench, params, cause):
    assert cause in bench.refused_cleanly("add_component", actors=["Crate"], **params)["message"]


def test_only_an_added_component_with_nothing_on_it_is_removed(bench):
    add(bench)
    add(bench, "Box", "Child", parent="Glow")
    listed = bench.ok("list_components", actor="Crate")["components"]
    rows = [(row["name"], row["parent"], row["removable"]) for row in listed]
    root = "static_mesh_component"
    assert rows == [(root, None, False), ("Glow", root, True), ("Child", "Glow", True)]
    for name, cause in (("Glow", "holds Child"), (root, "belongs to the actor's class")):
        assert cause in bench.refused_cleanly("remove_component", actors=["Crate"], component=name)["message"]


def test_a_spline_is_read_and_shaped_in_world_space_and_keeps_hand_made_tangents(bench):
    bench.ok("set_transform", actors=["Crate"], rotation={"yaw": 90}, scale=2)
    bench.person.edit(PERSONS_SPLINE)
    before, custom = bench.state, parts(bench)["Spline"]["points"][2]
    bench.ok("begin_agent_session")
    read = bench.ok("get_spline", actor="Crate")
    assert (read["points"][2], list(read["details"])) == ({"x": 100, "y": 600, "z": 50}, ["2"])
    assert bench.ok("set_spline", actor="Crate", points=read["points"])["step"] is None
    bench.ok("set_spline", actor="Crate", points=[*read["points"], [200, 1000, 50]], closed=True)
    points = parts(bench)["Spline"]["points"]
    assert points[2] == custom and tuple(points[3]["position"].values()) == approx((500, 0, 0))
    remove(bench, "Spline")
    rolls_back(bench, before)


def test_a_spline_that_the_person_reshaped_is_not_overwritten_or_removed(bench):
    bench.ok("begin_agent_session")
    bench.ok("create_spline", points=[[0, 0, 0], [300, 400, 0]], label="Path")
    assert bench.ok("get_spline", actor="Path")["length"] == approx(500)
    bench.person.edit("""
        spline = actor("Path").get_component_by_class(unreal.SplineComponent)
        spline.modify()
        spline.add_points([unreal.SplinePoint(2, [900, 0, 0])])
    """)
    assert bench.refused_cleanly("set_spline", actor="Path", point_type="linear")["code"] == "conflict"
    assert bench.ok("rollback_agent_session")["kept_user_edits"][0]["target"] == "Path"
    assert len(parts(bench, "Path")["Spline"]["points"]) == 3
