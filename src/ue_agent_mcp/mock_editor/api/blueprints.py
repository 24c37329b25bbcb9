"""Blueprint assets, and the library that edits them. No function here records itself for undo."""

from __future__ import annotations

import json
import re
from typing import Any

from ..engine import blueprints, generated, graphs
from ..engine.objects import UObject, UType
from .bases import StructBase
from .core import BlueprintFunctionLibrary, Class, Object
from .declare import Property, internal, method, running, static

PinType = tuple[str]
Pin = tuple[UObject | None, str]
_BASIC_TYPES = {
    "bool": "bool", "byte": "uint8", "int": "int32", "int64": "int64", "real": "double", "name": "Name",
    "string": "str", "text": "Text",
}  # fmt: skip
_BLUEPRINTABLE = {"Actor", "ActorComponent", "UserWidget", "PrimaryDataAsset"}


class BlueprintGeneratedClass(Class): ...


class BlueprintCore(Object): ...


class Blueprint(BlueprintCore):
    blueprint_description = Property("str", attribute="none")
    parent_class = internal("Class")
    variables = internal("json", engine_name="NewVariables")
    component_parents = internal("json", engine_name="SimpleConstructionScript")

    @method(returns="Class")
    def generated_class(self) -> UObject:
        return generated.class_of(self._object)


class EdGraphPinType(StructBase):
    spelling = internal("str", "bool")


def update_variables(blueprint: UObject, changed: dict[str, Any]) -> None:
    variables = json.loads(blueprint["variables"]) | changed
    blueprint["variables"] = json.dumps({name: held for name, held in variables.items() if held})
    blueprint.package.mark_dirty()


def _pins(node: UObject, output: bool) -> list[Pin]:
    return [(node, name) for name, pin in graphs.pins_of(node).items() if pin["output"] == output]


class BlueprintEditorLibrary(BlueprintFunctionLibrary, module="BlueprintEditorLibrary"):
    """A failure is a log line at most."""

    @static("str, Class", "Blueprint")
    def create_blueprint_asset_with_parent(cls, asset_path: str, parent_class: UType | None) -> UObject | None:
        engine = running()
        if not (parent_class and parent_class.lineage & _BLUEPRINTABLE) or engine.memory.find_package(asset_path):
            engine.log.warning("LogBlueprintEditorLib", f"Cannot create a blueprint asset at {asset_path}")
            return None
        return blueprints.create(engine, asset_path, parent_class)

    @static("Blueprint", "Optional[bool]")
    def compile_blueprint(cls, blueprint: UObject) -> bool | None:
        is_sound = blueprints.compile_blueprint(running(), blueprint)
        return is_sound if running().version >= "5.8" else None

    @static("Blueprint, Class")
    def reparent_blueprint(cls, blueprint: UObject, new_parent_class: UType) -> None:
        """It checks nothing."""
        if generated.class_of(blueprint).name in new_parent_class.lineage:
            running().loop.crash("EXCEPTION_STACK_OVERFLOW: a class is its own ancestor")
        blueprint["parent_class"] = new_parent_class
        blueprint.package.mark_dirty()
        blueprints.compile_blueprint(running(), blueprint)

    @static("Name", "EdGraphPinType")
    def get_basic_type_by_name(cls, type_name: str) -> PinType:
        """Any other name, `float` among them, gives an integer."""
        return (_BASIC_TYPES.get(type_name.lower(), "int32"),)

    @static("ScriptStruct", "EdGraphPinType")
    def get_struct_type(cls, struct_type: UObject) -> PinType:
        return (struct_type.name,)

    @static("Class", "EdGraphPinType")
    def get_object_reference_type(cls, object_type: UType) -> PinType:
        return (object_type.native.name,)

    @static("EdGraphPinType", "EdGraphPinType")
    def get_array_type(cls, contained_type: PinType) -> PinType:
        return (f"Array[{contained_type[0]}]",)

    @static("Blueprint, Name, EdGraphPinType", "bool")
    def add_member_variable(cls, blueprint: UObject, member_name: str, variable_type: PinType) -> bool:
        variable = {"type": variable_type[0], "instance_editable": False}
        update_variables(blueprint, {blueprints.free_name(blueprint, member_name): variable})
        return True

    @static("Blueprint, Name, bool")
    def set_blueprint_variable_instance_editable(
        cls, blueprint: UObject, variable_name: str, instance_editable: bool
    ) -> None:
        if variable := json.loads(blueprint["variables"]).get(variable_name):
            update_variables(blueprint, {variable_name: variable | {"instance_editable": instance_editable}})

    @static("Blueprint, str", "EdGraph")
    def add_function_graph(cls, blueprint: UObject, func_name: str = "NewFunction") -> UObject:
        return graphs.add_graph(blueprint, blueprints.free_name(blueprint, func_name))

    @static("Blueprint, Name")
    def remove_function_graph(cls, blueprint: UObject, func_name: str) -> None:
        """The nodes that call it stay, and no longer compile."""
        graph = graphs.graphs_of(blueprint).get(func_name.lower())
        if graph is not None and graph.name != graphs.EVENT_GRAPH:
            graph.leave_outer()
            blueprint.package.mark_dirty()

    @static("Blueprint, Name", "EdGraph")
    def find_graph(cls, blueprint: UObject, graph_name: str) -> UObject | None:
        return graphs.graphs_of(blueprint).get(graph_name.lower())

    @static("Blueprint, bool", "Array[str]")
    def list_member_variable_names(cls, blueprint: UObject, include_inherited_members: bool = True) -> list[str]:
        """An inherited one has the path of its class in front."""
        names, ancestor = list(json.loads(blueprint["variables"])), generated.class_of(blueprint).parent
        while include_inherited_members and isinstance(ancestor, generated.GeneratedClass):
            names += [f"{ancestor.path}.{name}" for name in json.loads(ancestor.blueprint["variables"])]
            ancestor = ancestor.parent
        native = [f"{ancestor.path}.{field.engine_name}" for field in ancestor.fields.values()]
        return names + native * include_inherited_members

    @static("Blueprint, Name, IntPoint", "K2Node")
    def add_event_override(cls, blueprint: UObject, event_name: str, position: tuple[int, int]) -> UObject | None:
        graph = graphs.graphs_of(blueprint)[graphs.EVENT_GRAPH.lower()]
        if event_name not in graphs.EVENTS:
            return None
        there = next((node for node in graphs.nodes_of(graph) if node["member"] == event_name), None)
        node = there or graphs.add_node(
            graph, "K2Node_Event", event_name, {}, {"then": "exec"} | graphs.EVENTS[event_name]
        )
        node["position"] = node["position"] if there else position
        return node

    @static("K2Node", "Array[BlueprintGraphPin]")
    def list_input_pins(cls, node: UObject) -> list[Pin]:
        return _pins(node, output=False)

    @static("K2Node", "Array[BlueprintGraphPin]")
    def list_output_pins(cls, node: UObject) -> list[Pin]:
        return _pins(node, output=True)

    @static("K2Node", "str")
    def get_node_title(cls, node: UObject) -> str:
        return re.sub(r".*\.|^Receive", "", node["member"])

    @static("K2Node", "IntPoint")
    def get_node_pos(cls, node: UObject) -> object:
        return node["position"]

    @static("K2Node, IntPoint")
    def set_node_pos(cls, node: UObject, pos: tuple[int, int]) -> None:
        node["position"] = pos
