"""One call takes a session back, and keeps the person's work."""

import json
import os

import pytest

from bridge.support import (
    DEMO,
    INTENSITY,
    M_CRATE,
    M_UNUSED,
    MATERIAL,
    MI_CRATE,
    MI_RED,
    OTHER,
    without_identities,
)

WORK = {
    "values": [
        ("set_properties", {"targets": ["Lamp"], "values": {INTENSITY: 1, "label": "Key", "folder": "A/B"}}),
        ("set_transform", {"where": {"label": "*"}, "rotation": {"pitch": 90, "yaw": 370}, "scale": 2}),
        ("set_material_properties", {"asset_path": MI_CRATE, "values": {"Roughness": 0.1, "Tint": "#F80"}}),
        ("set_material_properties", {"asset_path": M_CRATE, "values": {"two_sided": True}}),
    ],
    "spawned actors": [
        ("spawn_actor", {"source": "SM_Crate", "label": "Box"}),
        ("spawn_actor", {"source": "PointLight", "label": "Fill"}),
        ("set_transform", {"actors": ["Box"], "location": [1, 2, 3]}),
        ("delete_actors", {"actors": ["Fill"]}),
    ],
    "created assets": [
        ("create_material_instance", {"asset_path": MI_RED, "parent": M_CRATE}),
        ("create_material_instance", {"asset_path": "/Game/New/MI_Child", "parent": MI_RED}),
        ("set_material_properties", {"asset_path": MI_RED, "values": {"Tint": "#F00"}}),
        ("set_properties", {"targets": ["Crate"], "values": {MATERIAL: "/Game/New/MI_Child"}}),
    ],
    "deleted actors": [
        ("set_transform", {"actors": ["Crate"], "location": [1, 2, 3]}),
        ("delete_actors", {"actors": ["Crate", "Lamp"]}),
        ("set_transform", {"actors": ["Sun"], "location": [1, 2, 3]}),
    ],
    "deleted and moved assets": [
        ("delete_assets", {"assets": [M_UNUSED]}),
        ("duplicate_asset", {"asset_path": M_CRATE, "destination": M_UNUSED}),
        ("move_asset", {"asset_path": MI_CRATE, "destination": "/Game/Moved/"}),
        ("set_material_properties", {"asset_path": "/Game/Moved/MI_Crate", "values": {"Roughness": 0.1}}),
    ],
}


@pytest.fixture
def bench(either_bench):
    either_bench.ok("begin_agent_session", name="Work")
    return either_bench


def roll_back(bench, **options):
    return bench.ok("rollback_agent_session", **options)


def targets(items):
    return [item["target"] for item in items]


@pytest.mark.parametrize("saved_by", ["nobody", "the agent", "the person"])
@pytest.mark.parametrize("work", WORK)
def test_a_rollback_restores_memory_and_files_and_leaves_no_redo(bench, work, saved_by):
    before = bench.dump()
    for command, params in WORK[work]:
        bench.ok(command, **params)
    if saved_by == "the agent":
        bench.ok("save_pending_edits")
    elif saved_by == "the person":
        bench.person.save_all()
    report = roll_back(bench)
    assert (report["verdict"], report["undone"]) == ("pass", len(WORK[work])), report
    bench.person.ctrl_y()
    assert (bench.state, bench.dump()["disk"]) == (before["state"], before["disk"])
    assert bench.refused("redo")["code"] == "not_found"
    assert bench.refused("get_agent_session")["code"] == "no_session"


@pytest.mark.parametrize("work", WORK)
def test_a_preview_changes_nothing_and_foretells_the_report(bench, work):
    for command, params in WORK[work]:
        bench.ok(command, **params)
    bench.ok("save_pending_edits")
    before, preview = bench.dump(), roll_back(bench, dry_run=True)
    assert bench.dump() == before
    report = roll_back(bench)
    for key in ("verdict", "undone", "removed_assets", "restored_assets", "resaved", "saved_on_disk", "recreated"):
        assert preview[key] == report[key], key


def test_an_empty_session_rolls_back_to_no_effect(bench):
    bench.person.dim("Sun", 3)
    before = bench.dump()
    assert roll_back(bench)["undone"] == 0
    assert bench.dump() == before


def test_work_from_before_the_session_stays(either_bench):
    either_bench.dim("Lamp", 1)
    either_bench.ok("begin_agent_session")
    either_bench.dim("Lamp", 2)
    roll_back(either_bench)
    assert either_bench.now.intensity("Lamp") == 1


def test_the_sessions_undo_of_earlier_work_is_taken_back_too(either_bench):
    either_bench.dim("Lamp", 1)
    either_bench.ok("begin_agent_session")
    either_bench.ok("undo")
    roll_back(either_bench)
    assert either_bench.now.intensity("Lamp") == 1


def test_the_persons_value_is_kept_and_reported(bench):
    bench.dim("Lamp", 1)
    bench.lift("Lamp", 5)
    bench.person.dim("Lamp", 2)
    report = roll_back(bench)
    assert (report["verdict"], targets(report["kept_user_edits"])) == ("pass_with_warnings", ["Lamp"])
    assert (bench.now.intensity("Lamp"), bench.now.location("Lamp")) == (2, (0, 0, 300))


def test_include_user_edits_overwrites_only_what_the_session_touched(bench):
    bench.dim("Lamp", 1)
    bench.ok("spawn_actor", source="PointLight", label="Fill")
    bench.person.dim("Lamp", 2)
    bench.person.move("Fill", 1, 2, 3)
    bench.person.move("Lamp", 1, 2, 3)
    assert roll_back(bench, include_user_edits=True)["kept_user_edits"] == []
    assert "Fill" not in bench.now.labels()
    assert (bench.now.intensity("Lamp"), bench.now.location("Lamp")) == (5000, (1, 2, 3))


def test_what_was_kept_can_be_overwritten_by_a_second_rollback(bench):
    bench.dim("Lamp", 1)
    bench.person.dim("Lamp", 2)
    roll_back(bench)
    roll_back(bench, session="Work", include_user_edits=True)
    assert bench.now.intensity("Lamp") == 5000


def test_an_ended_session_is_rolled_back_by_name_once(bench):
    bench.dim("Lamp", 1)
    bench.ok("end_agent_session")
    bench.lift("Crate", 75)
    assert roll_back(bench, session="work")["undone"] == 1
    assert roll_back(bench, session="Work")["undone"] == 0
    assert (bench.now.intensity("Lamp"), bench.now.location("Crate")) == (5000, (200, 0, 75))


def tie_the_crate(bench):
    """It gets a parent, a child and a camera that looks at it."""
    bench.person.edit("""
        camera = actors.spawn_actor_from_class(unreal.CineCameraActor, unreal.Vector())
        camera.set_actor_label("Camera")
        tracking = unreal.CameraLookatTrackingSettings(actor_to_track=actor("Crate"))
        camera.set_editor_property("lookat_tracking_settings", tracking)
        actor("Crate").set_editor_property("tags", ["Loot"])
    """)
    bench.person.move("Crate", 0.123456789, 2, 3)
    bench.person.attach("Crate", "Floor")
    bench.person.attach("Lamp", "Crate")


def test_a_deleted_actor_comes_back_exactly_with_its_ties(bench):
    tie_the_crate(bench)
    before = bench.state
    bench.ok("delete_actors", actors=["Crate"])
    assert roll_back(bench)["recreated"] == []
    assert bench.state == before


def test_under_a_step_of_the_persons_a_deleted_actor_comes_back_as_a_copy_with_its_ties(bench):
    tie_the_crate(bench)
    before, actor_id = bench.now, bench.ok("get_actor", actor="Crate")["id"]
    bench.ok("delete_actors", actors=["Crate"])
    bench.person.dim("Sun", 3)
    reply = bench.call("rollback_agent_session")
    assert reply["data"]["recreated"] == [{"id": actor_id, "label": "Crate"}]
    assert "Sequencer" in reply["warnings"][0]
    assert (bench.person.parent_of("Crate"), bench.person.parent_of("Lamp")) == ("Floor", "Crate")
    now = bench.now
    assert now.actor("Camera")["lookat_tracking_settings"]["actor_to_track"].endswith(now.actor("Crate")["name"])
    assert (now.root("Crate"), now.actor("Crate")["tags"]) == (before.root("Crate"), ["Loot"])
    assert (now.location("Lamp"), now.intensity("Sun")) == (before.location("Lamp"), 3)
    assert bench.ok("get_actor", actor=actor_id)["label"] == "Crate"


def test_a_parent_and_child_deleted_together_come_back_attached(bench):
    tie_the_crate(bench)
    before = bench.now
    bench.ok("delete_actors", actors=["Floor", "Lamp", "Camera", "Crate"])
    bench.person.dim("Sun", 3)
    assert len(roll_back(bench)["recreated"]) == 4
    assert (bench.person.parent_of("Crate"), bench.person.parent_of("Lamp")) == ("Floor", "Crate")
    now = bench.now
    assert now.actor("Camera")["lookat_tracking_settings"]["actor_to_track"].endswith(now.actor("Crate")["name"])
    assert [now.location(label) for label in now.labels()] == [before.location(label) for label in before.labels()]


def test_a_deleted_actor_comes_back_with_the_sessions_own_new_asset_gone(bench):
    bench.person.dim("Sun", 2)
    before = bench.state
    bench.ok("create_material_instance", asset_path=MI_RED, parent=M_CRATE)
    bench.ok("set_properties", targets=["Crate"], values={MATERIAL: MI_RED})
    bench.ok("delete_actors", actors=["Crate"])
    bench.person.dim("Sun", 3)
    bench.person.dim("Sun", 2)
    assert roll_back(bench)["removed_assets"] == [MI_RED]
    assert without_identities(bench.state) == without_identities(before)


def test_a_rollback_works_after_a_level_load_wiped_the_undo_history(bench):
    before = bench.state
    bench.dim("Lamp", 1)
    bench.ok("delete_actors", actors=["Crate"])
    bench.person.save_all()
    bench.person.open(OTHER)
    bench.person.open(DEMO)
    assert roll_back(bench)["resaved"] == [DEMO]
    assert without_identities(bench.state) == without_identities(bench.dump()["disk"]) == without_identities(before)


def test_a_rollback_visits_each_level_and_ends_in_the_first(bench):
    before = bench.state
    bench.dim("Lamp", 1)
    bench.ok("save_level")
    bench.ok("open_level", level=OTHER)
    bench.dim("OtherLamp", 1)
    bench.ok("save_level")
    bench.dim("OtherLamp", 2)
    assert roll_back(bench)["resaved"] == [DEMO, OTHER]
    assert bench.state == bench.dump()["disk"] == before


def test_a_rollback_returns_to_the_level_that_the_person_opened(bench):
    bench.dim("Lamp", 1)
    bench.ok("save_level")
    bench.person.open(OTHER)
    roll_back(bench)
    assert (bench.state["level"], bench.disk.intensity("Lamp", DEMO)) == (OTHER, 5000)


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_rollback_that_would_drop_the_persons_unsaved_level_is_refused(bench, dry_run):
    bench.dim("Lamp", 1)
    bench.ok("save_level")
    bench.ok("open_level", level=OTHER)
    bench.person.move("OtherFloor", 1, 2, 3)
    bench.dim("OtherLamp", 1)
    error = bench.refused_cleanly("rollback_agent_session", dry_run=dry_run)
    assert error["code"] == "unsaved_changes"
    assert OTHER in error["message"]
    bench.person.save_all()
    roll_back(bench)
    disk = bench.disk
    assert (disk.intensity("Lamp", DEMO), disk.intensity("OtherLamp", OTHER)) == (5000, 5000)
    assert disk.location("OtherFloor", OTHER) == (1, 2, 3)


def test_the_persons_unsaved_edit_above_the_agents_also_refuses_a_level_switch(bench):
    bench.dim("Lamp", 1)
    bench.ok("save_level")
    bench.ok("open_level", level=OTHER)
    bench.dim("OtherLamp", 1)
    bench.person.move("OtherFloor", 1, 2, 3)
    assert bench.refused_cleanly("rollback_agent_session")["code"] == "unsaved_changes"


def test_an_edit_of_a_read_only_file_is_refused_before_it_starts(bench):
    bench.file(MI_CRATE).chmod(0o444)
    bench.file(DEMO, ".umap").chmod(0o444)
    for command, params in [
        ("set_material_properties", {"asset_path": MI_CRATE, "values": {"Roughness": 1}}),
        ("spawn_actor", {"source": "PointLight"}),
        ("delete_actors", {"actors": ["Lamp"]}),
        ("move_asset", {"asset_path": M_CRATE, "destination": "/Game/Moved/"}),
    ]:
        assert bench.refused_cleanly(command, **params)["code"] == "read_only"


def test_a_file_that_became_read_only_is_not_saved_again(bench):
    bench.dim("Lamp", 1)
    bench.ok("save_level")
    bench.file(DEMO, ".umap").chmod(0o444)
    assert roll_back(bench)["saved_on_disk"] == [DEMO]
    assert (bench.now.intensity("Lamp"), bench.disk.intensity("Lamp")) == (5000, 1)
    assert not bench.file(DEMO, ".umap").stat().st_mode & 0o222


def test_a_created_asset_whose_file_became_read_only_stays_and_is_reported(bench):
    bench.ok("create_material_instance", asset_path=MI_RED, parent=M_CRATE)
    bench.ok("save_assets", assets=[MI_RED])
    bench.dim("Lamp", 1)
    bench.file(MI_RED).chmod(0o444)
    assert targets(roll_back(bench)["unresolved"]) == [MI_RED]
    assert MI_RED in bench.disk.assets
    assert bench.now.intensity("Lamp") == 5000


def replace_file(file, old, new):
    """As a sync from source control does."""
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")
    os.utime(file, ns=(file.stat().st_atime_ns, file.stat().st_mtime_ns + 10**6))
    return file.read_bytes()


def test_a_file_that_someone_replaced_is_not_overwritten(bench):
    bench.dim("Lamp", 1)
    bench.ok("save_level")
    theirs = replace_file(bench.file(DEMO, ".umap"), json.dumps("Floor"), json.dumps("Their floor"))
    assert roll_back(bench)["saved_on_disk"] == [DEMO]
    assert bench.file(DEMO, ".umap").read_bytes() == theirs
    assert bench.now.intensity("Lamp") == 5000


def test_a_created_asset_whose_file_someone_replaced_is_not_removed(bench):
    bench.ok("create_material_instance", asset_path=MI_RED, parent=M_CRATE)
    bench.ok("save_assets", assets=[MI_RED])
    theirs = replace_file(bench.file(MI_RED), "M_Crate", "M_Unused")
    assert roll_back(bench)["verdict"] == "pass_with_warnings"
    assert bench.file(MI_RED).read_bytes() == theirs


def work_then_crash(editor):
    """Saves one edit and not three others. Gives the states before and after the work."""
    before = editor.dump()["state"]
    editor.ok("begin_agent_session", name="Work")
    editor.ok("set_properties", targets=["Lamp"], values={INTENSITY: 1})
    editor.ok("save_level")
    editor.ok("create_material_instance", asset_path=MI_RED, parent=M_CRATE)
    editor.ok("spawn_actor", source="SM_Crate", label="Box")
    editor.ok("set_properties", targets=["Box"], values={MATERIAL: MI_RED})
    after = editor.dump()["state"]
    editor.kill()
    editor.restart()
    return before, after


def test_a_rollback_works_after_a_kill(mock_editor):
    before, _ = work_then_crash(mock_editor)
    reply = mock_editor.call("rollback_agent_session")
    assert "3 unsaved" in reply["warnings"][0]
    assert (reply["data"]["verdict"], reply["data"]["resaved"]) == ("pass", [DEMO])
    assert mock_editor.ok("recover_work")["changes"] == []
    assert mock_editor.dump()["state"] == mock_editor.dump()["disk"] == before


def test_recover_work_applies_the_lost_steps_once_and_they_can_be_rolled_back(mock_editor):
    before, after = work_then_crash(mock_editor)
    for applied in (3, 0):
        assert mock_editor.ok("recover_work")["applied"] == applied
        assert without_identities(mock_editor.dump()["state"]) == without_identities(after)
    assert roll_back(mock_editor)["verdict"] == "pass"
    assert mock_editor.dump()["state"] == mock_editor.dump()["disk"] == before
