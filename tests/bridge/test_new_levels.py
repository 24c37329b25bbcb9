"""Creating and copying levels, and taking that back."""

import pytest

from bridge.support import DEMO, M_CRATE, MATERIAL, MI_RED, OPEN, OTHER

DUSK = "/Game/Maps/Dusk"


def contents(bench):
    dump = bench.dump()
    return dump["state"], dump["disk"]


def begin(bench, source=DEMO):
    before = contents(bench)
    bench.ok("begin_agent_session", name="Dusk")
    bench.ok("create_level", level=DUSK, copy_of=source)
    return before


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize(("source", "lamp"), [(DEMO, "Lamp"), (OPEN, "NearLamp")])
def test_a_rollback_leaves_a_copy_and_removes_it(either_bench, source, lamp, saved):
    bench = either_bench
    before = begin(bench, source)
    assert bench.now.labels() == bench.now.labels(source)
    bench.dim(lamp, 1)
    bench.ok("spawn_actor", source="PointLight")
    if saved:
        bench.ok("save_level")
    assert bench.disk.intensity(lamp, source) == 5000
    report = bench.ok("rollback_agent_session")
    assert (report["verdict"], report["removed_assets"]) == ("pass", [DUSK]), report
    assert contents(bench) == before
    bench.ok("open_level", level=OTHER)


def test_a_blank_partitioned_level(bench):
    before = contents(bench)
    bench.ok("create_level", level=DUSK, world_partition=True)
    assert bench.ok("get_world_info")["world_partition"]
    assert bench.now.labels() == []
    bench.ok("undo")
    assert contents(bench) == before


def test_a_bare_name_goes_beside_the_source(bench):
    bench.ok("create_level", level="Dusk", copy_of="demo")
    assert bench.state["level"] == DUSK
    assert bench.ok("list_levels")["levels"] == [DEMO, DUSK, OPEN, OTHER]


@pytest.mark.parametrize(
    "params",
    [{"level": OTHER}, {"level": DUSK, "copy_of": M_CRATE}, {"level": "/Game/Maps"}, {"level": "/Game/My Map"}],
)
def test_a_bad_path_is_refused(bench, params):
    assert bench.refused_cleanly("create_level", **params)["code"] == "validation"


def test_unsaved_work_and_a_stray_map_are_refused(bench):
    bench.person.dim("Lamp", 1)
    assert bench.refused_cleanly("create_level", level=DUSK)["code"] == "unsaved_changes"
    bench.person.save_all()
    bench.person.run(f"unreal.load_asset({OTHER!r})")
    assert OTHER in bench.refused_cleanly("create_level", level=DUSK)["message"]


@pytest.mark.parametrize("saver", ["nobody", "person", "agent"])
@pytest.mark.parametrize(("source", "lamp", "prop"), [(DEMO, "Lamp", "Crate"), (OPEN, "NearLamp", "NearRock")])
def test_a_level_that_the_person_worked_in_stays(bench, source, lamp, prop, saver):
    begin(bench, source)
    bench.dim(lamp, 1)
    bench.person.move(prop, 1, 2, 3)
    {"nobody": lambda: None, "person": bench.person.save_all, "agent": lambda: bench.ok("save_level")}[saver]()
    report = bench.ok("rollback_agent_session")
    assert report["removed_assets"] == []
    assert DUSK in [item["target"] for item in report["unresolved" if saver == "nobody" else "kept_user_edits"]]
    assert (bench.now.location(prop, DUSK), bench.now.intensity(lamp, DUSK)) == ((1, 2, 3), 5000)


def test_a_removed_level_comes_back_from_the_trash_with_the_persons_work(bench):
    before = begin(bench, OPEN)
    bench.person.move("NearRock", 1, 2, 3)
    bench.person.save_all()
    bench.ok("rollback_agent_session", include_user_edits=True)
    assert contents(bench) == before
    bench.ok("restore_from_trash", item=DUSK)
    assert bench.disk.labels(DUSK) == bench.disk.labels(OPEN)
    assert bench.disk.location("NearRock", DUSK) == (1, 2, 3)
    assert bench.ok("undo")["verdict"] == "pass"
    assert contents(bench) == before


def test_a_level_that_the_person_opened_stays_until_they_leave_it(bench):
    begin(bench)
    bench.person.open(DUSK)
    report = bench.ok("rollback_agent_session")
    assert "still open" in report["unresolved"][0]["reason"]
    bench.person.open(DEMO)
    assert bench.ok("rollback_agent_session", session="session-1")["removed_assets"] == [DUSK]
    assert DUSK not in bench.disk.assets


def test_a_level_made_from_an_untitled_one_is_closed(bench):
    bench.person.run("unreal.EditorLoadingAndSavingUtils.new_blank_map(False)")
    begin(bench)
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert bench.state["level"].startswith("/Temp/")
    assert DUSK not in bench.disk.assets


def test_the_original_and_its_copy_are_told_apart(bench):
    before = begin(bench)
    for level, intensity in [(DEMO, 1), (DUSK, 2), (DEMO, 3)]:
        bench.read("Lamp", "light_component.intensity")
        bench.dim("Lamp", intensity)
        bench.ok("save_level")
        bench.ok("open_level", level=level)
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert contents(bench) == before


def test_an_asset_that_only_the_copy_uses_goes_with_it(bench):
    before = contents(bench)
    bench.ok("begin_agent_session", name="Red")
    bench.ok("create_material_instance", asset_path=MI_RED, parent=M_CRATE)
    bench.ok("set_properties", targets=["Crate"], values={MATERIAL: MI_RED})
    bench.ok("save_assets", assets=[MI_RED, DEMO])
    bench.ok("create_level", level=DUSK, copy_of=DEMO)
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert contents(bench) == before


def test_redo_brings_back_the_level_and_the_edits_in_it(bench):
    bench.ok("create_level", level=DUSK, copy_of=DEMO)
    bench.dim("Lamp", 1)
    after = bench.state
    bench.ok("undo", steps=2)
    assert DUSK not in bench.disk.assets
    bench.ok("redo")
    assert bench.state == after


def test_a_rollback_after_a_restart(benches):
    bench = benches.start()
    before = begin(bench)
    bench.dim("Lamp", 1)
    bench.ok("save_level")
    bench = benches.reopen()
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert contents(bench) == before


def test_a_checkpoint_from_before_the_level_removes_it(bench):
    bench.configure('approval = "agent"')
    before = contents(bench)
    bench.ok("create_checkpoint", name="Day")
    bench.ok("create_level", level=DUSK, copy_of=DEMO)
    token = bench.refused("restore_checkpoint", checkpoint="Day")["confirm_token"]
    bench.ok("restore_checkpoint", checkpoint="Day", confirm_token=token)
    assert contents(bench) == before


def test_world_settings_are_a_target(bench):
    before = contents(bench)
    bench.ok("begin_agent_session", name="Moon")
    bench.ok("set_properties", targets=["World Settings"], values={"global_gravity_z": -162})
    assert bench.now.assets[DEMO]["settings"]["global_gravity_z"] == -162
    assert bench.read(bench.ok("get_properties", target="WorldSettings")["target"], "global_gravity_z") == -162
    bench.ok("save_level")
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert contents(bench) == before


def test_lighting_is_built_unless_the_level_forbids_it(bench):
    assert bench.ok("build_lighting")["unsaved"] == bench.dump()["dirty"] == [DEMO]
    bench.ok("set_properties", targets=["WorldSettings"], values={"force_no_precomputed_lighting": True})
    assert "force_no_precomputed_lighting" in bench.refused_cleanly("build_lighting")["message"]


def test_a_copy_shares_its_sublevels_and_a_rollback_covers_them(bench):
    bench.person.run(f"""
        world = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_editor_world()
        unreal.EditorLevelUtils.add_level_to_world(world, {OTHER!r}, unreal.LevelStreamingAlwaysLoaded)
    """)
    bench.person.save_all()
    before = contents(bench)
    assert bench.ok("list_levels")["sublevels"] == [OTHER]
    bench.ok("begin_agent_session", name="Dusk")
    assert OTHER in bench.call("create_level", level=DUSK, copy_of=DEMO)["warnings"][0]
    bench.dim("OtherLamp", 1)
    assert bench.ok("save_level")["saved"] == [OTHER]
    assert bench.disk.intensity("OtherLamp", OTHER) == 1
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert contents(bench) == before


def test_with_source_control_the_copy_is_added_and_then_given_up(bench):
    bench.editor.source_control(enabled=True)
    before = begin(bench, OPEN)
    assert DUSK in bench.ok("get_agent_session")["added"]
    report = bench.ok("rollback_agent_session")
    assert (report["verdict"], report["still_open"]) == ("pass", [])
    assert not bench.editor.source_control()["opened"]
    assert contents(bench) == before
