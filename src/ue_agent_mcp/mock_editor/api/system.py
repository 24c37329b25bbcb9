"""Transactions, the console, paths, plugins, preferences and dialogs."""

from __future__ import annotations

import json
import math
from pathlib import Path

from ..engine import bounds, commands, maths, scene, traces
from ..engine.maths import Quad, Triple
from ..engine.objects import UObject, UType
from .bases import EnumBase
from .core import BlueprintFunctionLibrary, Object
from .declare import Property, running, static


class SystemLibrary(BlueprintFunctionLibrary):
    @static("str, Text, Object", "int32")
    def begin_transaction(cls, context: str, description: str, primary_object: UObject | None) -> int:
        return running().undo.begin(description)

    @static(returns="int32")
    def end_transaction(cls) -> int:
        return running().undo.end()

    @static("int32")
    def cancel_transaction(cls, index: int) -> None:
        running().undo.cancel()

    @static("Object")
    def transact_object(cls, object: UObject | None) -> None:
        if object is not None:
            running().undo.modify(object)

    @static("Object, str, PlayerController")
    def execute_console_command(
        cls, world_context_object: UObject | None, command: str, specific_player: UObject | None = None
    ) -> None:
        commands.execute(running(), command)

    @static("str", "str")
    def get_console_variable_string_value(cls, variable_name: str) -> str:
        variables = running().variables
        return variables.values.get(variables.named(variable_name) or "", "")

    @static(returns="int64")
    def get_frame_count(cls) -> int:
        return running().loop.frame

    @static("Object", "bool")
    def is_valid(cls, object: UObject | None) -> bool:
        return object is not None and not object.garbage

    @static("SceneComponent", "Vector, Vector, float")
    def get_component_bounds(cls, component: UObject | None) -> object:
        pose, local = scene.world_pose(component), bounds.local_box(component) if component else None
        box = bounds.around(local.corners(pose) if local else [pose.location])
        assert box
        return box.centre, box.extent, math.hypot(*box.extent)

    @static(
        "Object, Vector, Vector, TraceTypeQuery, bool, Array[Actor], DrawDebugTrace, bool, LinearColor, LinearColor, "
        "float",
        "Optional[HitResult]",
    )
    def line_trace_single(
        cls,
        world_context_object: UObject | None,
        start: Triple,
        end: Triple,
        trace_channel: str,
        trace_complex: bool,
        actors_to_ignore: tuple[UObject | None, ...],
        draw_debug_type: str,
        ignore_self: bool = True,
        trace_color: Quad = (1.0, 0.0, 0.0, 1.0),
        trace_hit_color: Quad = (0.0, 1.0, 0.0, 1.0),
        draw_time: float = 5.0,
    ) -> object:
        ignored = set(actors_to_ignore)
        actors = [actor for actor in running().actors.all() if actor not in ignored] if world_context_object else []
        if (hit := traces.first_hit(actors, start, end, trace_complex)) is None:
            return None
        at = maths.add(start, maths.times(maths.subtract(end, start), (hit.time, hit.time, hit.time)))
        place = (hit.time, math.dist(start, at), at, at, hit.normal, hit.normal)
        return True, hit.started_inside, *place, None, hit.component.outer, hit.component

    @static(returns="str")
    def get_engine_version(cls) -> str:
        return f"{running().version}.0-0+++UE5+Release-{running().version}"

    @static(returns="str")
    def get_command_line(cls) -> str:
        return running().command_line

    @static(returns="bool")
    def is_unattended(cls) -> bool:
        return "-unattended" in running().command_line.lower().split()

    @static()
    def collect_garbage(cls) -> None:
        """Unlike `unreal.collect_garbage`, this only asks for one at the end of the frame."""
        running().memory.collection_requested = True

    @static()
    def quit_editor(cls) -> None:
        running().quitting = True


class ToolsetLibrary(BlueprintFunctionLibrary, module="ToolsetRegistry"):
    @static(returns="int32")
    def get_active_undo_count(cls) -> int:
        return len(running().undo.done)

    @static("bool", "bool")
    def undo_transaction(cls, can_redo: bool = True) -> bool:
        return running().undo.undo(can_redo)


class MathLibrary(BlueprintFunctionLibrary):
    @static("Class, Class", "bool")
    def class_is_child_of(cls, test_class: UType | None, parent_class: UType | None) -> bool:
        return test_class is not None and parent_class is not None and parent_class.name in test_class.lineage


def _project_folder(*parts: str) -> str:
    return running().relative_path(running().project.folder.joinpath(*parts)) + "/"


class Paths(BlueprintFunctionLibrary):
    """Paths are relative to the engine's binaries, so opening one without converting it goes astray."""

    @static(returns="str")
    def project_dir(cls) -> str:
        return _project_folder()

    @static(returns="str")
    def engine_dir(cls) -> str:
        return "../../../Engine/"

    @static(returns="str")
    def project_saved_dir(cls) -> str:
        return _project_folder("Saved")

    @static(returns="str")
    def project_content_dir(cls) -> str:
        return _project_folder("Content")

    @static(returns="str")
    def project_config_dir(cls) -> str:
        return _project_folder("Config")

    @static(returns="str")
    def project_plugins_dir(cls) -> str:
        return _project_folder("Plugins")

    @static(returns="str")
    def project_log_dir(cls) -> str:
        return _project_folder("Saved", "Logs")

    @static(returns="str")
    def get_project_file_path(cls) -> str:
        return running().relative_path(running().project.file)

    @static("str, str", "str")
    def convert_relative_path_to_full(cls, path: str, base_path: str = "") -> str:
        return running().full_path(path, base_path).as_posix() + ("/" if path.endswith("/") else "")


class PackageTools(Object, module="UnrealEd"):
    @static("str, str", "str")
    def package_name_to_filename(cls, package_name: str, extension: str = "") -> str:
        stem = running().disk.stem(package_name)
        return running().relative_path(stem) + extension if stem else ""

    @static("str", "str")
    def filename_to_package_name(cls, filename: str) -> str:
        return running().disk.package_name(running().full_path(filename)) or ""


def _plugin_file(name: str) -> Path | None:
    return next((file for file in running().project.plugins() if file.stem == name), None)


def _plugin_field(name: str, field: str) -> str | None:
    """The engine's own plugins have no descriptor here."""
    file = _plugin_file(name)
    return str(json.loads(file.read_bytes()).get(field, "")) if file else None


class PluginBlueprintLibrary(BlueprintFunctionLibrary):
    @static("str", "Optional[str]")
    def get_plugin_version_name(cls, plugin_name: str) -> str | None:
        return _plugin_field(plugin_name, "VersionName")

    @static("str", "Optional[str]")
    def get_plugin_description(cls, plugin_name: str) -> str | None:
        return _plugin_field(plugin_name, "Description")

    @static("str", "Optional[str]")
    def get_plugin_base_dir(cls, plugin_name: str) -> str | None:
        return file.parent.as_posix() if (file := _plugin_file(plugin_name)) else None

    @static(returns="Array[str]")
    def get_enabled_plugin_names(cls) -> list[str]:
        """Those whose API the mock has, and the project's own."""
        engine = running()
        built_in = ["EditorScriptingUtilities", "EnhancedInput", "PythonScriptPlugin"] + ["ToolsetRegistry"] * (
            engine.version >= "5.8"
        )
        built_in += ["DataValidation", "Interchange"]
        built_in += ["LevelSequenceEditor", "Niagara", "PCG", "SequencerScripting"]
        return sorted([*built_in, *(Path(plugin).stem for plugin in engine.project.plugins())])


class EditorPerformanceSettings(Object, module="UnrealEd", exposed=False):
    """With no Python class it has no Python names either, so its property goes by the engine's."""

    bThrottleCPUWhenNotForeground = Property("bool", True, engine_name="bThrottleCPUWhenNotForeground")


class AppMsgType(EnumBase, module="CoreUObject"):
    OK = 0
    YES_NO = 1
    OK_CANCEL = 2
    YES_NO_CANCEL = 3


class AppReturnType(EnumBase, module="CoreUObject"):
    NO = 0
    YES = 1
    CANCEL = 4
    OK = 5


class AppMsgCategory(EnumBase, module="CoreUObject"):
    WARNING = 0
    ERROR = 1
    SUCCESS = 2
    INFO = 3


class EditorDialog(BlueprintFunctionLibrary, module="EditorScriptingUtilities"):
    @static("Text, Text, AppMsgType, AppReturnType, AppMsgCategory", "AppReturnType")
    def show_message(
        cls, title: str, message: str, message_type: str, default_value: str = "NO", message_category: str = "WARNING"
    ) -> str:
        buttons = tuple(message_type.lower().split("_"))
        return running().loop.message_box(title, message, buttons).upper() or default_value
