"""A Blueprint's graphs: nodes with pins and links, and the few faults that the mock's compiler finds in them."""

from __future__ import annotations

import json
from typing import Any

from .generated import class_of
from .objects import TYPES, UObject, construct

EVENT_GRAPH = "EventGraph"
Pins = dict[str, dict[str, Any]]  # by name: `type`, `output`, `value`, and on an output `links` as [node, pin]

EVENTS: dict[str, dict[str, str]] = {"ReceiveBeginPlay": {}, "ReceiveTick": {"DeltaSeconds": "double"}}
# By path: its place in the menu, whether it is pure, and the types of its inputs and outputs.
FUNCTIONS: dict[str, tuple[str, bool, dict[str, str], dict[str, str]]] = {
    "/Script/Engine.KismetSystemLibrary.PrintString": (
        "Development|PrintString", False, {"InString": "str", "bPrintToScreen": "bool", "Duration": "double"}, {},
    ),
    "/Script/Engine.KismetMathLibrary.RandomBool": ("Math|Random|RandomBool", True, {}, {"ReturnValue": "bool"}),
    "/Script/Engine.Actor.SetActorHiddenInGame": (
        "Rendering|SetActorHiddenInGame", False, {"self": "Actor", "bNewHidden": "bool"}, {},
    ),
}  # fmt: skip


def graphs_of(blueprint: UObject) -> dict[str, UObject]:
    return {name: inner for name, inner in blueprint.inners.items() if inner.is_a("EdGraph")}


def nodes_of(graph: UObject) -> list[UObject]:
    return list(graph.inners.values())


def add_graph(blueprint: UObject, name: str) -> UObject:
    graph = construct(TYPES["EdGraph"], name, blueprint)
    if name != EVENT_GRAPH:
        add_node(graph, "K2Node_FunctionEntry", name, {}, {"then": "exec"})
    return graph


def add_node(graph: UObject, kind: str, member: str, inputs: dict[str, str], outputs: dict[str, str]) -> UObject:
    names = (f"{kind}_{number}" for number in range(len(graph.inners) + 1))
    node = construct(TYPES[kind], next(name for name in names if name.lower() not in graph.inners), graph)
    node["member"] = member
    for types, output in ((inputs, False), (outputs, True)):
        for name, type_name in types.items():
            add_pin(node, name, type_name, output)
    return node


def add_call(graph: UObject, path: str) -> UObject:
    _, pure, inputs, outputs = FUNCTIONS[path]
    runs = ({}, {}) if pure else ({"execute": "exec"}, {"then": "exec"})
    return add_node(graph, "K2Node_CallFunction", path, runs[0] | inputs, runs[1] | outputs)


def pins_of(node: UObject) -> Pins:
    pins: Pins = json.loads(node["pins"])
    return pins


def add_pin(node: UObject, name: str, type_name: str, output: bool) -> None:
    node["pins"] = json.dumps(pins_of(node) | {name: {"type": type_name, "output": output, "value": "", "links": []}})
    node.package.mark_dirty()


def update_pin(node: UObject, name: str, **values: Any) -> None:
    pins = pins_of(node)
    node["pins"] = json.dumps(pins | {name: pins[name] | values})


def linked(node: UObject, name: str) -> list[tuple[UObject, str]]:
    assert node.outer is not None
    if pins_of(node)[name]["output"]:
        return [(node.outer.inners[other.lower()], pin) for other, pin in pins_of(node)[name]["links"]]
    others = ((other, *item) for other in nodes_of(node.outer) for item in pins_of(other).items())
    return [(other, pin) for other, pin, held in others if [node.name, name] in held["links"]]


def unlink(node: UObject, name: str) -> None:
    if pins_of(node)[name]["output"]:
        update_pin(node, name, links=[])
    for other, pin in linked(node, name):
        update_pin(other, pin, links=[link for link in pins_of(other)[pin]["links"] if link != [node.name, name]])


def link(source: UObject, output: str, target: UObject, input_name: str) -> bool:
    """An execution output and a data input take one link each, so a new one silently replaces the old."""
    ends = pins_of(source)[output], pins_of(target)[input_name]
    if source is target or not ends[0]["output"] or ends[1]["output"] or ends[0]["type"] != ends[1]["type"]:
        return False
    unlink(*((source, output) if ends[0]["type"] == "exec" else (target, input_name)))
    update_pin(source, output, links=[*pins_of(source)[output]["links"], [target.name, input_name]])
    source.package.mark_dirty()
    return True


def remove_node(node: UObject) -> None:
    for name in pins_of(node):
        unlink(node, name)
    node.package.mark_dirty()
    node.garbage = True
    node.leave_outer()


def problems(blueprint: UObject) -> list[str]:
    generated, own = class_of(blueprint), graphs_of(blueprint)
    found = []
    for node in (node for graph in own.values() for node in nodes_of(graph)):
        member = node["member"]
        if node.is_a("K2Node_CallFunction") and member not in FUNCTIONS and member.lower() not in own:
            found.append(f"Could not find a function named \"{member}\" in '{blueprint.name}'.")
        elif node.is_a("K2Node_Variable") and not generated.find_field(member):
            found.append(f"Could not find a variable named \"{member}\" in '{blueprint.name}'.")
    return found
