"""The graphs of materials and material functions."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypedDict

import unreal

from ...changes import AddAsset, Change, EditPackage
from ...engine import assets, editor, material_building, material_graphs, packages, plain, settings_objects
from ...errors import Refusal
from ...guards.preconditions import ASSETS_SCANNED, NO_PLAY, PACKAGE_SNAPSHOT
from ..arguments import Cursor, Limit, Name, page
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg

_Coordinate = Annotated[int, Arg(minimum=-1_000_000, maximum=1_000_000)]
_Node = TypedDict(
    "_Node",
    {
        "class": Annotated[Name, Arg("Such as Multiply, Lerp, ScalarParameter or TextureSampleParameter2D.")],
        "properties": Annotated[dict[str, Any], Arg('Such as {"parameter_name": "Tint", "default_value": "#FF8800"}.')],
        "inputs": Annotated[dict[str, Any], Arg('What feeds each pin: {"A": "Tint", "B": "Albedo.R"}. Null cuts.')],
        "position": Annotated[list[_Coordinate], Arg(minItems=2, maxItems=2)],
    },
    total=False,
)


class Node(_Node):
    id: Annotated[Name, Arg("Your name for a new node, or the id of one that exists.")]


Nodes = Annotated[list[Node], Arg(maxItems=500)]
Outputs = Annotated[dict[str, Any], Arg('What feeds the material: {"base_color": "Tint", "roughness": "Mask.G"}.')]
Properties = Annotated[dict[str, Any], Arg("The asset's own, such as blend_mode, two_sided or description.")]

_PAINT = {
    "asset_path": "/Game/Props/M_Paint",
    "nodes": [
        {
            "id": "Tint",
            "class": "VectorParameter",
            "properties": {"parameter_name": "Tint", "default_value": "#C04020"},
        },
        {"id": "Dimmed", "class": "Multiply", "properties": {"const_b": 0.5}, "inputs": {"A": "Tint"}},
    ],
    "outputs": {"base_color": "Dimmed"},
}


def _reply(context: Context, path: str) -> Callable[[Sequence[Change]], dict[str, Any]]:
    def describe(changes: Sequence[Change]) -> dict[str, Any]:
        material = None if context.dry_run else assets.load(path)
        if not isinstance(material, unreal.Material):
            return {"asset_path": path}
        try:
            errors = material_graphs.compile_errors(material)
        except Refusal as refusal:
            context.warnings.append(f"Whether {path} compiles is not known. {refusal.message}")
            return {"asset_path": path}
        context.warnings += [f"{path} does not compile, and shows as the default material."] * bool(errors)
        return {"asset_path": path, "compile_errors": errors}

    return describe


@command(Effect.EDIT, Example(_PAINT), needs=[NO_PLAY, ASSETS_SCANNED], in_batch=True, makes_asset=True)
def create_material(
    context: Context,
    asset_path: Annotated[Name, Arg("The new asset, such as /Game/Props/M_Paint.")],
    nodes: Nodes | None = None,
    outputs: Outputs | None = None,
    properties: Properties | None = None,
) -> Plan:
    """Creates a new master material, or shader, with its whole node graph in one call, lays it out, compiles it and
    gives any errors."""
    path = assets.new_path(asset_path)
    settings = settings_objects.checked(unreal.Material, properties or {})
    edit = material_building.rehearse(None, nodes or (), outputs or {})
    made = AddAsset.planned(path, material_building.make_material, properties=settings, edit=edit)
    return Plan([made], _reply(context, path))


@command(
    Effect.EDIT,
    Example(
        {
            "asset_path": "/Game/Props/MF_Half",
            "nodes": [
                {"id": "In", "class": "FunctionInput", "properties": {"input_name": "Colour"}},
                {"id": "Half", "class": "Multiply", "properties": {"const_b": 0.5}, "inputs": {"A": "In"}},
                {"id": "Out", "class": "FunctionOutput", "inputs": {"Input": "Half"}},
            ],
        }
    ),
    needs=[NO_PLAY, ASSETS_SCANNED],
    in_batch=True,
    makes_asset=True,
)
def create_material_function(
    context: Context, asset_path: Name, nodes: Nodes, properties: Properties | None = None
) -> Plan:
    """Creates a reusable material function with its graph, between FunctionInput and FunctionOutput nodes. A
    MaterialFunctionCall node uses it."""
    path = assets.new_path(asset_path)
    settings = settings_objects.checked(unreal.MaterialFunction, properties or {})
    edit = material_building.rehearse(None, nodes, {})
    made = AddAsset.planned(path, material_building.make_material_function, properties=settings, edit=edit)
    return Plan([made], _reply(context, path))


@command(
    Effect.EDIT,
    Example(
        {
            "asset_path": _PAINT["asset_path"],
            "nodes": [{"id": "Gloss", "class": "Constant", "properties": {"r": 0.2}}],
            "outputs": {"roughness": "Gloss"},
        },
        setup=[("create_material", _PAINT)],
    ),
    needs=[NO_PLAY, PACKAGE_SNAPSHOT],
    destructive=True,
)
def edit_material_graph(
    context: Context,
    asset_path: Annotated[Name, Arg("A material or material function.")],
    nodes: Nodes | None = None,
    outputs: Outputs | None = None,
    remove_nodes: Annotated[list[str] | None, Arg("Ids. They go before any node is added.", maxItems=5000)] = None,
) -> Plan:
    """Adds, changes, connects, disconnects and removes nodes in a material's or function's graph, then compiles it.
    Taking it back needs the person's approval, unless an agent made the asset."""
    if not (nodes or outputs or remove_nodes):
        raise Refusal("invalid_arguments", "Nothing says what to change.", "Give `nodes`, `outputs` or `remove_nodes`.")
    graph = material_graphs.resolve(asset_path)
    if outputs and isinstance(graph, unreal.MaterialFunction):
        raise Refusal("validation", "A function has no `outputs`.", "Give it a node of the class FunctionOutput.")
    edit = material_building.rehearse(graph, nodes or (), outputs or {}, remove_nodes or ())
    change = EditPackage.planned(graph, material_building.change_material_graph, "Edit the graph", edit=edit)
    return Plan([change], _reply(context, change.thing))


@command(Effect.READ, Example({"asset_path": _PAINT["asset_path"]}, setup=[("create_material", _PAINT)]))
def get_material_graph(
    context: Context, asset_path: Name, limit: Limit = 200, cursor: Cursor | None = None
) -> dict[str, Any]:
    """Reads the nodes and wires of a material or material function, as valid input for edit_material_graph."""
    graph = material_graphs.resolve(asset_path)
    nodes = list(material_graphs.nodes_of(graph).values())
    listed = page("nodes", nodes, lambda node: plain.for_display(material_graphs.described(node)), limit, cursor)
    return {"asset_path": assets.path_of(graph), "outputs": material_graphs.outputs_of(graph), **listed}


@command(Effect.CONTROL, Example({"asset_path": "/Game/Props/M_Crate"}), needs=[NO_PLAY])
def recompile_material(context: Context, asset_path: Name) -> dict[str, Any]:
    """Compiles a material, or an instance's base material, and gives the errors: why it shows as a grey checkerboard.
    It leaves nothing unsaved."""
    material = assets.resolve(asset_path, unreal.MaterialInterface).get_base_material()
    path = assets.path_of(material)
    if context.dry_run:
        return {"asset_path": path}
    library, was_saved = editor.subsystem(unreal.EditorAssetSubsystem), path not in packages.dirty_assets()
    try:
        errors = material_graphs.compile_errors(material)
    finally:
        if was_saved:
            editor.insist(lambda: library.set_dirty_flag(material, False))
    return {"asset_path": path, "compile_errors": errors}
