"""What the probe concludes from a list of windows. These run on any system."""

from dataclasses import replace

import pytest

from ue_agent_mcp.editor.probe import WindowProbe, explain_busy
from ue_agent_mcp.editor.windows import Window

MAIN = Window("UnrealWindow", "Game - Unreal Editor", has_caption=True, is_owned=False, owner_takes_input=False)
FLOATING = replace(MAIN, title="M_Crate", is_owned=True, owner_takes_input=True)
DIALOG = replace(FLOATING, title="Save Content")
TOOLTIP = replace(FLOATING, title="Saves the level", has_caption=False)
PICKER = Window("#32770", "Import", has_caption=True, is_owned=True, owner_takes_input=False)
MODELESS = replace(PICKER, title="Find", owner_takes_input=True)


@pytest.mark.parametrize(
    ("said", "windows", "expected"),
    [
        ("stalled", [PICKER, FLOATING, MAIN], ("system_dialog", "Import")),
        ("running_command", [PICKER, MAIN], ("system_dialog", "Import")),
        ("dialog", [PICKER, DIALOG, MAIN], ("system_dialog", "Import")),
        ("stalled", [MODELESS, MAIN], ("stalled", None)),
        ("stalled", [FLOATING, MAIN], ("stalled", None)),
        ("slow_task", [FLOATING, MAIN], ("slow_task", None)),
        ("dialog", [TOOLTIP, DIALOG, FLOATING, MAIN], ("dialog", "Save Content")),
        ("dialog", [replace(DIALOG, title=""), FLOATING, MAIN], ("dialog", None)),
        ("dialog", [MAIN], ("dialog", None)),
    ],
)
def test_which_window_holds_the_editor(said, windows, expected):
    state = WindowProbe(lambda pid: windows).refine(1, {"state": said, "seconds_since_tick": 3})
    assert (state["state"], state.get("dialog")) == expected


@pytest.mark.parametrize("said", ["idle", "running_command"])
def test_windows_are_not_looked_at_while_frames_advance(said):
    state = {"state": said, "seconds_since_tick": 0.34}
    assert WindowProbe(lambda pid: pytest.fail("The probe looked.")).refine(1, state) == state


def test_a_refusal_is_rewritten_only_if_a_dialog_is_its_cause():
    error = {"code": "editor_busy", "state": "stalled", "message": "No tick.", "hint": "Wait."}
    assert explain_busy(WindowProbe(lambda pid: [FLOATING]), 1, error) == {}
    assert explain_busy(WindowProbe(lambda pid: [PICKER]), 1, {**error, "state": "idle"}) == {}
    explained = explain_busy(WindowProbe(lambda pid: [PICKER]), 1, error)
    assert explained["message"] == 'A system dialog is open in the editor: "Import".'
