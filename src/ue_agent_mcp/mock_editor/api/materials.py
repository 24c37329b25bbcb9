"""Materials and their instances."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..engine.maths import Quad
from ..engine.objects import UObject
from ..engine.text import to_float32
from .bases import EnumBase, StructBase
from .core import BlueprintFunctionLibrary, Object
from .declare import Property, internal, method, running, static
from .structs import writable

_GLOBAL = "GLOBAL_PARAMETER"
_UNSET = {"scalar": 0.0, "vector": (0.0, 0.0, 0.0, 1.0), "texture": None, "static_switch": False}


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
    # The mock has no graph, only the parameters that one would define, with their defaults.
    scalar_parameters = internal("Map[Name, float]")
    vector_parameters = internal("Map[Name, LinearColor]")
    texture_parameters = internal("Map[Name, Texture]")
    static_switch_parameters = internal("Map[Name, bool]")


class MaterialInstance(MaterialInterface, abstract=True):
    parent = Property("MaterialInterface")
    scalar_parameter_values = Property("Array[ScalarParameterValue]")
    vector_parameter_values = Property("Array[VectorParameterValue]")
    texture_parameter_values = Property("Array[TextureParameterValue]")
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
        return list(material[f"{kind}_parameters"]) if association == _GLOBAL else []
    if kind == "static_switch":
        return list(material["static_switch_overrides"])
    return [(info[0], value) for info, value in material[f"{kind}_parameter_values"] if info[1] == association]


def _names(material: UObject | None, kind: str) -> list[str]:
    bases = [link for link in _ancestry(material) if link.is_a("Material")]
    return [name for base in bases for name, _ in base[f"{kind}_parameters"]]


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
