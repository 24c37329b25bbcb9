"""PCG graphs, and the components that run them. `unreal` has these classes only while the plugin is on."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any

import unreal

from ..errors import Refusal, engine_error, near_matches
from . import actors, assets, conversion, parts, plain, reflection, spelling
from .operations import operation

INPUT, OUTPUT = "Input", "Output"
_COLUMN, _ROW = 350, 250


def settings_class(name: str) -> Any:
    """For `SurfaceSampler`, `Surface Sampler` or `PCGSurfaceSamplerSettings`."""
    known = {
        node_type(found): found
        for found in reflection.native_classes().values()
        if issubclass(found, unreal.PCGSettings) and found is not unreal.PCGSettings
    }
    wanted = spelling.fold(name).removeprefix("pcg").removesuffix("settings")
    if found := next((kind for short, kind in known.items() if spelling.fold(short) == wanted), None):
        return found
    hint = "Give the name of its settings class, such as SurfaceSampler or StaticMeshSpawner."
    raise Refusal("not_found", f"There is no PCG node {name[:200]!r}.", hint, allowed=near_matches(name, known))


def node_type(kind: type) -> str:
    return kind.__name__.removeprefix("PCG").removesuffix("Settings")


def _own_part(settings: unreal.Object, value: object) -> bool:
    """Such as a spawner's mesh selector."""
    return isinstance(value, unreal.Object) and value.get_outer() == settings


def converted(settings: unreal.Object, path: str, given: Any) -> tuple[unreal.Object, reflection.Property, Any]:
    """The object that holds a setting, its property, and the value to give that. It changes nothing."""
    first, _, rest = path.partition(".")
    found = reflection.find_property(type(settings), first)
    if found is None:
        known = reflection.properties_of(type(settings))
        message = f"{node_type(type(settings))} has no setting {first[:200]!r}."
        raise Refusal("validation", message, "Use one of the allowed names.", allowed=near_matches(first, known))
    current: Any = settings.get_editor_property(found.name)
    if rest and _own_part(settings, current):
        return converted(current, rest, given)
    if not found.writable:
        raise Refusal("validation", f"{found.name} is read-only.", "Leave it out, or name a setting inside it.")
    for field in reversed(rest.split(".")) if rest else ():
        given = {field: given}
    return settings, found, conversion.to_engine(given, reflection.type_held(current, found.type), path, current)


@operation
def make_pcg_graph(path: str, nodes: Sequence[Mapping[str, Any]], edges: Sequence[Mapping[str, str]]) -> unreal.Object:
    graph = assets.create(path, unreal.PCGGraph, unreal.PCGGraphFactory())
    made = {INPUT: graph.get_input_node(), OUTPUT: graph.get_output_node()}
    for wanted in nodes:
        node, settings = graph.add_node_of_type(settings_class(wanted["type"]).static_class())
        node.set_editor_property("node_title", unreal.Name(wanted["name"]))
        for name, given in wanted["settings"].items():
            holder, found, value = converted(settings, name, given)
            holder.set_editor_property(found.name, value)
            stored = plain.to_plain(holder.get_editor_property(found.name), found.type)
            if not plain.same(stored, plain.to_plain(value, found.type)):
                message = f"The editor stored {plain.for_display(stored)} for {name} of {wanted['name']}."
                raise Refusal("validation", message, "The value may be out of the setting's range.")
        made[wanted["name"]] = node
    expected = []
    for edge in edges:
        source, target = made[edge["from"]], made[edge["to"]]
        out_pin = _pin(edge["from"], source.output_pins, edge.get("from_pin"))
        in_pin = _pin(edge["to"], target.input_pins, edge.get("to_pin"))
        graph.add_edge(source, unreal.Name(out_pin), target, unreal.Name(in_pin))
        expected.append({**edge, "from_pin": out_pin, "to_pin": in_pin})
    # It answers a wire that it does not take with a log line, and a pin for one wire drops the earlier one.
    wired = _edges(made)
    if lost := next((edge for edge in expected if edge not in wired), None):
        message = "The editor did not connect {from_pin} of {from} to {to_pin} of {to}.".format(**lost)
        raise Refusal("validation", message, "The pins may differ in type, or the input may take only one wire.")
    _lay_out(made, edges)
    return graph


def _label(pin: "unreal.PCGPin") -> str:
    return str(pin.properties.get_editor_property("label"))


def _pin(node: str, pins: Sequence["unreal.PCGPin"], wanted: str | None) -> str:
    """The first, unless one is named."""
    labels = [_label(pin) for pin in pins]
    if found := next((label for label in labels if not wanted or spelling.fold(label) == spelling.fold(wanted)), None):
        return found
    raise Refusal("validation", f"{node} has no pin {wanted or ''} on that side.", "Name another.", allowed=labels)


def sources_of(edges: Sequence[Mapping[str, Any]]) -> dict[str, set[str]]:
    return {edge["to"]: {other["from"] for other in edges if other["to"] == edge["to"]} for edge in edges}


def _lay_out(nodes: Mapping[str, "unreal.PCGNode"], edges: Sequence[Mapping[str, str]]) -> None:
    sources = {name: set[str]() for name in nodes} | sources_of(edges) | {OUTPUT: nodes.keys() - {OUTPUT}}
    columns: dict[str, int] = {}
    for name in TopologicalSorter(sources).static_order():
        columns[name] = max((columns[source] + 1 for source in sources[name]), default=0)
    for place, (name, node) in enumerate(nodes.items()):
        row = sum(columns[other] == columns[name] for other in list(nodes)[:place])
        node.set_node_position(columns[name] * _COLUMN, row * _ROW)


def _edges(nodes: Mapping[str, "unreal.PCGNode"]) -> list[dict[str, str]]:
    """An edge does not tell Python its ends in 5.6, but each pin lists its edges."""
    starts = {
        edge.get_path_name(): {"from": name, "from_pin": _label(pin)}
        for name, node in nodes.items()
        for pin in node.output_pins
        for edge in pin.edges
    }
    return [
        {**start, "to": name, "to_pin": _label(pin)}
        for name, node in nodes.items()
        for pin in node.input_pins
        for edge in pin.edges
        if (start := starts.get(edge.get_path_name()))
    ]


def _differing(value: Any, default: Any, type_name: str) -> Any:
    """A struct with only the fields that are not as in a new one."""
    container, elements = reflection.container_of(type_name)
    if container == "Array" and reflection.splits_into_fields(elements[0]):
        blank = plain.to_plain(getattr(unreal, elements[0])(), elements[0])
        return [_differing(item, blank, elements[0]) for item in value]
    if not (isinstance(value, dict) and isinstance(default, dict) and reflection.splits_into_fields(type_name)):
        return value
    return {
        name: _differing(value[name], default[name], field.type)
        for name, field in reflection.fields_of(type_name).items()
        if field.writable and not plain.same(value[name], default[name])
    }


def _changed_settings(settings: unreal.Object) -> Iterator[tuple[str, Any]]:
    blank: Any = type(settings).get_default_object()
    for name, found in reflection.properties_of(type(settings)).items():
        try:
            value: Any = settings.get_editor_property(name)
            if _own_part(settings, value):
                yield from ((f"{name}.{inner}", held) for inner, held in _changed_settings(value))
            elif found.writable:
                now, default = (plain.to_plain(held, found.type) for held in (value, blank.get_editor_property(name)))
                if not plain.same(now, default):
                    yield name, plain.for_display(_differing(now, default, found.type))
        except Exception as error:
            if not reflection.is_unreadable(error):
                raise


def outline(graph: "unreal.PCGGraph") -> dict[str, Any]:
    """In the shape that `make_pcg_graph` takes. A node goes by its title, if it has one of its own."""
    nodes, shown = {INPUT: graph.get_input_node(), OUTPUT: graph.get_output_node()}, []
    for node in graph.nodes:
        title = str(node.node_title)
        name = node.get_name() if title == "None" or title in nodes else title
        nodes[name] = node
        settings = node.get_settings()
        kind, values = (node_type(type(settings)), dict(_changed_settings(settings))) if settings else (None, {})
        shown.append({"name": name, "type": kind, "settings": values})
    return {"nodes": shown, "edges": _edges(nodes)}


def component_of(actor: unreal.Object) -> "unreal.PCGComponent | None":
    if not (hasattr(unreal, "PCGComponent") and isinstance(actor, unreal.Actor)):
        return None
    return next((part for part in actors.components_of(actor).values() if isinstance(part, unreal.PCGComponent)), None)


def _read_assignment(actor: unreal.Actor) -> dict[str, Any]:
    component = component_of(actor)
    graph: Any = component and component.graph_instance.get_editor_property("graph")
    return {"graph": plain.reference_to(graph)} if graph else {}


def _assign(actor: unreal.Actor, values: Mapping[str, Any]) -> None:
    component = component_of(actor)
    if component is None:
        raise engine_error(f"{actor.get_actor_label()} no longer has a PCG component.")
    component.modify()
    component.graph_instance.set_editor_property(
        "graph", conversion.to_engine(values["graph"], "PCGGraphInterface", "graph")
    )


def _is_graph(thing: unreal.Object) -> bool:
    return hasattr(unreal, "PCGGraph") and isinstance(thing, unreal.PCGGraph)


def _refuse_writing(graph: unreal.Object, values: Mapping[str, Any]) -> None:
    raise Refusal("unsupported", "A PCG graph's nodes are not set by value.", "Make a new graph.")


ASSIGNMENT = parts.declare(
    parts.PartKind("pcg", lambda t: bool(component_of(t)), _read_assignment, _assign, undoable=True, refers=True)
)
# Only read, so that a rollback sees the person's nodes.
parts.declare(parts.PartKind("pcg_graph", _is_graph, outline, _refuse_writing, undoable=False))
