"""Materials and their instances."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..engine.maths import Quad
from ..engine.objects import UObject, UType, construct
from ..engine.text import to_float32
from . import material_nodes
from .bases import EnumBase, StructBase
from .core import BlueprintFunctionLibrary, Object
from .declare import Property, internal, method, running, static
from .structs import writable

_GLOBAL = "GLOBAL_PARAMETER"
_UNSET = {"scalar": 0.0, "vector": (0.0, 0.0, 0.0, 1.0), "texture": None, "static_switch": False}
_NODES = {
    "scalar": ("ScalarParameter", "default_value"),
    "vector": ("VectorParameter", "default_value"),
    "texture": ("TextureSampleParameter", "texture"),
    "static_switch": ("StaticBoolParameter", "default_value"),
}


class BlendMode(EnumBase):
    BLEND_OPAQUE = 0
    BLEND_MASKED = 1
    BLEND_TRANSLUCENT = 2
    BLEND_ADDITIVE = 3
    BLEND_MODULATE = 4
    BLEND_ALPHA_COMPOSITE = 5
    BLEND_ALPHA_HOLDOUT = 6
    BLEND_TRANSLUCENT_COLORED_TRANSMITTANCE = 7


class MaterialDomain(EnumBase):
    MD_SURFACE = 0
    MD_DEFERRED_DECAL = 1
    MD_LIGHT_FUNCTION = 2
    MD_VOLUME = 3
    MD_POST_PROCESS = 4
    MD_UI = 5


class MaterialParameterAssociation(EnumBase):
    LAYER_PARAMETER = 0
    BLEND_PARAMETER = 1
    GLOBAL_PARAMETER = 2


class MaterialParameterInfo(StructBase):
    name = writable("Name")
    association = writable("MaterialParameterAssociation")
    index = writable("int32")


class ScalarParameterValue(StructBase):
    parameter_info = writable("MaterialParameterInfo", ("None", _GLOBAL, -1))
    parameter_value = writable("float")


class VectorParameterValue(StructBase):
    parameter_info = writable("MaterialParameterInfo", ("None", _GLOBAL, -1))
    parameter_value = writable("LinearColor")


class TextureParameterValue(StructBase):
    parameter_info = writable("MaterialParameterInfo", ("None", _GLOBAL, -1))
    parameter_value = writable("Texture")


class RuntimeVirtualTextureParameterValue(StructBase):
    parameter_info = writable("MaterialParameterInfo", ("None", _GLOBAL, -1))
    parameter_value = writable("RuntimeVirtualTexture")


class MaterialInterface(Object, abstract=True):
    @method(returns="Material")
    def get_base_material(self) -> UObject | None:
        return next((link for link in _ancestry(self._object) if link.is_a("Material")), None)


class Material(MaterialInterface):
    two_sided = Property("bool", attribute="none", engine_name="TwoSided")
    wireframe = Property("bool", attribute="none", engine_name="Wireframe")
    blend_mode = Property("BlendMode")
    material_domain = Property("MaterialDomain")
    opacity_mask_clip_value = Property("float", to_float32(0.3333), attribute="none")
    num_customized_u_vs = Property("int32", attribute="none")
    sources = internal("Map[Name, MaterialExpression]")  # by MaterialProperty
    source_outputs = internal("Map[Name, str]")
    # Fixtures and imported materials have no graph, only the parameters that one would define.
    scalar_parameters = internal("Map[Name, float]")
    vector_parameters = internal("Map[Name, LinearColor]")
    texture_parameters = internal("Map[Name, Texture]")
    static_switch_parameters = internal("Map[Name, bool]")


class MaterialInstance(MaterialInterface, abstract=True):
    parent = Property("MaterialInterface")
    scalar_parameter_values = Property("Array[ScalarParameterValue]")
    vector_parameter_values = Property("Array[VectorParameterValue]")
    texture_parameter_values = Property("Array[TextureParameterValue]")
    runtime_virtual_texture_parameter_values = Property("Array[RuntimeVirtualTextureParameterValue]")
    static_switch_overrides = internal("Map[Name, bool]")


class MaterialInstanceConstant(MaterialInstance): ...


class MaterialInstanceDynamic(MaterialInstance): ...


def _ancestry(material: UObject | None) -> Iterator[UObject]:
    seen = []
    while material is not None and material not in seen:
        seen.append(material)
        yield material
        material = material.values.get("parent")


def _own_values(material: UObject, kind: str, association: str) -> list[tuple[str, Any]]:
    if material.is_a("Material"):
        node_type, value = _NODES[kind]
        nodes = (n for n in material_nodes.nodes_with_functions(material) if n.is_a(f"MaterialExpression{node_type}"))
        own = [*material[f"{kind}_parameters"], *((node["parameter_name"], node[value]) for node in nodes)]
        return own if association == _GLOBAL else []
    if kind == "static_switch":
        return list(material["static_switch_overrides"])
    return [(info[0], value) for info, value in material[f"{kind}_parameter_values"] if info[1] == association]


def _names(material: UObject | None, kind: str) -> list[str]:
    bases = [link for link in _ancestry(material) if link.is_a("Material")]
    return list(dict.fromkeys(name for base in bases for name, _ in _own_values(base, kind, _GLOBAL)))


def _get(material: UObject | None, kind: str, name: str, association: str = _GLOBAL) -> Any:
    """An unknown name reads as zero, with no error."""
    values = (pair for link in _ancestry(material) for pair in _own_values(link, kind, association))
    return next((value for own, value in values if own.lower() == name.lower()), _UNSET[kind])


def _set(instance: UObject | None, kind: str, name: str, value: Any, association: str) -> bool:
    """Takes any name, records nothing for undo, and returns False although it worked."""
    if instance is not None:
        info = (name, association, -1 if association == _GLOBAL else 0)
        overrides = {(old[0].lower(), *old[1:]): (old, held) for old, held in instance[f"{kind}_parameter_values"]}
        key = (name.lower(), *info[1:])
        overrides[key] = (overrides[key][0] if key in overrides else info, value)
        instance[f"{kind}_parameter_values"] = tuple(overrides.values())
        _touch(instance)
    return False


def _touch(instance: UObject) -> None:
    if running().switches.parameter_setters_mark_dirty:
        instance.package.mark_dirty()


def _add_node(graph: UObject | None, node_type: UType, x: int, y: int) -> UObject | None:
    if graph is None:
        return None
    if node_type.abstract:
        running().loop.crash(f"Class which was marked abstract was trying to be loaded: {node_type.name}")
    node = construct(node_type, running().memory.free_name(node_type.name, graph), graph)
    node["material_expression_editor_x"], node["material_expression_editor_y"] = x, y
    graph.package.mark_dirty()
    return node


_GETTER = "MaterialInstanceConstant, Name, MaterialParameterAssociation"
_SETTER = "MaterialInstanceConstant, Name, {}, MaterialParameterAssociation"


class MaterialEditingLibrary(BlueprintFunctionLibrary, module="MaterialEditor"):
    @static("MaterialInterface", "Array[Name]")
    def get_scalar_parameter_names(cls, material: UObject | None) -> list[str]:
        return _names(material, "scalar")

    @static("MaterialInterface", "Array[Name]")
    def get_vector_parameter_names(cls, material: UObject | None) -> list[str]:
        return _names(material, "vector")

    @static("MaterialInterface", "Array[Name]")
    def get_texture_parameter_names(cls, material: UObject | None) -> list[str]:
        return _names(material, "texture")

    @static("MaterialInterface", "Array[Name]")
    def get_static_switch_parameter_names(cls, material: UObject | None) -> list[str]:
        return _names(material, "static_switch")

    @static("Material, Name", "float")
    def get_material_default_scalar_parameter_value(cls, material: UObject | None, parameter_name: str) -> Any:
        return _get(material, "scalar", parameter_name)

    @static("Material, Name", "LinearColor")
    def get_material_default_vector_parameter_value(cls, material: UObject | None, parameter_name: str) -> Any:
        return _get(material, "vector", parameter_name)

    @static("Material, Name", "Texture")
    def get_material_default_texture_parameter_value(cls, material: UObject | None, parameter_name: str) -> Any:
        return _get(material, "texture", parameter_name)

    @static("Material, Name", "bool")
    def get_material_default_static_switch_parameter_value(cls, material: UObject | None, parameter_name: str) -> Any:
        return _get(material, "static_switch", parameter_name)

    @static(_GETTER, "float")
    def get_material_instance_scalar_parameter_value(
        cls, instance: UObject | None, parameter_name: str, association: str = _GLOBAL
    ) -> Any:
        return _get(instance, "scalar", parameter_name, association)

    @static(_GETTER, "LinearColor")
    def get_material_instance_vector_parameter_value(
        cls, instance: UObject | None, parameter_name: str, association: str = _GLOBAL
    ) -> Any:
        return _get(instance, "vector", parameter_name, association)

    @static(_GETTER, "Texture")
    def get_material_instance_texture_parameter_value(
        cls, instance: UObject | None, parameter_name: str, association: str = _GLOBAL
    ) -> Any:
        return _get(instance, "texture", parameter_name, association)

    @static(_GETTER, "bool")
    def get_material_instance_static_switch_parameter_value(
        cls, instance: UObject | None, parameter_name: str, association: str = _GLOBAL
    ) -> Any:
        return _get(instance, "static_switch", parameter_name, association)

    @static(_SETTER.format("float"), "bool")
    def set_material_instance_scalar_parameter_value(
        cls, instance: UObject | None, parameter_name: str, value: float, association: str = _GLOBAL
    ) -> bool:
        return _set(instance, "scalar", parameter_name, value, association)

    @static(_SETTER.format("LinearColor"), "bool")
    def set_material_instance_vector_parameter_value(
        cls, instance: UObject | None, parameter_name: str, value: Quad, association: str = _GLOBAL
    ) -> bool:
        return _set(instance, "vector", parameter_name, value, association)

    @static(_SETTER.format("Texture"), "bool")
    def set_material_instance_texture_parameter_value(
        cls, instance: UObject | None, parameter_name: str, value: UObject | None, association: str = _GLOBAL
    ) -> bool:
        return _set(instance, "texture", parameter_name, value, association)

    @static(_SETTER.format("bool") + ", bool", "bool")
    def set_material_instance_static_switch_parameter_value(
        cls,
        instance: UObject | None,
        parameter_name: str,
        value: bool,
        association: str = _GLOBAL,
        update_material_instance: bool = True,
    ) -> bool:
        if instance is not None:
            others = [pair for pair in instance["static_switch_overrides"] if pair[0].lower() != parameter_name.lower()]
            instance["static_switch_overrides"] = tuple(sorted([*others, (parameter_name, value)]))
            _touch(instance)
        return False

    @static("MaterialInstanceConstant, MaterialInterface")
    def set_material_instance_parent(cls, instance: UObject | None, new_parent: UObject | None) -> None:
        if instance is not None and instance not in _ancestry(new_parent):
            instance["parent"] = new_parent
            _touch(instance)

    @static("MaterialInstanceConstant")
    def clear_all_material_instance_parameters(cls, instance: UObject | None) -> None:
        if instance is not None:
            for kind in ("scalar", "vector", "texture"):
                instance[f"{kind}_parameter_values"] = ()
            instance["static_switch_overrides"] = ()
            _touch(instance)

    @static("MaterialInstanceConstant")
    def update_material_instance(cls, instance: UObject | None) -> None:
        if instance is not None:
            instance.package.mark_dirty()

    @static("Material")
    def recompile_material(cls, material: UObject | None) -> None:
        if material is not None:
            material.package.mark_dirty()
            if errors := list(material_nodes.errors_behind(material)):
                failure = "Failed to compile Material for platform PCD3D_SM6, Default Material will be used in game."
                running().log.warning("LogMaterial", "\n\t".join([f"[AssetLog] {material.path}: {failure}", *errors]))

    @static(_GETTER, "bool")
    def is_material_instance_parameter_overridden(
        cls, instance: UObject, parameter_name: str, association: str = _GLOBAL
    ) -> bool:
        own = (name for kind in _UNSET for name, _ in _own_values(instance, kind, association))
        return parameter_name.lower() in map(str.lower, own)

    @static(_SETTER.format("bool"), "bool")
    def set_material_instance_parameter_override(
        cls, instance: UObject, parameter_name: str, override: bool, association: str = _GLOBAL
    ) -> bool:
        """The mock has this only for static switches."""
        if parameter_name.lower() not in map(str.lower, _names(instance, "static_switch")):
            return False
        own = [(parameter_name, _get(instance, "static_switch", parameter_name))] * override
        others = [pair for pair in instance["static_switch_overrides"] if pair[0].lower() != parameter_name.lower()]
        instance["static_switch_overrides"] = tuple(sorted(others + own))
        _touch(instance)
        return True

    @static("MaterialFunctionInterface, Material")
    def update_material_function(cls, material_function: UObject | None, preview_material: object = None) -> None:
        if material_function is not None:
            material_function.package.mark_dirty()

    @static("Material, Class, int32, int32", "MaterialExpression")
    def create_material_expression(
        cls, material: UObject | None, expression_class: UType, node_pos_x: int = 0, node_pos_y: int = 0
    ) -> UObject | None:
        return _add_node(material, expression_class, node_pos_x, node_pos_y)

    @static("MaterialFunction, Class, int32, int32", "MaterialExpression")
    def create_material_expression_in_function(
        cls, material_function: UObject | None, expression_class: UType, node_pos_x: int = 0, node_pos_y: int = 0
    ) -> UObject | None:
        return _add_node(material_function, expression_class, node_pos_x, node_pos_y)

    @static("Material, MaterialExpression")
    def delete_material_expression(cls, material: UObject | None, expression: UObject | None) -> None:
        material_nodes.delete(material, expression)

    @static("MaterialFunction, MaterialExpression")
    def delete_material_expression_in_function(
        cls, material_function: UObject | None, expression: UObject | None
    ) -> None:
        material_nodes.delete(material_function, expression)

    @static("MaterialExpression, str, MaterialExpression, str", "bool")
    def connect_material_expressions(
        cls, from_expression: UObject | None, from_output_name: str, to_expression: UObject, to_input_name: str
    ) -> bool:
        pin = material_nodes.pick(material_nodes.input_names(to_expression), to_input_name)
        return material_nodes.connect(from_expression, from_output_name, to_expression, pin)

    @static("MaterialExpression, str, MaterialProperty", "bool")
    def connect_material_property(cls, from_expression: UObject, from_output_name: str, property_: str) -> bool:
        material = from_expression.outer
        if material is None or not material.is_a("Material"):
            return False
        return material_nodes.connect(from_expression, from_output_name, material, property_)

    @static("MaterialExpression", "Array[str]")
    def get_material_expression_input_names(cls, material_expression: UObject) -> list[str]:
        return material_nodes.input_names(material_expression)

    @static("Material, MaterialExpression", "Array[MaterialExpression]")
    def get_inputs_for_material_expression(cls, material: UObject | None, material_expression: UObject) -> list[Any]:
        pins = material_nodes.input_names(material_expression) if material else []
        return list(map(dict(material_expression["sources"]).get, pins))

    @static("MaterialExpression, MaterialExpression", "Optional[str]")
    def get_input_node_output_name_for_material_expression(
        cls, material_expression: UObject, input_node: UObject | None
    ) -> Any:
        """For the first pin that the node feeds."""
        sources, outputs = dict(material_expression["sources"]), dict(material_expression["source_outputs"])
        pins = (pin for pin in material_nodes.input_names(material_expression) if sources.get(pin) is input_node)
        return outputs.get(next(pins, None))

    @static("Material, MaterialProperty", "MaterialExpression")
    def get_material_property_input_node(cls, material: UObject | None, property_: str) -> Any:
        return material and dict(material["sources"]).get(property_)

    @static("Material, MaterialProperty", "str")
    def get_material_property_input_node_output_name(cls, material: UObject | None, property_: str) -> Any:
        return dict(material["source_outputs"]).get(property_, "") if material else ""
