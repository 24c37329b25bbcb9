"""The running editor: its subsystems, its project and the open world."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import unreal

from ..errors import Refusal, engine_error

_Result = TypeVar("_Result")
_Subsystem = TypeVar("_Subsystem", bound=unreal.EditorSubsystem)


@dataclass(frozen=True)
class Project:
    """Read once at start-up, because even these calls raise off the game thread."""

    file: Path
    state_folder: Path
    log_folder: Path
    engine_version: str


def read_project() -> Project:
    return Project(
        file=full_path(unreal.Paths.get_project_file_path()),
        state_folder=full_path(unreal.Paths.project_saved_dir()) / "UEAgent",
        log_folder=full_path(unreal.Paths.project_log_dir()),
        engine_version=unreal.SystemLibrary.get_engine_version(),
    )


def full_path(engine_path: str) -> Path:
    """The engine gives paths relative to its own binary."""
    return Path(unreal.Paths.convert_relative_path_to_full(engine_path))


def subsystem(kind: type[_Subsystem]) -> _Subsystem:
    found: _Subsystem | None = unreal.get_editor_subsystem(kind)
    if found is None:
        raise engine_error(f"The editor has no {kind.__name__}.")
    return found


def insist(call: Callable[[], _Result]) -> _Result:
    """Tries twice. For a call that is harmless to repeat, where giving up would leave finished work unaccounted for."""
    try:
        return call()
    except RuntimeError:
        return call()


def as_array(items: Iterable[Any]) -> Any:
    """The engine takes a list wherever its stub asks for an Array."""
    return list(items)


def run_console(command: str) -> None:
    no_world: Any = None
    unreal.SystemLibrary.execute_console_command(no_world, command)


def is_present() -> bool:
    """The editor's program also runs commandlets, where nothing ticks, and games, which have no editor subsystems."""
    words = unreal.SystemLibrary.get_command_line().lower().split()
    return not any(word.startswith("-run=") or word in ("-game", "-server") for word in words)


def is_headless() -> bool:
    """With -RenderOffscreen there is no window either, but viewports are drawn, so everything works."""
    return "-nullrhi" in unreal.SystemLibrary.get_command_line().lower().split()


def is_playing() -> bool:
    return subsystem(unreal.LevelEditorSubsystem).is_in_play_in_editor()


def request_play(playing: bool, simulate: bool = False) -> None:
    """Takes effect on a later frame."""
    levels = subsystem(unreal.LevelEditorSubsystem)
    if playing and simulate:
        levels.editor_play_simulate()
    elif playing:
        levels.editor_request_begin_play()
    else:
        levels.editor_request_end_play()


def playing_refusal() -> Refusal:
    return Refusal(
        "playing",
        "Play is running, and the editor hides its level and refuses edits until it ends.",
        "Call stop_play if you started it; otherwise wait for the person to stop it.",
        retryable=True,
    )


def world() -> unreal.World:
    if is_playing():
        raise playing_refusal()
    return subsystem(unreal.UnrealEditorSubsystem).get_editor_world()


def open_level_path() -> str:
    return world().get_outermost().get_name()


def engine_release() -> tuple[int, ...]:
    """Such as (5, 6)."""
    return tuple(map(int, unreal.SystemLibrary.get_engine_version().split(".")[:2]))


def enabled_plugins() -> set[str]:
    return set(unreal.PluginBlueprintLibrary.get_enabled_plugin_names())


def has_class(name: str) -> bool:
    return hasattr(unreal, name)


def source_control_provider() -> str | None:
    return unreal.SourceControl.current_provider() if unreal.SourceControl.is_enabled() else None


def warn(text: str) -> None:
    # The caller is already handling a failure.
    with suppress(Exception):
        unreal.log_warning(f"UE Agent: {text}")
