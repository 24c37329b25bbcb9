"""Changing the open level without losing work or crashing the editor."""

import unreal

from ..errors import Refusal, engine_error
from . import assets, editor, identity, packages


def resolve(name: str) -> str:
    """A level's path. It is not loaded."""
    entry = assets.require(name)
    if entry.asset_class != assets.LEVEL_CLASS:
        raise Refusal(
            "validation",
            f"{entry.path} exists, but is a {entry.asset_class}, not a level.",
            "list_levels shows the levels.",
        )
    return entry.path


def loaded_levels() -> dict[str, unreal.Level]:
    """The open level and its sublevels, by path."""
    return {level.get_outermost().get_name(): level for level in unreal.EditorLevelUtils.get_levels(editor.world())}


def sublevels() -> list[str]:
    """Without the levels of level instances, which the engine loads under temporary names."""
    return sorted(path for path in loaded_levels().keys() - {editor.open_level_path()} if assets.entry_at(path))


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
    in_use = loaded_levels().keys()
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


def return_to(path: str) -> None:
    """An untitled level has no file, so a blank one stands in for it."""
    if packages.is_untitled(path):
        close_level()
    else:
        open_level(path)


def create_level(path: str, copy_of: str = "", partitioned: bool = False) -> None:
    """Drops the open level's unsaved work, and leaves the new one saved and open."""
    if copy_of:
        # Duplicating the asset would leave two maps loaded.
        editor.subsystem(unreal.LevelEditorSubsystem).new_level_from_template(path, copy_of)
    else:
        editor.subsystem(unreal.LevelEditorSubsystem).new_level(path, partitioned)
    identity.expect_new_actors()
    if editor.open_level_path() != path or not packages.file_of(path).exists():
        raise engine_error(f"The editor did not create {path}.")


def close_level() -> None:
    """Drops its unsaved work, and leaves a blank level open."""
    unreal.EditorLoadingAndSavingUtils.new_blank_map(False)
    identity.expect_new_actors()


def start_navigation_build() -> None:
    unreal.SystemLibrary.execute_console_command(editor.world(), "RebuildNavigation")


def is_building_navigation() -> bool:
    return unreal.NavigationSystemV1.is_navigation_being_built(editor.world())
