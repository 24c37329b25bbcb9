"""Labels, folders, tags, attachment, the selection, meshes and materials, and the list of properties."""

import pytest
from pytest import approx

from bridge.support import M_UNUSED, MI_WALL, OPEN, SM_CRATE

COLUMN, BOULDER = "/Game/Ruins/SM_Column", "/Game/Ruins/SM_Boulder"


def pose(bench, label):
    return bench.person.run(
        f"result = [n for p in actor({label!r}).get_actor_transform().to_tuple() for n in p.to_tuple()]"
    )


def overrides(bench, label):
    return [path and path.partition(".")[0] for path in bench.now.root(label).get("override_materials", [])]


def test_labels_tags_and_folders_change_in_bulk(bench):
    bench.person.edit("actor('Lamp').set_editor_property('tags', ['Warm', 'Old'])")
    lights = {"class": "Light"}
    bench.ok("organize_actors", where=lights, label="{class}_{n}", add_tags=["warm", "Lit"], remove_tags=["OLD"])
    assert bench.now.actor("PointLight_1")["tags"] == ["Warm", "Lit"]
    assert bench.now.actor("DirectionalLight_2")["tags"] == ["warm", "Lit"]
    bench.ok("organize_actors", where=lights, find="Light_", folder="Set/Lights")
    bench.ok("organize_actors", where={"folder": "set"}, folder="Stage", keep_subfolders=True)
    assert bench.now.actor("Point1")["folder"] == "Stage/Lights"
    summary = bench.ok("summarize_outliner")
    assert (summary["folders"], summary["tags"]["Lit"]) == ({"Stage/Lights": 2}, 2)
    bench.ok("organize_actors", actors=["Point1"], folder="/")
    assert "folder" not in bench.now.actor("Point1")
    assert "{n}" in bench.refused_cleanly("organize_actors", where=lights, label="L{index}")["allowed"]


@pytest.mark.parametrize("absolute", [False, True])
def test_attaching_and_detaching_leave_an_actor_where_it_stands(either_bench, absolute):
    bench = either_bench
    bench.ok("set_transform", actors=["Crate"], rotation={"yaw": 30, "pitch": 10}, scale=[2, 3, 4])
    bench.ok("set_properties", targets=["Lamp"], values={"root_component.absolute_scale": absolute})
    before, stood = bench.state, pose(bench, "Lamp")
    bench.ok("attach_actors", actors=["Lamp"], parent="Crate")
    assert (bench.person.parent_of("Lamp"), pose(bench, "Lamp")) == ("Crate", approx(stood, abs=1e-3))
    bench.ok("detach_actors", where={"label": "*"})
    assert (bench.person.parent_of("Lamp"), pose(bench, "Lamp")) == (None, approx(stood, abs=1e-3))
    bench.ok("undo", steps=2)
    assert bench.state == before


def test_an_actor_snaps_to_a_socket(bench):
    bench.person.run(f"""
        socket = unreal.StaticMeshSocket(outer=unreal.load_asset({SM_CRATE!r}))
        socket.set_editor_properties({{"socket_name": "Lid", "relative_location": [0, 0, 60]}})
        unreal.load_asset({SM_CRATE!r}).add_socket(socket)
    """)
    assert bench.refused_cleanly("attach_actors", actors=["Lamp"], parent="Crate", socket="Top")["allowed"] == ["Lid"]
    bench.ok("attach_actors", actors=["Sun"], parent="Crate", socket="lid")
    bench.ok("attach_actors", actors=["Lamp"], parent="Crate", socket="lid", snap=True)
    assert (pose(bench, "Sun")[:3], pose(bench, "Lamp")[:3]) == ([0, 0, 1000], [200, 0, 110])


def test_an_attachment_that_the_engine_would_ignore_is_refused(bench):
    bench.ok("attach_actors", actors=["Crate"], parent="Floor")
    assert "own ancestor" in bench.refused_cleanly("attach_actors", actors=["Floor"], parent="Crate")["message"]
    assert "mobility" in bench.refused_cleanly("attach_actors", actors=["Crate"], parent="Lamp")["hint"]


def test_a_locked_child_holds_its_parent_still(bench):
    bench.ok("attach_actors", actors=["Lamp"], parent="Crate")
    bench.editor.lock_movement("Lamp")
    calls = {"vary_transforms": {"tilt": 5}, "snap_to_ground": {"sink": 5}, "attach_actors": {"parent": "Floor"}}
    for command, params in calls.items():
        assert bench.refused_cleanly(command, actors=["Crate"], **params)["locked"] == "Lamp"


def test_attaching_leaves_the_parents_file_alone(bench):
    bench.ok("open_level", level=OPEN)
    bench.ok("attach_actors", actors=["NearLamp"], parent="NearRock")
    assert len(bench.dump()["dirty"]) == 1


def test_selecting_makes_no_undo_step(bench):
    for mode, names, selected in (
        ("replace", ["Crate", "Sun"], ["Crate", "Sun"]),
        ("add", ["Lamp"], ["Crate", "Sun", "Lamp"]),
        ("remove", ["Sun"], ["Crate", "Lamp"]),
        ("clear", None, []),
    ):
        bench.ok("select_actors", actors=names, mode=mode)
        assert bench.person.selection() == selected
    assert bench.dump()["undo"] == []


def test_materials_go_by_slot_name_or_index(bench):
    bench.ok("spawn_actor", source=COLUMN, label="Pillar")
    reply = bench.call("assign_material", where={"label": "*"}, material=MI_WALL, slot="trim")
    assert (overrides(bench, "Pillar"), overrides(bench, "Crate")) == ([None, MI_WALL], [])
    assert "Crate" in reply["warnings"][0]
    bench.ok("assign_material", actors=["Pillar"], material=M_UNUSED, slot=0)
    bench.ok("assign_material", actors=["Pillar"], material="None", replace=MI_WALL)
    assert overrides(bench, "Pillar") == [M_UNUSED]
    listed = bench.ok("list_components", actor="Pillar")["components"][0]["materials"]
    assert [(slot["slot"], slot["overridden"]) for slot in listed] == [("Shaft", True), ("Trim", False)]
    error = bench.refused_cleanly("assign_material", actors=["Pillar"], material=MI_WALL, slot=2)
    assert error["allowed"] == ["Shaft", "Trim"]
    assert "StaticMesh" in bench.refused_cleanly("assign_material", actors=["Pillar"], material=COLUMN)["message"]


def test_a_mesh_is_swapped_only_where_it_shows(bench):
    bench.ok("add_component", actors=["Floor"], name="Box", values={"static_mesh": SM_CRATE}, **{"class": "StaticMesh"})
    bench.person.assign("Crate", MI_WALL)
    assert bench.refused_cleanly("assign_mesh", actors=["Floor"], meshes=[BOULDER])["code"] == "ambiguous"
    bench.ok("assign_mesh", where={"mesh": SM_CRATE}, meshes=[BOULDER], clear_materials=True)
    shown = [part["static_mesh"].rpartition(".")[2] for part in bench.now.actor("Floor")["components"].values()]
    assert (shown, overrides(bench, "Crate")) == (["Cube", "SM_Boulder"], [])
    assert bench.refused_cleanly("assign_mesh", actors=["Crate"], meshes=[MI_WALL])["code"] == "validation"


def test_properties_are_listed_with_allowed_values_and_override_flags(bench):
    bench.ok("spawn_actor", source="CameraActor", label="Eye")
    (row,) = bench.ok("list_properties", target="Eye", search="exposure method")["properties"]
    assert row["name"] == "camera_component.post_process_settings.auto_exposure_method"
    assert row["override"]["value"] is False
    bench.ok("set_properties", targets=["Eye"], values={row["name"]: row["allowed"][2], row["override"]["name"]: True})
    settings = bench.now.actor("Eye")["components"]["CameraComponent"]["post_process_settings"]
    assert (settings["auto_exposure_method"], settings["override_auto_exposure_method"]) == ("AEM_MANUAL", True)
    defaults = bench.ok("list_properties", search="outer cone", **{"class": "SpotLight"})["properties"]
    assert [(row["name"], row["value"]) for row in defaults] == [("light_component.outer_cone_angle", 44)]


@pytest.mark.parametrize("target", ["Lamp", "Crate", MI_WALL])
def test_each_listed_value_is_valid_input(bench, target):
    rows = bench.ok("list_properties", target=target, limit=1000)["properties"]
    values = {row["name"]: row["value"] for row in rows if "read_only" not in row and "value" in row}
    assert len(values) > 2 and "actor_guid" not in values
    assert bench.ok("set_properties", targets=[target], values=values, dry_run=True)["dry_run"]
