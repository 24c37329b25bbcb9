"""Opening and saving levels, and placing actors in them."""

import pytest

from bridge.support import DEMO, M_CRATE, M_UNUSED, OTHER


@pytest.mark.parametrize("who", ["person", "agent"])
def test_a_level_with_unsaved_changes_is_not_left(bench, who):
    (bench.person if who == "person" else bench).dim("Lamp", 1)
    error = bench.refused_cleanly("open_level", level=OTHER)
    assert error["code"] == "unsaved_changes"
    assert DEMO in error["message"]


def test_an_unsaved_asset_survives_a_level_change(bench):
    bench.person.set_on_asset(M_UNUSED, "two_sided", True)
    bench.ok("open_level", level="other")
    assert (bench.state["level"], bench.dump()["dirty"]) == (OTHER, [M_UNUSED])


def test_opening_the_open_level_does_nothing(bench):
    bench.dim("Lamp", 1)
    bench.ok("save_level")
    before = bench.dump()
    assert bench.ok("open_level", level=DEMO)["step"] is None
    assert bench.dump() == before


def test_only_a_level_is_opened(bench):
    assert "is a Material" in bench.refused_cleanly("open_level", level=M_CRATE)["message"]
    assert OTHER in bench.refused_cleanly("open_level", level="/Game/Maps/Othr")["allowed"]


def test_a_map_left_loaded_refuses_a_level_change_that_would_crash(bench):
    bench.python("import sys; sys.modules['unreal'].held = unreal.load_asset('/Game/Maps/Open')")
    assert "/Game/Maps/Open" in bench.refused_cleanly("open_level", level=OTHER)["message"]


def test_no_read_leaves_a_map_loaded(bench):
    bench.refused("get_properties", target=OTHER)
    bench.refused("spawn_actor", source=OTHER)
    bench.refused("duplicate_asset", asset_path=OTHER, destination="/Game/Maps/Copy")
    bench.ok("list_assets")
    bench.person.open("/Game/Maps/Open")
    assert bench.state["level"] == "/Game/Maps/Open"


def test_save_level_saves_the_level_and_no_asset(bench):
    bench.person.set_on_asset(M_UNUSED, "two_sided", True)
    bench.dim("Lamp", 1)
    assert bench.ok("save_level")["saved"] == [DEMO]
    assert (bench.disk.intensity("Lamp"), bench.dump()["dirty"]) == (1, [M_UNUSED])
    assert bench.ok("save_level")["saved"] == []


def test_a_read_only_level_is_not_saved(bench):
    bench.dim("Lamp", 1)
    bench.file(DEMO, ".umap").chmod(0o444)
    assert bench.refused_cleanly("save_level")["code"] == "read_only"


def test_an_untitled_level_is_edited_and_rolled_back_but_not_saved(bench):
    bench.python("unreal.EditorLoadingAndSavingUtils.new_blank_map(False)")
    before = bench.state
    bench.ok("begin_agent_session")
    bench.ok("spawn_actor", source="PointLight")
    assert "untitled" in bench.refused_cleanly("save_level")["message"]
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert bench.state == before


def test_get_world_info_shows_the_selection_and_what_is_unsaved(bench):
    bench.person.select("Sun")
    bench.person.dim("Lamp", 1)
    info = bench.ok("get_world_info")
    assert (info["level"], info["actor_count"], info["unsaved"]) == (DEMO, 6, [DEMO])
    assert [actor["label"] for actor in info["selected"]] == ["Sun"]


def test_a_spawned_actor_is_as_asked(bench):
    placement = {"location": [1, 2, 3], "rotation": {"yaw": 90}, "scale": 2, "folder": " Props\\Big/ "}
    reply = bench.ok("spawn_actor", source="/Engine/BasicShapes/Cube", label="Kiste ü 箱", **placement)["actor"]
    actor, root = bench.now.actor("Kiste ü 箱"), bench.now.root("Kiste ü 箱")
    assert (actor["actor_guid"], actor["class"], actor["folder"]) == (reply["id"], "StaticMeshActor", "Props/Big")
    assert (root["relative_rotation"]["yaw"], root["relative_scale3d"]["z"]) == (90, 2)
    assert bench.now.location("Kiste ü 箱") == (1, 2, 3)


def test_an_attached_actor_is_placed_in_world_space_and_put_back(either_bench):
    bench = either_bench
    bench.person.attach("Crate", "Floor")
    before = bench.state
    bench.ok("set_transform", actors=["Crate", "Floor"], location={"z": 500}, rotation={"yaw": 90})
    for label, x in (("Crate", 200), ("Floor", 0)):
        location = bench.person.run(f"result = actor({label!r}).get_actor_location()")
        assert location == pytest.approx({"x": x, "y": 0, "z": 500}, abs=1e-6)
    bench.ok("undo")
    assert bench.state == before


def test_a_deleted_actors_children_stay_where_they_are(either_bench):
    either_bench.person.attach("Lamp", "Floor")
    either_bench.ok("delete_actors", actors=["Floor"])
    assert either_bench.now.location("Lamp") == (0, 0, 300)
