import pytest

from in_process import InProcess
from safety_support import confirmed, person_sets_lamp

MI_CRATE, DEMO = "/Game/Props/MI_Crate", "/Game/Maps/Demo"


@pytest.fixture
def editor(tmp_path):
    with InProcess(tmp_path / "Game") as running:
        yield running


def edit_everywhere(editor):
    person_sets_lamp(editor, "intensity", 7)
    editor.ok("set_material_properties", asset_path=MI_CRATE, values={"Roughness": 0.1})
    editor.ok("create_material_instance", asset_path="/Game/MI_New", parent=MI_CRATE)


def test_unsaved_work_is_listed_with_the_agents_steps(editor):
    edit_everywhere(editor)
    listed = [
        (row["path"], row["never_saved"], row["agent_steps"]) for row in editor.ok("get_pending_edits")["unsaved"]
    ]
    assert listed == [("/Game/MI_New", True, [2]), (DEMO, False, []), (MI_CRATE, False, [1])]


def test_saving_everything_or_only_what_is_named(editor):
    edit_everywhere(editor)
    editor.ok("save_pending_edits", assets=[MI_CRATE])
    assert editor.dump()["dirty"] == ["/Game/MI_New", DEMO]
    editor.ok("save_pending_edits")
    assert editor.dump()["disk"] == editor.dump()["state"]


def test_discarding_needs_confirmation_and_leaves_a_way_back(editor):
    start = editor.dump()
    edit_everywhere(editor)
    edited = editor.dump()["state"]

    data = confirmed(editor, "discard_pending_edits")

    assert editor.dump() == start
    assert editor.ok("get_undo_history")["steps"] == []
    confirmed(editor, "restore_checkpoint", checkpoint=data["safety_checkpoint"])
    assert editor.dump()["state"] == edited


def test_discarding_one_asset_keeps_the_levels_unsaved_work(editor):
    edit_everywhere(editor)
    actors = editor.dump()["state"]["actors"]
    confirmed(editor, "discard_pending_edits", assets=[MI_CRATE])
    assert (editor.dump()["dirty"], editor.dump()["state"]["actors"]) == (["/Game/MI_New", DEMO], actors)


def test_a_new_asset_that_stays_in_use_is_not_discarded(editor):
    edit_everywhere(editor)
    editor.ok("set_properties", targets=["Crate"], values={"static_mesh_component.override_materials": ["MI_New"]})
    assert editor.refused("discard_pending_edits", assets=["MI_New"])["referencers"] == [DEMO]


def test_a_partitioned_level_is_listed_and_discarded_as_one(editor):
    editor.ok("open_level", level="/Game/Maps/Open")
    start = editor.dump()
    editor.ok("delete_actors", actors=["NearLamp"])
    editor.ok("spawn_actor", source="PointLight")
    assert [row["path"] for row in editor.ok("get_pending_edits")["unsaved"]] == ["/Game/Maps/Open"]
    confirmed(editor, "discard_pending_edits")
    assert editor.dump() == start
