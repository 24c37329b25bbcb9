"""Every parameter of a material. The engine lists four types; the others, and all groups, show only in the graph."""

import re
from collections.abc import Iterator
from typing import Any

import unreal

from . import assets, material_graphs, parameters, plain, reflection, settings_objects, slots

COLLECTION_LISTS = {"scalar": ("scalar_parameters", "float"), "vector": ("vector_parameters", "LinearColor")}

_NOTES = {"group": "group", "desc": "description", "slider_min": "min", "slider_max": "max"}
_NOT_THE_VALUE = ("parameter_name", "parameter_info", "sort_priority", *_NOTES, *material_graphs.POSITION)


def of_collection(collection: unreal.MaterialParameterCollection) -> list[dict[str, Any]]:
    return [
        {"name": entry["parameter_name"], "type": kind, "value": entry["default_value"]}
        for kind, (name, _) in COLLECTION_LISTS.items()
        for entry in slots.read(collection, f":{name}")
    ]


def _parameter_nodes(material: unreal.MaterialInterface) -> Iterator[tuple[str, unreal.MaterialExpression]]:
    base = material.get_base_material()
    for _, nodes in material_graphs.with_functions(base) if base else ():
        for node in nodes:
            is_named = reflection.find_property(type(node), "parameter_name")
            if is_named and not isinstance(node, unreal.MaterialExpressionCollectionParameter):
                yield str(node.get_editor_property("parameter_name")), node


def _other_overrides(material: Any) -> Iterator[tuple[unreal.Object, str, Any]]:
    """Those of the types that the engine does not list, from the instance up through its parents."""
    while isinstance(material, unreal.MaterialInstance):
        for name in reflection.properties_of(type(material)):
            if name.endswith("_parameter_values") and name not in slots.OVERRIDE_LISTS:
                for entry in plain.for_display(slots.read(material, f":{name}")):
                    value = {key: item for key, item in entry.items() if key not in _NOT_THE_VALUE}
                    yield material, entry["parameter_info"]["name"], value.get("parameter_value", value)
        material = material.get_editor_property("parent")


def _type_of(node: unreal.MaterialExpression) -> str:
    """`font` for FontSampleParameter."""
    name = re.sub("(Sample)?Parameter", "", settings_objects.short_name(type(node), unreal.MaterialExpression))
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()


def of_material(material: unreal.MaterialInterface) -> list[dict[str, Any]]:
    is_instance = isinstance(material, unreal.MaterialInstanceConstant)
    listed: dict[str, dict[str, Any]] = {}
    for kind in parameters.KINDS.values():
        held = kind.overridden(material) if is_instance else {}
        for name in kind.names(material):
            listed[name] = {"name": name, "type": kind.name}
            listed[name]["value"] = plain.to_plain(kind.effective(material, name), kind.type)
            if is_instance:
                listed[name]["overridden"] = name in held if kind.shows_overrides else None
    if isinstance(material, unreal.MaterialInstanceConstant) and not parameters.SWITCH.shows_overrides:
        for name in parameters.flipped_switches(material):
            listed[name]["overridden"] = True
    overrides = {name: (owner, value) for owner, name, value in reversed(list(_other_overrides(material)))}
    for name, node in _parameter_nodes(material):
        settings = plain.for_display(settings_objects.settings_of(node))
        if name not in listed:
            default = {key: value for key, value in settings.items() if key not in _NOT_THE_VALUE}
            owner, value = overrides.get(name, (None, default))
            listed[name] = {"name": name, "type": _type_of(node), "value": value}
            listed[name] |= {"overridden": owner == material} if is_instance else {}
        listed[name] |= {shown: settings[key] for key, shown in _NOTES.items() if key in settings}
        if isinstance(node.get_outer(), unreal.MaterialFunction):
            listed[name]["function"] = assets.path_of(node)
    return list(listed.values())
