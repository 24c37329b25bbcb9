"""Reading the graph of a material or a material function, and compiling it."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import unreal

from ..errors import Refusal
from . import assets, logs, parts, settings_objects

Graph: TypeAlias = unreal.Material | unreal.MaterialFunction

OUTPUTS = (
    *("base_color", "metallic", "specular", "roughness", "anisotropy", "emissive_color", "opacity", "opacity_mask"),
    *("normal", "tangent", "world_position_offset", "subsurface_color", "ambient_occlusion", "refraction"),
    "front_material",
)
POSITION = ("material_expression_editor_x", "material_expression_editor_y")
UNKNOWN_PIN = "?"
NO_NAME = "None"
"""What the engine calls the pin that is titled Input."""

_FAILED = "Failed to compile Material"


def resolve(name: str) -> Graph:
    asset = assets.resolve(name, unreal.Object)
    if isinstance(asset, Graph):
        return asset
    base = asset.get_base_material() if isinstance(asset, unreal.MaterialInterface) else None
    raise Refusal(
        "validation",
        f"{assets.path_of(asset)} exists, but is a {asset.get_class().get_name()}, which has no graph.",
        f"Its graph is that of {assets.path_of(base)}." if base else "Name a material or a material function.",
    )


def nodes_of(graph: Graph) -> dict[str, unreal.MaterialExpression]:
    """By object name. Before 5.8 nothing lists them, so this looks through all that are loaded."""
    inside = (node for node in unreal.ObjectIterator(unreal.MaterialExpression) if node.get_outer() == graph)
    live = (n for n in inside if unreal.SystemLibrary.is_valid(n) and type(n).__name__ != "MaterialExpressionComment")
    return dict(sorted(((node.get_name(), node) for node in live), key=lambda pair: pair[0]))


def called_function(node: unreal.MaterialExpression) -> unreal.MaterialFunction | None:
    is_call = isinstance(node, unreal.MaterialExpressionMaterialFunctionCall)
    called = node.get_editor_property("material_function") if is_call else None
    return called if isinstance(called, unreal.MaterialFunction) else None


def with_functions(graph: Graph) -> Iterator[tuple[Graph, list[unreal.MaterialExpression]]]:
    """The graph and each function that it calls at any depth, with their nodes."""
    found = [graph]
    for owner in found:
        nodes = list(nodes_of(owner).values())
        yield owner, nodes
        for called in map(called_function, nodes):
            found += [called] if called and called not in found else []


def output_property(name: str) -> unreal.MaterialProperty:
    found: unreal.MaterialProperty = getattr(unreal.MaterialProperty, f"MP_{name.upper()}")
    return found


def pins_of(node: unreal.MaterialExpression) -> list[str]:
    names = unreal.MaterialEditingLibrary.get_material_expression_input_names(node)
    return ["Input" if name == NO_NAME else name for name in names]


def _link(source: unreal.MaterialExpression, output: str | None) -> str:
    return f"{source.get_name()}.{output}" if output else source.get_name()


def inputs_of(node: unreal.MaterialExpression) -> dict[str, str | None]:
    library = unreal.MaterialEditingLibrary
    # It asks for a material only to see that there is one, so this also serves a function's nodes.
    sources: list[Any] = list(library.get_inputs_for_material_expression(unreal.Material.get_default_object(), node))
    inputs: dict[str, str | None] = {}
    for index, (pin, source) in enumerate(zip(pins_of(node), sources, strict=True)):
        # The engine tells the output only for the first pin that a node feeds.
        if source is not None and source in sources[:index]:
            inputs[pin] = _link(source, UNKNOWN_PIN)
        else:
            inputs[pin] = source and _link(
                source, library.get_input_node_output_name_for_material_expression(node, source)
            )
    return inputs


def outputs_of(graph: Graph) -> dict[str, str]:
    library, outputs = unreal.MaterialEditingLibrary, {}
    if isinstance(graph, unreal.Material):
        for name in OUTPUTS:
            if source := library.get_material_property_input_node(graph, output_property(name)):
                pin = library.get_material_property_input_node_output_name(graph, output_property(name))
                outputs[name] = _link(source, pin)
    return outputs


def position_of(node: unreal.MaterialExpression) -> list[int]:
    return [node.material_expression_editor_x, node.material_expression_editor_y]


def described(node: unreal.MaterialExpression) -> dict[str, Any]:
    return {
        "id": node.get_name(),
        "class": settings_objects.short_name(type(node), unreal.MaterialExpression),
        "properties": settings_objects.settings_of(node, skip=POSITION),
        "inputs": inputs_of(node),
        "position": position_of(node),
    }


def compile_errors(material: unreal.Material) -> list[str]:
    """Recompiles. Before 5.8 only the log has the errors, and on every engine it has the same ones."""
    mark = logs.Mark()
    unreal.MaterialEditingLibrary.recompile_material(material)
    lines = [line.strip() for entry in mark.entries("warning", "LogMaterial") for line in entry.message.splitlines()]
    if not any(_FAILED in line for line in lines):
        return []
    return list(dict.fromkeys(line for line in lines if line and _FAILED not in line)) or [f"{_FAILED}."]


def _read(graph: Graph) -> dict[str, Any]:
    outputs = {f"output {name}": source for name, source in outputs_of(graph).items()}
    return {name: described(node) for name, node in nodes_of(graph).items()} | outputs


def _write(graph: Graph, values: Mapping[str, Any]) -> None:
    raise Refusal("unsupported", "Python cannot put a material's node back exactly.", "Restore a checkpoint instead.")


# No change ever sets these. They are parts so that a rollback notices the person's work in a graph, and keeps it.
parts.declare(parts.PartKind("node", lambda thing: isinstance(thing, Graph), _read, _write, undoable=False))
