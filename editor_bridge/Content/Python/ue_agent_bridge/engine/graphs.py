"""Reading and building a Blueprint's graphs, which Python can from 5.8 on."""

from collections.abc import Mapping, Sequence
from typing import Any

import unreal

from ..errors import Refusal, near_matches
from . import blueprints, spelling
from .operations import operation

_COLUMN, _ROW = 320, 400
_BRANCH = "Utilities|FlowControl|Branch"
_OTHER_PIN_NAMES = {"exec": "execute", "true": "then", "false": "else", "target": "self"}


def resolve_name(blueprint: unreal.Blueprint, name: str) -> str:
    known = blueprints.graph_names(blueprint)
    if found := [own for own in known if own == name] or [o for o in known if spelling.fold(o) == spelling.fold(name)]:
        return found[0]
    message = f"{blueprint.get_name()} has no graph {name[:200]!r}."
    raise Refusal("not_found", message, "edit_blueprint adds a function.", allowed=known[:50])


def editor_of(blueprint: unreal.Blueprint, name: str) -> Any:
    graph = unreal.BlueprintEditorLibrary.find_graph(blueprint, unreal.Name(name))
    return unreal.BlueprintGraphEditor.get_graph_editor(graph)


def nodes_of(blueprint: unreal.Blueprint, graph: str) -> dict[str, Any]:
    return {node.get_name(): node for node in editor_of(blueprint, graph).list_all_nodes()}


def _pins(node: Any, *, outputs: bool) -> dict[str, Any]:
    library = unreal.BlueprintEditorLibrary
    return {str(p.get_pin_name()): p for p in (library.list_output_pins if outputs else library.list_input_pins)(node)}


def _address(pin: Any) -> str:
    return f"{pin.get_owning_node().get_name()}.{pin.get_pin_name()}"


def _wiring(pin: Any) -> dict[str, Any]:
    links = sorted(map(_address, pin.list_connected_pins()))
    return {"links": links} if links else {"value": value} if (value := pin.get_pin_value()) else {}


def described(node: Any) -> dict[str, Any]:
    position = unreal.BlueprintEditorLibrary.get_node_pos(node)
    sides = {
        side: {
            name: {"type": str(pin.get_pin_type_display_string()), **_wiring(pin)}
            for name, pin in _pins(node, outputs=side == "outputs").items()
        }
        for side in ("inputs", "outputs")
    }
    title = unreal.BlueprintEditorLibrary.get_node_title(node)
    return {"id": node.get_name(), "title": title, "x": position.x, "y": position.y, **sides}


def outline(blueprint: unreal.Blueprint, graph: str) -> dict[str, Any]:
    """The nodes and what goes into them, with nothing that the editor's language or a tidier layout would change."""
    return {
        name: {pin: wiring for pin, held in _pins(node, outputs=False).items() if (wiring := _wiring(held))}
        for name, node in nodes_of(blueprint, graph).items()
    }


def find_pin(nodes: Mapping[str, Any], address: str, *, outputs: bool) -> Any:
    node_id, _, name = address.partition(".")
    if node_id not in nodes:
        hint = "get_blueprint_graph gives the ids."
        raise Refusal("not_found", f"There is no node {node_id!r}.", hint, allowed=near_matches(node_id, nodes))
    pins = _pins(nodes[node_id], outputs=outputs)
    folded = {spelling.fold(own): own for own in pins}
    own = name if name in pins else folded.get(spelling.fold(name)) or _OTHER_PIN_NAMES.get(spelling.fold(name))
    if own not in pins:
        message = f"{node_id} has no {'output' if outputs else 'input'} {name!r}, but: {', '.join(pins) or 'none'}."
        raise Refusal("not_found", message, "Name one of those.")
    return pins[own]


def _add_node(blueprint: unreal.Blueprint, editor: Any, kind: str, name: str, position: unreal.IntPoint) -> Any:
    if kind == "event":
        # The editor shows ReceiveBeginPlay as BeginPlay.
        stem = name.replace(" ", "").removeprefix("Event")
        tries = (unreal.Name(member) for member in (f"Receive{stem}", stem, name))
        add = unreal.BlueprintEditorLibrary.add_event_override
        return next(filter(None, (add(blueprint, member, position) for member in tries)), None)
    if kind in ("menu", "branch"):
        place = unreal.Vector2D(position.x, position.y)
        node = editor.create_node_from_name(name.replace(" ", "") if kind == "menu" else _BRANCH, place, [])
    else:
        node = {
            "custom_event": editor.add_custom_event_node,
            "call": editor.add_call_function_node,
            "get": editor.add_get_member_variable_node,
            "set": editor.add_set_member_variable_node,
        }[kind](name)
    if not isinstance(node, unreal.K2Node):
        return None
    unreal.BlueprintEditorLibrary.set_node_pos(node, position)
    title = unreal.BlueprintEditorLibrary.get_node_title(node)
    if kind == "custom_event" and spelling.fold(name) not in spelling.fold(title):
        editor.remove_nodes([node])
        return None
    return node


def _pin_text(value: Any) -> str:
    """A vector or rotator pin takes bare numbers, and any other struct the editor's text form."""
    if isinstance(value, list):
        return ",".join(map(_pin_text, value))
    if isinstance(value, dict):
        order = next((axes for axes in ("x y z", "pitch yaw roll") if value.keys() == set(axes.split())), "")
        fields = ",".join(f"{name}={_pin_text(item)}" for name, item in value.items())
        return _pin_text([value[axis] for axis in order.split()]) if order else f"({fields})"
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)


def _set_value(nodes: Mapping[str, Any], address: str, value: Any) -> None:
    pin, text = find_pin(nodes, address, outputs=False), _pin_text(value)
    before = pin.get_pin_value()
    # The engine drops a value that does not fit, and still answers True.
    if not pin.set_pin_value(text) or (pin.get_pin_value() == before and not _same_text(before, text)):
        raise Refusal("validation", f"{address} did not take {text[:200]!r}.", "Give a value of the pin's type.")


def _same_text(first: str, second: str) -> bool:
    try:
        return [*map(float, first.split(","))] == [*map(float, second.split(","))]
    except ValueError:
        return first.casefold() == second.casefold()


def _link(nodes: Mapping[str, Any], source: str, target: str) -> None:
    output, pin = find_pin(nodes, source, outputs=True), find_pin(nodes, target, outputs=False)
    if not (output.try_create_connection(pin) and pin.list_connected_pins()):
        types = f"{output.get_pin_type_display_string()} to {pin.get_pin_type_display_string()}"
        raise Refusal("validation", f"{source} cannot be linked to {target} ({types}).", "Convert the value.")


def _unlink(nodes: Mapping[str, Any], address: str) -> None:
    find_pin(nodes, address, outputs=False).break_pin_links()


@operation
def build_blueprint_graph(
    blueprint: unreal.Blueprint,
    graph: str,
    nodes: Sequence[Mapping[str, Any]],
    values: Mapping[str, Any],
    links: Sequence[Mapping[str, str]],
    unlink: Sequence[str],
    remove: Sequence[str],
) -> dict[str, Any]:
    """A node's pins are known only once it exists. Failing on one would cost a reload, so it is skipped instead."""
    editor, known = editor_of(blueprint, graph), nodes_of(blueprint, graph)
    editor.remove_nodes([known[name] for name in remove if name in known])
    known = nodes_of(blueprint, graph)
    skipped = [f"The editor does not remove {name}." for name in remove if name in known]
    row = max((unreal.BlueprintEditorLibrary.get_node_pos(node).y + _ROW for node in known.values()), default=0)
    made = {}
    for column, wanted in enumerate(nodes):
        position = unreal.IntPoint(wanted.get("x", column * _COLUMN), wanted.get("y", row))
        if node := _add_node(blueprint, editor, wanted["kind"], wanted.get("name", ""), position):
            known[wanted["id"]], made[wanted["id"]] = node, node.get_name()
        else:
            skipped.append(f"The editor cannot add the {wanted['kind']} node {wanted.get('name', '')!r} here.")
    steps: list[tuple[Any, ...]] = [(_unlink, address) for address in unlink]
    # Links first, since a wildcard pin has no type until then.
    steps += [(_link, link["source"], link["target"]) for link in links]
    for step, *arguments in [*steps, *((_set_value, *item) for item in values.items())]:
        try:
            step(known, *arguments)
        except Refusal as refusal:
            skipped.append(refusal.message)
    return {"node_ids": made, "skipped": skipped, **blueprints.compile_blueprint(blueprint)}
