"""Windows lets nobody replace or remove a file that another program has open. Nothing may be lost to that."""

import os

import pytest

from safety_support import confirmed, write_settings
from server.support import CUBE
from windows.support import held_exclusively

pytestmark = pytest.mark.windows

MI_CRATE, M_UNUSED = "/Game/Props/MI_Crate", "/Game/Props/M_Unused"
MI_CRATE_FILE, M_UNUSED_FILE, DEMO_FILE = "Props/MI_Crate.uasset", "Props/M_Unused.uasset", "Maps/Demo.umap"
CAUSE = "another program"


def list_holders(editor, holders):
    """Wine's Restart Manager lists nobody, so a stand-in gives the answer that Windows would."""
    editor.python(f"""
        from ue_agent_bridge.storage import sharing
        sharing.holders = lambda files: {holders!r}
    """)


@pytest.fixture(params=["shared", "exclusive"])
def hold(request, mock_editor):
    list_holders(mock_editor, {os.getpid(): "Backup", mock_editor.pid: "UnrealEditor"})
    opener = held_exclusively if request.param == "exclusive" else lambda path: path.open("rb")
    return lambda name: opener(mock_editor.project / "Content" / name)


def roughen(editor, roughness):
    editor.ok("set_material_properties", asset_path=MI_CRATE, values={"Roughness": roughness})


def contents(editor):
    dump = editor.dump()
    return {part: dump[part] for part in ("state", "disk")}


def assert_names_the_cause(error, file):
    __tracebackhide__ = True
    assert CAUSE in error["message"] and file.rpartition("/")[2] in error["message"], error
    assert error["retryable"], error


def test_a_save_is_refused_and_keeps_the_edit(mock_editor, hold):
    roughen(mock_editor, 0.125)
    before = mock_editor.dump()
    with hold(MI_CRATE_FILE):
        error = mock_editor.refused("save_assets", assets=[MI_CRATE])
    assert mock_editor.dump() == before
    assert_names_the_cause(error, MI_CRATE_FILE)
    mock_editor.ok("save_assets", assets=[MI_CRATE])
    assert mock_editor.dump()["disk"] == before["state"]


def test_a_delete_is_refused_and_keeps_the_unsaved_edits(mock_editor, hold):
    mock_editor.ok("set_properties", targets=[M_UNUSED], values={"two_sided": True})
    before = mock_editor.dump()
    with hold(M_UNUSED_FILE):
        error = mock_editor.refused("delete_assets", assets=[M_UNUSED])
    assert mock_editor.dump() == before
    assert mock_editor.ok("list_trash")["items"] == []
    assert_names_the_cause(error, M_UNUSED_FILE)
    mock_editor.ok("delete_assets", assets=[M_UNUSED])
    assert M_UNUSED not in mock_editor.dump()["disk"]["assets"]


def test_a_move_is_refused(mock_editor, hold):
    mock_editor.python(f"unreal.load_asset({M_UNUSED!r})")
    before = mock_editor.dump()
    with hold(M_UNUSED_FILE):
        error = mock_editor.refused("move_asset", asset_path=M_UNUSED, destination="/Game/M_Moved")
    assert mock_editor.dump() == before
    assert_names_the_cause(error, M_UNUSED_FILE)


@pytest.mark.parametrize("file", [MI_CRATE_FILE, DEMO_FILE])
def test_a_checkpoint_restore_is_refused_whole(mock_editor, hold, file):
    then = mock_editor.dump()["state"]
    mock_editor.ok("create_checkpoint", name="Then")
    roughen(mock_editor, 0.125)
    mock_editor.ok("spawn_actor", source=CUBE, label="Saved")
    mock_editor.ok("save_pending_edits")
    roughen(mock_editor, 0.25)
    mock_editor.ok("spawn_actor", source=CUBE, label="Unsaved")
    write_settings(mock_editor, 'approval = "agent"')
    token = mock_editor.refused("restore_checkpoint", checkpoint="Then")["confirm_token"]
    before = mock_editor.dump()
    with hold(file):
        error = mock_editor.refused("restore_checkpoint", checkpoint="Then", confirm_token=token)
    assert mock_editor.dump() == before
    assert_names_the_cause(error, file)
    confirmed(mock_editor, "restore_checkpoint", checkpoint="Then")
    assert mock_editor.dump()["state"] == then


@pytest.mark.parametrize("file", [MI_CRATE_FILE, DEMO_FILE, "Props/MI_New.uasset"])
def test_a_rollback_is_refused_whole(mock_editor, hold, file):
    before = contents(mock_editor)
    mock_editor.ok("begin_agent_session", name="Work")
    roughen(mock_editor, 0.125)
    mock_editor.ok("spawn_actor", source=CUBE)
    mock_editor.ok("create_material_instance", asset_path="/Game/Props/MI_New", parent=MI_CRATE)
    mock_editor.ok("save_pending_edits")
    worked = mock_editor.dump()
    with hold(file):
        error = mock_editor.refused("rollback_agent_session")
    assert mock_editor.dump() == worked
    assert_names_the_cause(error, file)
    assert mock_editor.ok("rollback_agent_session")["verdict"] == "pass"
    assert contents(mock_editor) == before


def test_the_editor_s_own_hold_on_a_package_is_no_obstacle(mock_editor):
    roughen(mock_editor, 0.125)
    with (mock_editor.project / "Content" / MI_CRATE_FILE).open("rb"):
        list_holders(mock_editor, {os.getpid(): "Backup", mock_editor.pid: "UnrealEditor"})
        error = mock_editor.refused("save_assets", assets=[MI_CRATE], dry_run=True)
        assert error["code"] == "locked" and "another program (Backup)" in error["message"]
        list_holders(mock_editor, {mock_editor.pid: "UnrealEditor"})
        assert mock_editor.ok("save_assets", assets=[MI_CRATE], dry_run=True)["change_count"] == 1


def test_with_the_system_s_own_list_of_holders_nothing_is_lost(mock_editor):
    """Under Wine that list is empty, as it may be on a network drive, so the engine is left to try."""
    roughen(mock_editor, 0.125)
    before = mock_editor.dump()
    content = mock_editor.project / "Content"
    with (content / MI_CRATE_FILE).open("rb"), (content / M_UNUSED_FILE).open("rb"):
        assert mock_editor.refused("save_assets", assets=[MI_CRATE])["made_no_changes"]
        assert mock_editor.refused("delete_assets", assets=[M_UNUSED])["made_no_changes"]
    assert contents(mock_editor) == {part: before[part] for part in ("state", "disk")}
    mock_editor.ok("save_assets", assets=[MI_CRATE])
    assert mock_editor.dump()["disk"] == before["state"]


def test_a_restart_replaces_a_discovery_file_that_is_being_read(mock_editor):
    mock_editor.kill()
    with (mock_editor.project / "Saved/UEAgent/bridge.json").open("rb"):
        mock_editor.restart()
        assert mock_editor.call("ping")["ok"]


def test_a_clean_exit_is_no_crash_though_the_discovery_file_is_being_read(mock_editor):
    with (mock_editor.project / "Saved/UEAgent/bridge.json").open("rb"):
        mock_editor.stop()
    error = mock_editor.refused("ping")
    assert error["code"] == "editor_unreachable"
    assert "crashed" not in error["message"]


def test_a_discovery_file_that_cannot_be_read_is_named(mock_editor):
    with held_exclusively(mock_editor.project / "Saved/UEAgent/bridge.json"):
        error = mock_editor.refused("spawn_actor", source=CUBE)
    assert_names_the_cause(error, "bridge.json")
    assert (error["made_no_changes"], mock_editor.dump()["undo"]) == (True, [])
    assert mock_editor.call("ping")["ok"]
