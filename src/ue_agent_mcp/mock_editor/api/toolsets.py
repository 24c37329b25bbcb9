"""The registry of Epic's toolsets in 5.8, with a few of their tools. Each does its work through the Python API."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from ..engine.objects import TYPES, UObject
from .bases import new_instance
from .core import BlueprintFunctionLibrary, Object
from .declare import EXPORTS, Property, running, static

_ACTORS = "editor_toolset.toolsets.actor.ActorTools"
_SCENE = "editor_toolset.toolsets.scene.SceneTools"
_ASSETS = "editor_toolset.toolsets.asset.AssetTools"
_OBJECT = {"type": "object", "properties": {"refPath": {"type": "string"}}, "required": ["refPath"]}
_TEXT = {"type": "string"}
_LATER = "PCGToolset.PCGToolset.ExecuteGraphInstance"


def _set_properties(instance: Any, values: str) -> bool:
    for name, value in json.loads(values).items():
        instance.set_editor_property(name, value)
    return True


def _add_variable(blueprint: Any, name: str, type_name: str) -> None:
    library = EXPORTS["BlueprintEditorLibrary"]
    library.add_member_variable(blueprint, name, library.get_basic_type_by_name(type_name.replace("float", "real")))


def _remove(actor: Any) -> object:
    return EXPORTS["get_editor_subsystem"](EXPORTS["EditorActorSubsystem"]).destroy_actor(actor)


def _write_file(file_path: str, content: str) -> None:
    file = (running().project.folder / file_path).resolve()
    if not file.is_relative_to(running().project.folder.resolve()):
        raise ValueError(f"{file_path} is outside the project")
    file.write_text(content, encoding="utf-8")


def _not_modelled(**arguments: object) -> None:
    raise ValueError("The mock editor only lists this tool")


# By name: what it does, its arguments, and its body.
_TOOLS: dict[str, tuple[str, dict[str, Any], Callable[..., Any]]] = {
    f"{_ACTORS}.get_label": ("Gives an actor's label.", {"actor": _OBJECT}, lambda actor: actor.get_actor_label()),
    f"{_ACTORS}.set_label": (
        "Sets an actor's label.",
        {"actor": _OBJECT, "label": _TEXT},
        lambda actor, label: actor.set_actor_label(label),
    ),
    f"{_SCENE}.remove_from_scene": ("Takes an actor out of the level.", {"actor": _OBJECT}, _remove),
    f"{_SCENE}.load_level": ("Opens a level.", {"level_path": _TEXT}, _not_modelled),
    f"{_ASSETS}.write_file": ("Writes a text file.", {"file_path": _TEXT, "content": _TEXT}, _write_file),
    "editor_toolset.toolsets.object.ObjectTools.set_properties": (
        "Sets an object's properties from JSON text.",
        {"instance": _OBJECT, "values": _TEXT},
        _set_properties,
    ),
    "editor_toolset.toolsets.blueprint.BlueprintTools.add_variable": (
        "Adds a variable to a Blueprint.",
        {"blueprint": _OBJECT, "name": _TEXT, "type_name": _TEXT},
        _add_variable,
    ),
    "editor_toolset.toolsets.programmatic.ProgrammaticToolset.execute_tool_script": (
        "Runs a Python script that calls other tools.",
        {"script": _TEXT},
        _not_modelled,
    ),
    _LATER: ("Runs the PCG graph of a volume, and ends on a later frame.", {"volume": _OBJECT}, lambda volume: []),
}


class ToolCallAsyncResultString(Object, module="ToolsetRegistry"):
    is_complete = Property("bool", read_only=True)
    error = Property("str", read_only=True)
    value = Property("str", read_only=True)


def _finish(result: UObject, name: str, text: str) -> None:
    """A failure is text in the result, never an exception, and what was done before it stays."""
    try:
        _, parameters, body = _TOOLS[name]
        given = json.loads(text)
        objects = {key: given[key]["refPath"] for key, schema in parameters.items() if schema is _OBJECT}
        arguments = {key: given[key] for key in parameters}
        for key, path in objects.items():
            arguments[key] = EXPORTS["load_object"](None, path)
            if arguments[key] is None:
                raise ValueError(f"{path} is not a valid object path for property '{key}'")
        result["value"] = json.dumps({"returnValue": body(**arguments)})
    except Exception as error:
        result["error"] = f"{type(error).__name__}: {error}"
    result["is_complete"] = True


class ToolsetRegistry(BlueprintFunctionLibrary, module="ToolsetRegistry"):
    @static(returns="str")
    def get_all_toolset_json_schemas(cls) -> str:
        toolsets: dict[str, list[object]] = {}
        for name, (description, parameters, _) in _TOOLS.items():
            schema = {"type": "object", "properties": parameters, "required": list(parameters)}
            tool = {"name": name, "description": description, "inputSchema": schema}
            toolsets.setdefault(name.rpartition(".")[0], []).append(tool)
        return json.dumps([{"name": name, "version": "1.0", "tools": tools} for name, tools in toolsets.items()])

    @static("str, str, str", "ToolCallAsyncResultString")
    def execute_tool(cls, toolset_name: str, tool_name: str, json_input: str) -> UObject:
        result, name = new_instance(TYPES["ToolCallAsyncResultString"], None, ""), f"{toolset_name}.{tool_name}"
        if name == _LATER:
            EXPORTS["register_ticker_callback"](lambda _: _finish(result, name, json_input), 0.01)
        else:
            _finish(result, name, json_input)
        return result
