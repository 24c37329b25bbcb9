"""The level editor's tabs, and the switches of each viewport. Python cannot list tabs, only ask about one by its id."""

from collections.abc import Mapping

import unreal

from . import editor

TABS = {
    "Viewport": "LevelEditorViewport",
    "Outliner": "LevelEditorSceneOutliner",
    "Details": "LevelEditorSelectionDetails",
    "World Settings": "WorldSettingsTab",
    "Place Actors": "PlacementBrowser",
    "Layers": "LevelEditorLayerBrowser",
    "Data Layers": "LevelEditorDataLayerBrowser",
    "World Partition": "WorldBrowserPartitionEditor",
    "Statistics": "LevelEditorStatsViewer",
}
SWITCHES = {
    "game_view": ("editor_get_game_view", "editor_set_game_view"),
    "exact_camera_view": ("get_exact_camera_view", "set_exact_camera_view"),
    "cinematic_control": ("get_allows_cinematic_control", "set_allows_cinematic_control"),
}
OPEN = "open"

Setting = tuple[str, str]
"""A tab's name and OPEN, or a viewport's key and one of SWITCHES."""


def viewports() -> list[str]:
    return [str(key) for key in editor.subsystem(unreal.LevelEditorSubsystem).get_viewport_config_keys()]


def active_viewport() -> str:
    return str(editor.subsystem(unreal.LevelEditorSubsystem).get_active_viewport_config_key())


def read() -> dict[Setting, bool]:
    tabs, levels = editor.subsystem(unreal.EditorUtilitySubsystem), editor.subsystem(unreal.LevelEditorSubsystem)
    settings = {(name, OPEN): tabs.does_tab_exist(unreal.Name(tab)) for name, tab in TABS.items()}
    for key in viewports():
        settings |= {(key, switch): getattr(levels, getter)(key) for switch, (getter, _) in SWITCHES.items()}
    return settings


def write(settings: Mapping[Setting, bool]) -> None:
    tabs, levels = editor.subsystem(unreal.EditorUtilitySubsystem), editor.subsystem(unreal.LevelEditorSubsystem)
    now = read()
    for (owner, switch), value in settings.items():
        if now.get((owner, switch), value) == value:
            continue
        if switch != OPEN:
            getattr(levels, SWITCHES[switch][1])(value, owner)
        elif value:
            tabs.spawn_registered_tab_by_id(unreal.Name(TABS[owner]))  # False for the editor's own, though it worked
        else:
            tabs.close_tab_by_id(unreal.Name(TABS[owner]))
