"""The probe against real windows of another process."""

import ctypes

import pytest

from server.support import CUBE
from ue_agent_mcp.editor.windows import windows_of
from windows.support import state_once

pytestmark = pytest.mark.windows

TITLE = "Öffnen: 世界"

# On the game thread, which takes no window messages: whoever sends this window one waits for ever.
FLOAT_AN_ASSET_EDITOR = """
    from ue_agent_mcp.mock_editor.windows import create_slate_window
    create_slate_window("M_Crate", owner=create_slate_window("Main"))
"""


def titles(editor):
    return [window.title for window in windows_of(editor.pid)]


@pytest.mark.parametrize(("kind", "window_class"), [("system_dialog", "#32770"), ("dialog", "UnrealWindow")])
def test_a_dialog_is_named_refuses_an_edit_and_is_left_to_the_person(mock_editor, kind, window_class):
    before = mock_editor.dump()
    mock_editor.block(kind, TITLE)
    state = state_once(mock_editor, kind)
    assert (state["dialog"], state["ready"]) == (TITLE, False)

    error = mock_editor.refused("spawn_actor", source=CUBE)
    assert (error["code"], error["state"], error["dialog"]) == ("editor_busy", kind, TITLE)
    assert TITLE in error["message"] and "did not run" in error["message"]
    assert [(window.class_name, window.title) for window in windows_of(mock_editor.pid)] == [(window_class, TITLE)]

    mock_editor.unblock()
    assert titles(mock_editor) == []
    assert "dialog" not in state_once(mock_editor, "idle")
    assert mock_editor.dump() == before


def test_a_floating_window_is_no_dialog_and_cannot_hang_the_probe(mock_editor):
    mock_editor.python(FLOAT_AN_ASSET_EDITOR)
    assert titles(mock_editor) == ["M_Crate"]
    assert "dialog" not in state_once(mock_editor, "idle")

    mock_editor.block("stalled")
    assert "dialog" not in state_once(mock_editor, "stalled")
    error = mock_editor.refused("spawn_actor", source=CUBE)
    assert error["state"] == "stalled" and "M_Crate" not in error["message"]
    mock_editor.unblock()

    mock_editor.block("dialog", "Save Content")
    assert sorted(titles(mock_editor)) == ["M_Crate", "Save Content"]
    assert state_once(mock_editor, "dialog")["dialog"] == "Save Content"


def test_another_editor_s_dialog_is_not_this_one_s(start_mock_editor):
    this, other = start_mock_editor("This"), start_mock_editor("Other")
    other.block("system_dialog", "Import")
    this.block("stalled")
    assert "dialog" not in state_once(this, "stalled", "system_dialog")
    assert state_once(other, "system_dialog")["dialog"] == "Import"


def test_a_native_dialog_that_a_command_opens_is_named_beside_it(mock_editor):
    mock_editor.python("""
        from ue_agent_mcp.mock_editor.windows import show_native_dialog
        from ue_agent_bridge.engine import packages
        packages.save = lambda names: show_native_dialog("Check Out")
    """)
    mock_editor.ok("spawn_actor", source=CUBE)
    mock_editor.ok("start_job", command="save_level")
    state = state_once(mock_editor, "system_dialog")
    assert (state["dialog"], state["running_command"]) == ("Check Out", "save_level")
    mock_editor.kill()


def test_closing_the_mock_s_window_ends_its_block(mock_editor):
    mock_editor.block("system_dialog", title := f"Pick {mock_editor.pid}")
    state_once(mock_editor, "system_dialog")
    user32, wm_close = ctypes.WinDLL("user32"), 0x10
    assert user32.PostMessageW(user32.FindWindowW("#32770", title), wm_close, 0, 0)
    assert state_once(mock_editor, "idle")["ready"]
