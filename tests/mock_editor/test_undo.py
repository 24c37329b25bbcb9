"""Unless a test says otherwise, its fact is from EditorTransaction.cpp and EditorServer.cpp of engine 5.8."""

import pytest


def test_begin_and_end_return_depths(unreal):
    """Begin gives the depth before the call, end the depth at the call."""
    system = unreal.SystemLibrary
    assert [system.begin_transaction("", "Step", None) for _ in range(2)] == [0, 1]
    assert [system.end_transaction() for _ in range(3)] == [2, 1, 0]


def test_cancel_reverts_nothing_and_kills_the_whole_nest(bench, unreal):
    """Cancel throws the open record away, whatever index it is given, and leaves the objects changed."""
    unreal.SystemLibrary.begin_transaction("", "Outer", None)
    with bench.step() as inner:
        bench.dim_lamp(7)
        inner.cancel()
    assert unreal.SystemLibrary.end_transaction() == 0
    assert bench.actor("Lamp").light_component.intensity == 7
    assert bench["undo"] == []


def test_an_empty_step_vanishes_so_a_blind_undo_hits_another(bench):
    """A step in which no object really changed is dropped on close."""
    bench.dim_lamp()
    with bench.step("Empty"):
        assert bench.actor("Crate").modify()
    assert bench["undo"] == ["Dim"]
    bench.undo()
    assert bench.actor("Lamp").light_component.intensity == 5000


def test_only_a_real_step_destroys_redo(bench):
    """TransBuffer.h: a dropped step puts the redo stack back."""
    bench.dim_lamp()
    bench.undo()
    with bench.step("Empty"):
        pass
    bench.redo()
    assert bench["undo"] == ["Dim"]
    bench.undo()
    bench.spawn("Actor")
    bench.redo()
    assert bench["undo"] == ["Create Actor"]


def test_a_scoped_transaction_commits_on_an_exception(bench):
    """PyEditor.cpp: leaving the block always ends the step."""
    with pytest.raises(KeyError), bench.step("Failed"):
        bench.dim_lamp()
        raise KeyError
    assert bench["undo"] == ["Failed"]


def test_transform_setters_record_nothing(bench, unreal):
    """Actor.cpp: they only move the root component, which the actor's Modify records."""
    crate = bench.actor("Crate")
    with bench.step():
        crate.set_actor_location(unreal.Vector(1, 2, 3), False, False)
        crate.set_actor_rotation(unreal.Rotator(0, 0, 90), False)
        crate.set_actor_scale3d(unreal.Vector(2, 2, 2))
    assert (bench["undo"], bench["dirty"]) == ([], [])
    with bench.step():
        crate.modify()
        crate.set_actor_location(unreal.Vector(9, 9, 9), False, False)
    bench.undo()
    assert crate.get_actor_location() == unreal.Vector(1, 2, 3)


def test_an_actors_modify_records_no_other_component(bench):
    """Actor.cpp: only the root goes along."""
    camera = bench.spawn("CameraActor")
    with bench.step("Zoom"):
        camera.modify()
        camera.camera_component.field_of_view = 30
    assert bench["undo"] == ["Create Actor"]


def test_modify_says_whether_it_recorded_and_takes_no_keyword(bench):
    """SaveToTransactionBuffer needs an open step; PyWrapperObject.cpp parses only positional arguments."""
    assert not bench.actor("Crate").modify(False)
    assert bench["dirty"] == []
    with pytest.raises(TypeError):
        bench.actor("Crate").modify(always_mark_dirty=False)


def test_undo_restores_whole_objects_and_redo_brings_unrecorded_edits_back(bench):
    """A record is the object's bytes, and the redo record is taken at undo time."""
    light = bench.actor("Lamp").light_component
    bench.dim_lamp()
    light.set_editor_property("attenuation_radius", 5)
    bench.undo()
    assert (light.intensity, light.attenuation_radius) == (5000, 1000)
    bench.redo()
    assert (light.intensity, light.attenuation_radius) == (1, 5)


def test_undo_puts_the_dirty_flag_back_unless_the_package_was_saved(bench):
    """So Ctrl+Z can leave a changed package clean."""
    bench.dim_lamp()
    bench.actor("Crate").set_actor_label("Unrecorded")
    bench.undo()
    assert bench["dirty"] == []
    bench.redo()
    bench.levels.save_current_level()
    bench.undo()
    assert bench["dirty"] == ["/Game/Maps/Demo"]


def test_undo_is_refused_silently_while_a_step_is_open(bench):
    bench.dim_lamp()
    with bench.step():
        bench.undo()
    assert "Undo Dim" not in bench.log()
    bench.undo()
    assert "LogEditorTransaction: Undo Dim" in bench.log()


def test_play_puts_up_an_undo_barrier(bench):
    """PlayLevel.cpp: earlier steps cannot be undone during Play, and come back afterwards."""
    bench.dim_lamp()
    bench.play()
    bench.undo()
    assert bench["undo"] == ["Dim"]
    bench.play(False)
    bench.undo()
    assert bench["undo"] == []


def test_an_object_made_in_python_is_transactional(bench, unreal):
    """PyUtil.cpp, NewObject. It survives collection while the buffer or a wrapper holds it."""
    sentinel = unreal.AssetImportTask()
    with bench.step():
        sentinel.set_editor_property("destination_name", "one")
    path = sentinel.get_path_name()
    del sentinel
    unreal.collect_garbage()
    bench.undo()
    assert unreal.find_object(None, path).destination_name == ""
    assert bench["dirty"] == []
    bench.levels.load_level("/Game/Maps/Other")
    assert unreal.find_object(None, path) is None


def test_a_selection_change_is_a_step(bench):
    """A plain click lands on the shared history."""
    with bench.step("Clicking on Elements"):
        bench.actors.set_selected_level_actors([bench.actor("Crate")])
    assert (bench["undo"], bench["dirty"]) == (["Clicking on Elements"], [])
    bench.undo()
    assert not bench.actors.get_selected_level_actors()


@pytest.mark.parametrize(
    "event",
    [
        lambda bench: bench.levels.load_level("/Game/Maps/Demo"),
        lambda bench: bench.files.new_blank_map(False),
        lambda bench: bench.files.reload_packages([bench.unreal.load_package("/Game/Props/M_Unused")]),
        lambda bench: bench.files.unload_packages([bench.unreal.load_package("/Game/Props/M_Unused")]),
        lambda bench: bench.console("MAP REBUILD"),
    ],
)
def test_what_resets_the_buffer(bench, unreal, event):
    """EditorServer.cpp and PackageTools.cpp. An open step dies too, and the sign is that end returns 0."""
    bench.dim_lamp()
    unreal.SystemLibrary.begin_transaction("", "Open", None)
    event(bench)
    assert unreal.SystemLibrary.end_transaction() == 0
    assert bench["undo"] == []
    assert "Non zero active count" in bench.log()


def test_deleting_an_asset_resets_the_buffer_only_if_it_holds_the_asset(bench):
    """ObjectTools.cpp."""
    with bench.step("Two-sided"):
        bench.assets.load_asset("/Game/Props/M_Unused").set_editor_property("two_sided", True)
    assert bench.assets.delete_asset("/Game/Surfaces/T_Grid")
    assert bench["undo"] == ["Two-sided"]
    assert bench.assets.delete_asset("/Game/Props/M_Unused")
    assert bench["undo"] == []


def test_only_58_can_count_and_undo_from_python(start_bench):
    """ToolsetLibrary comes with the ToolsetRegistry plugin of 5.8."""
    assert not hasattr(start_bench("5.7").unreal, "ToolsetLibrary")
    bench = start_bench("5.8")
    tools = bench.unreal.ToolsetLibrary
    bench.dim_lamp()
    assert tools.get_active_undo_count() == 1
    assert tools.undo_transaction(can_redo=False)
    bench.redo()
    assert tools.get_active_undo_count() == 0
    assert not tools.undo_transaction()
