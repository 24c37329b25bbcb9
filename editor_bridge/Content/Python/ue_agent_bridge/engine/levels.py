"""Changing the open level without losing work or crashing the editor."""

import unreal

from ..errors import Refusal, engine_error
from . import actors, assets, editor, identity, packages


def unsaved() -> list[str]:
    """What a level load would drop, which the engine does without asking."""
    return sorted({assets.owner_of(package) for package in packages.dirty_levels()})


def require_saved() -> None:
    if dropped := unsaved():
        raise Refusal(
            "unsaved_changes",
            f"Opening another level would drop the unsaved changes in {', '.join(dropped)}.",
            "Call save_level first, which also saves any edits of the person's there, or ask them to save or discard.",
            packages=dropped,
        )


def require_no_stray_map() -> None:
    """A map that was loaded as a plain asset fails the editor's leak check at the next level load, which is fatal."""
    in_use = {editor.open_level_path()} | set(map(actors.sublevel_of, identity.all_actors()))
    for entry in assets.entries_under("/Game"):
        if entry.asset_class != assets.LEVEL_CLASS or entry.path in in_use:
            continue
        if unreal.find_object(None, assets.object_path(entry.path)) is not None:
            raise Refusal(
                "validation",
                f"The map {entry.path} is loaded but not open, and a level load now could crash the editor.",
                "Ask the person to open the level themselves, or to restart the editor.",
            )


def open_level(path: str) -> None:
    editor.subsystem(unreal.LevelEditorSubsystem).load_level(path)
    identity.expect_new_actors()
    if editor.open_level_path() != path:
        raise engine_error(f"The editor did not open {path}.")


def create_level(path: str) -> None:
    """Drops the open level's unsaved work, and leaves the new one saved and open."""
    editor.subsystem(unreal.LevelEditorSubsystem).new_level(path)
    identity.expect_new_actors()
    if editor.open_level_path() != path:
        raise engine_error(f"The editor did not create {path}.")


def close_level() -> None:
    """Drops its unsaved work, and leaves a blank level open."""
    unreal.EditorLoadingAndSavingUtils.new_blank_map(False)
    identity.expect_new_actors()


def start_navigation_build() -> None:
    unreal.SystemLibrary.execute_console_command(editor.world(), "RebuildNavigation")


def is_building_navigation() -> bool:
    return unreal.NavigationSystemV1.is_navigation_being_built(editor.world())
