"""Nodes and pins, and the graph editor of 5.8."""

from __future__ import annotations

import json
import re

from ..engine import blueprints, generated, graphs
from ..engine.objects import TYPES, UObject
from .bases import StructBase, new_instance
from .blueprints import Pin, PinType, update_variables
from .core import Object
from .declare import internal, method, running, static

_BRANCH = "Utilities|FlowControl|Branch"
_VALID = {"bool": r"(?i)true|false", "int32": r"-?\d+", "double": r"-?[\d.]+(e[-+]?\d+)?"}
_SHOWN = {"exec": "Exec", "bool": "Boolean", "int32": "Integer", "double": "Float (double-precision)", "str": "String"}


class EdGraph(Object): ...


class EdGraphNode(Object):
    member = internal("str")
    pins = internal("json")
    position = internal("IntPoint")


class K2Node(EdGraphNode, module="BlueprintGraph"): ...


class K2Node_CallFunction(K2Node, module="BlueprintGraph", exposed=False): ...


class K2Node_Event(K2Node, module="BlueprintGraph", exposed=False): ...


class K2Node_CustomEvent(K2Node_Event, module="BlueprintGraph", exposed=False): ...


class K2Node_FunctionEntry(K2Node, module="BlueprintGraph", exposed=False): ...


class K2Node_FunctionResult(K2Node, module="BlueprintGraph", exposed=False): ...


class K2Node_IfThenElse(K2Node, module="BlueprintGraph", exposed=False): ...


class K2Node_Variable(K2Node, module="BlueprintGraph", exposed=False): ...


class K2Node_VariableGet(K2Node_Variable, module="BlueprintGraph", exposed=False): ...


class K2Node_VariableSet(K2Node_Variable, module="BlueprintGraph", exposed=False): ...


class BlueprintGraphPin(StructBase, module="BlueprintEditorLibrary"):
    node = internal("K2Node")
    pin_name = internal("Name")

    @method(returns="Name")
    def get_pin_name(self) -> object:
        return self._value[1]

    @method(returns="K2Node")
    def get_owning_node(self) -> object:
        return self._value[0]

    @method(returns="Text")
    def get_pin_type_display_string(self) -> str:
        type_name: str = graphs.pins_of(self._value[0])[self._value[1]]["type"]
        return _SHOWN.get(type_name, type_name)

    @method(returns="str")
    def get_pin_value(self) -> object:
        return graphs.pins_of(self._value[0])[self._value[1]]["value"]

    @method("str", "bool")
    def set_pin_value(self, value: str) -> bool:
        """A value that does not fit is dropped, and the answer is True all the same, since the old one is valid."""
        node, name = self._value
        if re.fullmatch(_VALID.get(graphs.pins_of(node)[name]["type"], r"(?s).*"), value):
            graphs.update_pin(node, name, value=value)
        return True

    @method(returns="Array[BlueprintGraphPin]")
    def list_connected_pins(self) -> object:
        return graphs.linked(*self._value)

    @method("BlueprintGraphPin", "bool")
    def try_create_connection(self, other: tuple[UObject, str]) -> bool:
        own: tuple[UObject, str] = self._value
        return graphs.link(*own, *other) or graphs.link(*other, *own)

    @method(returns="bool")
    def break_pin_links(self) -> bool:
        graphs.unlink(*self._value)
        return True


class BlueprintGraphEditor(Object, module="BlueprintEditorLibrary"):
    graph = internal("EdGraph")

    @property
    def _graph(self) -> UObject:
        graph: UObject = self._object["graph"]
        return graph

    @property
    def _blueprint(self) -> UObject:
        assert self._graph.outer is not None
        return self._graph.outer

    def _only(self, kind: str) -> UObject | None:
        return next((node for node in graphs.nodes_of(self._graph) if node.is_a(kind)), None)

    def _variable_type(self, name: str) -> str | None:
        field = generated.class_of(self._blueprint).find_field(name)
        return field.spelling if field else json.loads(self._blueprint["variables"]).get(name, {}).get("type")

    @static("EdGraph", "BlueprintGraphEditor")
    def get_graph_editor(cls, graph: UObject) -> UObject:
        editor = new_instance(TYPES["BlueprintGraphEditor"], None, "")
        editor["graph"] = graph
        return editor

    @method(returns="Array[K2Node]")
    def list_all_nodes(self) -> list[UObject]:
        return graphs.nodes_of(self._graph)

    @method("Array[BlueprintGraphPin]", "Array[str]")
    def list_available_nodes(self, context_pins: tuple[Pin, ...]) -> list[str]:
        return [_BRANCH, *(function[0] for function in graphs.FUNCTIONS.values())]

    @method("str, Vector2D, Array[BlueprintGraphPin]", "EdGraphNode")
    def create_node_from_name(
        self, node_with_category: str, location: tuple[float, float], context_pins: tuple[Pin, ...]
    ) -> UObject | None:
        if node_with_category == _BRANCH:
            inputs, outputs = {"execute": "exec", "Condition": "bool"}, {"then": "exec", "else": "exec"}
            return graphs.add_node(self._graph, "K2Node_IfThenElse", "Branch", inputs, outputs)
        path = next((path for path, function in graphs.FUNCTIONS.items() if function[0] == node_with_category), None)
        return graphs.add_call(self._graph, path) if path else None

    @method("str", "K2Node")
    def add_call_function_node(self, function_path: str) -> UObject | None:
        if (path := function_path.replace(":", ".")) in graphs.FUNCTIONS:
            return graphs.add_call(self._graph, path)
        own = graphs.graphs_of(self._blueprint).get(function_path.lower())
        if own is None or own.name == graphs.EVENT_GRAPH:
            return None
        ends = {node.type.name: graphs.pins_of(node) for node in graphs.nodes_of(own)}
        inputs, outputs = (
            {name: pin["type"] for name, pin in ends.get(end, {}).items() if pin["type"] != "exec"}
            for end in ("K2Node_FunctionEntry", "K2Node_FunctionResult")
        )
        pins = {"execute": "exec"} | inputs, {"then": "exec"} | outputs
        return graphs.add_node(self._graph, "K2Node_CallFunction", own.name, *pins)

    @method("str", "K2Node")
    def add_custom_event_node(self, event_name: str) -> UObject | None:
        """If the name is taken, it makes one up."""
        if self._graph.name != graphs.EVENT_GRAPH:
            return None
        taken = blueprints.has_name(self._blueprint, event_name) or any(
            node["member"] == event_name for node in graphs.nodes_of(self._graph)
        )
        name = "CustomEvent" if taken else event_name
        return graphs.add_node(self._graph, "K2Node_CustomEvent", name, {}, {"then": "exec"})

    @method("Name", "K2Node")
    def add_get_member_variable_node(self, member_name: str) -> UObject | None:
        held = self._variable_type(member_name)
        return (
            graphs.add_node(self._graph, "K2Node_VariableGet", member_name, {}, {member_name: held}) if held else None
        )

    @method("Name", "K2Node")
    def add_set_member_variable_node(self, member_name: str) -> UObject | None:
        if (held := self._variable_type(member_name)) is None:
            return None
        pins = {"execute": "exec", member_name: held}, {"then": "exec", "Output_Get": held}
        return graphs.add_node(self._graph, "K2Node_VariableSet", member_name, *pins)

    @method("Array[K2Node]")
    def remove_nodes(self, nodes: tuple[UObject, ...]) -> None:
        """A function's entry stays."""
        for node in nodes:
            if not node.is_a("K2Node_FunctionEntry"):
                graphs.remove_node(node)

    @method("Name, EdGraphPinType", "BlueprintGraphPin")
    def add_graph_input_parameter(self, input_name: str, pin_type: PinType) -> Pin:
        if entry := self._only("K2Node_FunctionEntry"):
            graphs.add_pin(entry, input_name, pin_type[0], output=True)
        return entry, input_name

    @method("Name, EdGraphPinType", "K2Node")
    def add_graph_output_parameter(self, output_name: str, pin_type: PinType) -> UObject:
        """The return node that it makes is not linked to the entry."""
        result = self._only("K2Node_FunctionResult") or graphs.add_node(
            self._graph, "K2Node_FunctionResult", "Return Node", {"execute": "exec"}, {}
        )
        graphs.add_pin(result, output_name, pin_type[0], output=False)
        return result

    @method("Name", "bool")
    def remove_member_variable(self, member_name: str) -> bool:
        """The nodes that get or set it go too."""
        if member_name not in json.loads(self._blueprint["variables"]):
            return False
        running().undo.modify(self._blueprint)
        update_variables(self._blueprint, {member_name: None})
        for graph in graphs.graphs_of(self._blueprint).values():
            for node in graphs.nodes_of(graph):
                if node.is_a("K2Node_Variable") and node["member"] == member_name:
                    graphs.remove_node(node)
        return True
