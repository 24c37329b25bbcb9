"""The nodes of material graphs, and the functions and collections that they use."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar

from ..engine.objects import UObject
from .assets import Factory
from .bases import EnumBase, StructBase
from .core import Object
from .declare import Property, internal
from .structs import writable

_CHANNELS = ("R", "G", "B", "A")


def _setting(spelling: str, default: Any = None) -> Property:
    return Property(spelling, default, attribute="none")


class MaterialProperty(EnumBase):
    MP_EMISSIVE_COLOR = 0
    MP_OPACITY = 1
    MP_OPACITY_MASK = 2
    MP_BASE_COLOR = 5
    MP_METALLIC = 6
    MP_SPECULAR = 7
    MP_ROUGHNESS = 8
    MP_ANISOTROPY = 9
    MP_NORMAL = 10
    MP_TANGENT = 11
    MP_WORLD_POSITION_OFFSET = 12
    MP_SUBSURFACE_COLOR = 15
    MP_AMBIENT_OCCLUSION = 18
    MP_REFRACTION = 19
    MP_FRONT_MATERIAL = 30


class MaterialFunctionInterface(Object, abstract=True): ...


class MaterialFunction(MaterialFunctionInterface):
    description = _setting("str")
    expose_to_library = _setting("bool")


class MaterialFunctionFactoryNew(Factory, module="UnrealEd"):
    _makes = "MaterialFunction"


class CollectionParameterBase(StructBase, positional=False):
    parameter_name = _setting("Name")


class CollectionScalarParameter(CollectionParameterBase, positional=False):
    default_value = _setting("float")


class CollectionVectorParameter(CollectionParameterBase, positional=False):
    default_value = _setting("LinearColor")


class MaterialParameterCollection(Object):
    scalar_parameters = _setting("Array[CollectionScalarParameter]")
    vector_parameters = _setting("Array[CollectionVectorParameter]")


class MaterialParameterCollectionFactoryNew(Factory, module="UnrealEd"):
    _makes = "MaterialParameterCollection"


class RuntimeVirtualTexture(Object): ...


class MaterialExpression(Object, abstract=True):
    _inputs: ClassVar[tuple[str, ...]] = ()
    _required: ClassVar[tuple[str, ...]] = ()
    _outputs: ClassVar[tuple[str, ...]] = ("",)

    desc = _setting("str")
    material_expression_editor_x = writable("int32")
    material_expression_editor_y = writable("int32")
    sources = internal("Map[Name, MaterialExpression]")  # by input pin
    source_outputs = internal("Map[Name, str]")


class MaterialExpressionConstant(MaterialExpression):
    r = _setting("float")


class MaterialExpressionConstant3Vector(MaterialExpression):
    _outputs = ("", *_CHANNELS[:3])
    constant = writable("LinearColor")


class MaterialExpressionAdd(MaterialExpression):
    _inputs = ("A", "B")
    const_a = _setting("float")
    const_b = _setting("float", 1.0)


class MaterialExpressionMultiply(MaterialExpression):
    _inputs = ("A", "B")
    const_a = _setting("float")
    const_b = _setting("float", 1.0)


class MaterialExpressionLinearInterpolate(MaterialExpression):
    _inputs = ("A", "B", "Alpha")
    const_a = _setting("float")
    const_b = _setting("float", 1.0)
    const_alpha = _setting("float", 0.5)


class MaterialExpressionOneMinus(MaterialExpression):
    _inputs = _required = ("None",)


class MaterialExpressionTextureCoordinate(MaterialExpression):
    u_tiling = _setting("float", 1.0)
    v_tiling = _setting("float", 1.0)


class MaterialExpressionParameter(MaterialExpression):
    parameter_name = _setting("Name")
    group = _setting("Name")


class MaterialExpressionScalarParameter(MaterialExpressionParameter):
    default_value = _setting("float")
    slider_min = _setting("float")
    slider_max = _setting("float")


class MaterialExpressionVectorParameter(MaterialExpressionParameter):
    _outputs = ("", *_CHANNELS)
    default_value = _setting("LinearColor")


class MaterialExpressionStaticBoolParameter(MaterialExpressionParameter):
    default_value = _setting("bool")


class MaterialExpressionStaticSwitchParameter(MaterialExpressionStaticBoolParameter):
    _inputs = _required = ("True", "False")


class MaterialExpressionTextureBase(MaterialExpression, abstract=True):
    texture = _setting("Texture")


class MaterialExpressionTextureSample(MaterialExpressionTextureBase):
    _inputs: ClassVar[tuple[str, ...]] = ("UVs", "Tex")
    _outputs = ("RGB", *_CHANNELS, "RGBA")


class MaterialExpressionTextureSampleParameter(MaterialExpressionTextureSample, abstract=True):
    _inputs = ("UVs",)
    parameter_name = _setting("Name")
    group = _setting("Name")


class MaterialExpressionTextureSampleParameter2D(MaterialExpressionTextureSampleParameter): ...


class MaterialExpressionRuntimeVirtualTextureSample(MaterialExpression):
    virtual_texture = _setting("RuntimeVirtualTexture")


class MaterialExpressionRuntimeVirtualTextureSampleParameter(MaterialExpressionRuntimeVirtualTextureSample):
    parameter_name = _setting("Name")


class MaterialExpressionCollectionParameter(MaterialExpression):
    collection = _setting("MaterialParameterCollection")
    parameter_name = _setting("Name")


class MaterialExpressionFunctionInput(MaterialExpression):
    _inputs = ("Preview",)
    input_name = _setting("Name", "In")


class MaterialExpressionFunctionOutput(MaterialExpression):
    _inputs = _required = ("None",)
    output_name = _setting("Name", "Result")


class MaterialExpressionMaterialFunctionCall(MaterialExpression):
    material_function = _setting("MaterialFunctionInterface")


def nodes_of(graph: UObject | None, kind: str = "") -> list[UObject]:
    inners = graph.inners.values() if graph else ()
    return [node for node in inners if node.is_a(f"MaterialExpression{kind}") and not node.garbage]


def _called(node: UObject) -> UObject | None:
    function: UObject | None = node.values.get("material_function")
    return function


def nodes_with_functions(graph: UObject | None) -> Iterator[UObject]:
    for node in nodes_of(graph):
        yield node
        yield from nodes_with_functions(_called(node))


def input_names(node: UObject) -> list[str]:
    return [own["input_name"] for own in nodes_of(_called(node), "FunctionInput")] or list(node.type.python._inputs)


def output_names(node: UObject) -> list[str]:
    if node.is_a("MaterialExpressionMaterialFunctionCall"):
        return [own["output_name"] for own in nodes_of(_called(node), "FunctionOutput")]
    return list(node.type.python._outputs)


def errors_behind(holder: UObject) -> Iterator[str]:
    """A few of the translator's errors, for the nodes that feed a material or a node."""
    for _, node in holder["sources"]:
        title, fed = node.type.name.removeprefix("MaterialExpression"), dict(node["sources"])
        required = input_names(node) if _called(node) else node.type.python._required
        yield from (
            f"(Node {title}) Missing {title if pin == 'None' else pin} input" for pin in required if pin not in fed
        )
        if title == "TextureSample" and node["texture"] is None and "Tex" not in fed:
            yield f"(Node {title}) Missing input texture"
        if title == "CollectionParameter":
            collection = node["collection"]
            known = (*collection["scalar_parameters"], *collection["vector_parameters"]) if collection else ()
            if node["parameter_name"] not in (name for name, _ in known):
                yield f"(Node {title}) CollectionParameter has invalid parameter {node['parameter_name']}"
        yield from errors_behind(node)


def pick(names: list[str], wanted: str) -> str | None:
    """No name means the first pin."""
    return next((name for name in names if wanted.lower() in ("", "none", name.lower())), None)


def connect(source: UObject | None, output: str, holder: UObject, pin: str | None) -> bool:
    """Records nothing for undo, and does not mind a ring."""
    own_output = pick(output_names(source), output) if source else None
    if pin is None or own_output is None:
        return False
    holder["sources"] = tuple(sorted({**dict(holder["sources"]), pin: source}.items()))
    holder["source_outputs"] = tuple(sorted({**dict(holder["source_outputs"]), pin: own_output}.items()))
    return True


def delete(graph: UObject | None, node: UObject | None) -> None:
    if graph is None or node is None or node.outer is not graph:
        return
    for holder in (*nodes_of(graph), *([graph] if graph.is_a("Material") else [])):
        kept = {pin: source for pin, source in holder["sources"] if source is not node}
        holder["sources"] = tuple(kept.items())
        holder["source_outputs"] = tuple(pair for pair in holder["source_outputs"] if pair[0] in kept)
    node.garbage = True
    graph.package.mark_dirty()
