"""Changing a material's graph. `rehearse` checks an edit and spells it out, and `build` then makes it."""

import graphlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import unreal

from ..errors import Refusal, engine_error, near_matches
from . import assets, material_graphs, settings_objects, spelling
from .material_graphs import NO_NAME, OUTPUTS, UNKNOWN_PIN, Graph
from .operations import operation

Nodes = dict[str, unreal.MaterialExpression]

_ID = re.compile(r"[A-Za-z_]\w{0,99}", re.ASCII)
_CLASS_ALIASES = {
    "lerp": "LinearInterpolate",
    "texcoord": "TextureCoordinate",
    "mask": "ComponentMask",
    "functioncall": "MaterialFunctionCall",
    "textureparameter": "TextureSampleParameter2D",
}
_PIN_ALIASES = {"coordinates": "UVs", "uv": "UVs", "exponent": "Exp", "textureobject": "Tex"}
_COLUMN_WIDTH, _ROW_HEIGHT = 320, 260


class Edit(TypedDict):
    nodes: list[dict[str, Any]]
    """Each has `id`, `properties`, `inputs`, and `class` if it is new; and perhaps `position`."""
    outputs: dict[str, str | None]
    remove: list[str]


def _invalid(message: str, hint: str, **details: Any) -> Refusal:
    return Refusal("validation", message, hint, **details)


def _kind(name: str) -> Any:
    return settings_objects.class_named(name, unreal.MaterialExpression, _CLASS_ALIASES)


def _create(graph: Graph, kind: Any) -> unreal.MaterialExpression:
    library = unreal.MaterialEditingLibrary
    if isinstance(graph, unreal.Material):
        return library.create_material_expression(graph, kind.static_class())
    return library.create_material_expression_in_function(graph, kind.static_class())


def _delete(graph: Graph, node: unreal.MaterialExpression) -> None:
    if isinstance(graph, unreal.Material):
        unreal.MaterialEditingLibrary.delete_material_expression(graph, node)
    else:
        unreal.MaterialEditingLibrary.delete_material_expression_in_function(graph, node)


def _connect(nodes: Nodes, link: str, node: unreal.MaterialExpression, pin: str) -> bool:
    source, _, output = link.partition(".")
    own = NO_NAME if pin == "Input" and NO_NAME in _engine_pins(node) else pin
    return unreal.MaterialEditingLibrary.connect_material_expressions(nodes[source], output, node, own)


def _engine_pins(node: unreal.MaterialExpression) -> list[str]:
    return list(unreal.MaterialEditingLibrary.get_material_expression_input_names(node))


class _Rehearsal:
    """Builds the edit in a function that belongs to no package. A function compiles nothing as it changes."""

    def __init__(self, graph: Graph | None, remove: Sequence[str]) -> None:
        self._graph = graph
        self._scratch: unreal.MaterialFunction = unreal.new_object(unreal.MaterialFunction)
        self._nodes: Nodes = {}
        self.existing = material_graphs.nodes_of(graph) if graph else {}
        self._ids = {name.casefold(): name for name in self.existing}
        self.removed = list(dict.fromkeys(map(self._own_id, remove)))
        for name in self.removed:
            del self.existing[name], self._ids[name.casefold()]

    def _own_id(self, name: str) -> str:
        if own := self._ids.get(name.strip().casefold()):
            return own
        hint = "get_material_graph lists the nodes. A new one needs a `class`."
        raise Refusal(
            "not_found", f"There is no node {name[:80]!r}.", hint, allowed=near_matches(name, self._ids.values())
        )

    def _stand_in(self, name: str) -> unreal.MaterialExpression:
        """Not the engine's duplicate, which would still tell the real material of each change."""
        if name not in self._nodes:
            original = self.existing[name]
            self._nodes[name] = _create(self._scratch, type(original))
            for setting in settings_objects.settings_of(original):
                self._nodes[name].set_editor_property(setting, original.get_editor_property(setting))
        return self._nodes[name]

    def add(self, given: Mapping[str, Any]) -> dict[str, Any]:
        name, kind = given["id"].strip(), _kind(given["class"]) if "class" in given else None
        node: dict[str, Any] = {key: given[key] for key in ("position",) if key in given}
        if kind is None or name.casefold() in self._ids:
            name = self._own_id(name)
            if kind not in (None, type(self._stand_in(name))):
                raise _invalid(f"The node {name} is of another class.", "Also name it in `remove_nodes`.")
        elif not _ID.fullmatch(name) or name.casefold() == "none":
            raise _invalid(f"{name[:80]!r} cannot be a node's id.", "Use letters, digits and '_', and no digit first.")
        else:
            settings_objects.require_concrete(kind)
            self._ids[name.casefold()], self._nodes[name] = name, _create(self._scratch, kind)
            node["class"] = kind.__name__
        # Setting a texture chooses a sampler type, so that comes first.
        settings = dict(sorted(given.get("properties", {}).items(), key=lambda pair: pair[0].lower() != "texture"))
        stored = settings_objects.configure(self._nodes[name], settings, name)
        called = material_graphs.called_function(self._nodes[name])
        if called and any(owner == self._graph for owner, _ in material_graphs.with_functions(called)):
            raise _invalid(f"Through {name} the function would call itself.", "Call another function.")
        return {"id": name, **node, "properties": stored}

    def link(self, given: Any, what: str) -> str | None:
        if given is None:
            return None
        if not isinstance(given, str) or len(given) > spelling.MAX_NAME:
            raise _invalid(f"{what} is not fed by a node's id.", 'Give such as "Tint" or "Albedo.R", or null.')
        source, dot, output = map(str.strip, given.partition("."))
        link = self._own_id(source) + dot + output
        self._stand_in(link.partition(".")[0])
        if not _connect(self._nodes, link, _create(self._scratch, unreal.MaterialExpressionMultiply), "A"):
            hint = "Name a channel such as R, or a function's output. With the id alone, its first output is used."
            raise _invalid(f"{source} has no output {output[:80]!r} for {what}.", hint)
        return link

    def inputs(self, name: str, given: Mapping[str, Any]) -> dict[str, str | None]:
        pins, links = material_graphs.pins_of(self._nodes[name]), {}
        for title, link in given.items():
            wanted = spelling.fold(_PIN_ALIASES.get(spelling.fold(title), title))
            matches = [title] if title in pins else [pin for pin in pins if spelling.fold(pin) == wanted]
            if len(matches) != 1:
                raise _invalid(f"{name} has no input {title[:80]!r}.", "Name one of these.", allowed=pins)
            if not (name in self.existing and str(link).endswith(f".{UNKNOWN_PIN}")):
                links[matches[0]] = self.link(link, f"{name}.{matches[0]}")
        return links


def _output_named(title: str) -> str:
    wanted = spelling.fold(re.sub("(?i)^mp_", "", title)).replace("colour", "color")
    for name in OUTPUTS:
        if wanted in (spelling.fold(name), name.removesuffix("_color")):
            return name
    raise _invalid(f"Python can reach no material output {title[:80]!r}.", "Name one of these.", allowed=list(OUTPUTS))


def rehearse(
    graph: Graph | None, nodes: Sequence[Mapping[str, Any]], outputs: Mapping[str, Any], remove: Sequence[str] = ()
) -> Edit:
    """`graph` is None for one that is yet to be made. Nothing in the project changes."""
    if twice := [name for name, count in Counter(node["id"].strip().casefold() for node in nodes).items() if count > 1]:
        raise _invalid(f"Two nodes have the id {twice[0][:80]!r}.", "Ids ignore letter case. Rename one.")
    rehearsal = _Rehearsal(graph, remove)
    spelled = [rehearsal.add(node) for node in nodes]
    for node, given in zip(spelled, nodes, strict=True):
        node["inputs"] = rehearsal.inputs(node["id"], given.get("inputs", {}))
    _lay_out(spelled, rehearsal.existing, rehearsal.removed)
    links = {_output_named(title): rehearsal.link(link, title) for title, link in outputs.items()}
    return Edit(nodes=spelled, outputs=links, remove=rehearsal.removed)


def _lay_out(nodes: list[dict[str, Any]], existing: Nodes, removed: Sequence[str]) -> None:
    """Places each new node left of those that it feeds, below the old ones. The engine's layout would move those."""
    sources = {
        name: {
            pin: link
            for pin, link in material_graphs.inputs_of(node).items()
            if link and link.split(".")[0] not in removed
        }
        for name, node in existing.items()
    }
    for node in nodes:
        sources.setdefault(node["id"], {}).update(node["inputs"])
    feeders = {name: [link.split(".")[0] for link in links.values() if link] for name, links in sources.items()}
    try:
        order = list(graphlib.TopologicalSorter(feeders).static_order())
    except graphlib.CycleError as error:
        raise _invalid(f"These nodes would feed each other: {' > '.join(error.args[1])}.", "Cut one link.") from None
    columns = dict.fromkeys(order, 1)
    for name in reversed(order):
        for feeder in feeders.get(name, ()):
            columns[feeder] = max(columns[feeder], columns[name] + 1)
    top = max((material_graphs.position_of(node)[1] + _ROW_HEIGHT for node in existing.values()), default=0)
    filled: Counter[int] = Counter()
    for node in nodes:
        if "class" in node and "position" not in node:
            column = columns[node["id"]]
            node["position"] = [-_COLUMN_WIDTH * column, top + _ROW_HEIGHT * filled[column]]
            filled[column] += 1


def _name(graph: Graph, node: unreal.MaterialExpression, name: str) -> None:
    """Its id becomes its name, so that later calls and a redo find it. Renaming onto a taken name is fatal."""
    if node.get_name().casefold() != name.casefold():
        if holder := unreal.find_object(graph, name):
            holder.rename()
        if unreal.find_object(graph, name) or not node.rename(name):
            raise engine_error(f"The editor did not name a node {name}.")


def _feed_output(nodes: Nodes, link: str, name: str) -> bool:
    source, _, output = link.partition(".")
    wanted = material_graphs.output_property(name)
    return unreal.MaterialEditingLibrary.connect_material_property(nodes[source], output, wanted)


def build(graph: Graph, edit: Edit) -> None:
    nodes = material_graphs.nodes_of(graph)
    for name in edit["remove"]:
        nodes[name].rename()
        _delete(graph, nodes.pop(name))
    for given in edit["nodes"]:
        if "class" in given:
            nodes[given["id"]] = _create(graph, _kind(given["class"]))
            _name(graph, nodes[given["id"]], given["id"])
        node = nodes[given["id"]]
        settings_objects.configure(node, given["properties"], given["id"])
        if "position" in given:
            node.material_expression_editor_x, node.material_expression_editor_y = given["position"]
    # Before 5.8 a link is cut only by deleting the node at its start.
    cutter = nodes[""] = _create(graph, unreal.MaterialExpressionMultiply)
    for given in edit["nodes"]:
        for pin, link in given["inputs"].items():
            if not _connect(nodes, link or "", nodes[given["id"]], pin):
                raise engine_error(f"The editor did not connect {link} to {given['id']}.{pin}.")
    for name, link in edit["outputs"].items():
        _feed_output(nodes, link or "", name)
    _delete(graph, cutter)
    _verify(graph, edit)
    if isinstance(graph, unreal.MaterialFunction):
        unreal.MaterialEditingLibrary.update_material_function(graph)
    else:
        unreal.MaterialEditingLibrary.recompile_material(graph)


def _verify(graph: Graph, edit: Edit) -> None:
    nodes = material_graphs.nodes_of(graph)
    wiring = [(node["inputs"], material_graphs.inputs_of(nodes[node["id"]])) for node in edit["nodes"]]
    wiring.append((edit["outputs"], dict(material_graphs.outputs_of(graph))))
    for wanted, found in wiring:
        for pin, link in wanted.items():
            if (link or "").split(".")[0].casefold() != (found.get(pin) or "").split(".")[0].casefold():
                raise engine_error(f"The editor feeds {pin} from {found.get(pin)}, not from {link}.")


@operation
def change_material_graph(graph: Graph, edit: Edit) -> None:
    build(graph, edit)


@operation
def make_material(path: str, properties: Mapping[str, Any], edit: Edit) -> unreal.Object:
    material = assets.create(path, unreal.Material, unreal.MaterialFactoryNew())
    settings_objects.configure(material, properties, path)
    build(material, edit)
    return material


@operation
def make_material_function(path: str, properties: Mapping[str, Any], edit: Edit) -> unreal.Object:
    function = assets.create(path, unreal.MaterialFunction, unreal.MaterialFunctionFactoryNew())
    settings_objects.configure(function, properties, path)
    build(function, edit)
    return function
