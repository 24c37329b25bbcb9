"""The parameters of materials. On an instance, "not overridden" is a value of its own: None."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import unreal

from ..errors import Refusal, engine_error, near_matches
from . import assets, conversion, editor, plain, spelling
from .operations import operation


@dataclass(frozen=True)
class ParameterKind:
    name: str
    type: str
    overrides: str | None
    """The instance's property that lists its overrides. Static switches have none."""

    @property
    def shows_overrides(self) -> bool:
        """Whether Python can see and remove one, as it can for a static switch from 5.8 on."""
        return bool(self.overrides) or editor.engine_release() >= (5, 8)

    def _call(self, pattern: str, *arguments: Any) -> Any:
        return getattr(unreal.MaterialEditingLibrary, pattern.format(self.name))(*arguments)

    def names(self, material: unreal.MaterialInterface) -> list[str]:
        return [str(name) for name in self._call("get_{}_parameter_names", material)]

    def effective(self, material: unreal.MaterialInterface, name: str) -> Any:
        """The engine value that the material renders with, its own or inherited."""
        source = "instance" if isinstance(material, unreal.MaterialInstance) else "default"
        return self._call(f"get_material_{source}_{{}}_parameter_value", material, unreal.Name(name))

    def overridden(self, instance: Any) -> dict[str, Any]:
        if self.shows_overrides and not self.overrides:
            is_overridden = unreal.MaterialEditingLibrary.is_material_instance_parameter_overridden
            own = (name for name in self.names(instance) if is_overridden(instance, unreal.Name(name)))
            return {name: self.effective(instance, name) for name in own}
        return {
            name: plain.to_plain(entry.get_editor_property("parameter_value"), self.type)
            for entry in self._entries(instance)
            if (name := _global_name(entry))
        }

    def override(self, instance: unreal.MaterialInstanceConstant, name: str, value: Any) -> None:
        # The setters record no undo, and return False even when they work.
        instance.modify()
        if value is None and not self.overrides:
            unreal.MaterialEditingLibrary.set_material_instance_parameter_override(instance, unreal.Name(name), False)
        elif value is None:
            others = [entry.copy() for entry in self._entries(instance) if _global_name(entry) != name]
            instance.set_editor_property(str(self.overrides), editor.as_array(others))
            unreal.MaterialEditingLibrary.update_material_instance(instance)
        else:
            converted = conversion.to_engine(value, self.type, name)
            self._call("set_material_instance_{}_parameter_value", instance, unreal.Name(name), converted)

    def _entries(self, instance: unreal.Object) -> Any:
        return instance.get_editor_property(self.overrides) if self.overrides else ()


def _global_name(entry: Any) -> str | None:
    """None for a parameter of one material layer, which the index tells from a global one."""
    info = entry.get_editor_property("parameter_info")
    return str(info.get_editor_property("name")) if info.get_editor_property("index") < 0 else None


SWITCH = ParameterKind("static_switch", "bool", None)
KINDS = {
    kind.name: kind
    for kind in (
        ParameterKind("scalar", "float", "scalar_parameter_values"),
        ParameterKind("vector", "LinearColor", "vector_parameter_values"),
        ParameterKind("texture", "Texture", "texture_parameter_values"),
        SWITCH,
    )
}


def of(material: unreal.MaterialInterface) -> dict[str, ParameterKind]:
    return {name: kind for kind in KINDS.values() for name in kind.names(material)}


def find(material: unreal.MaterialInterface, name: str) -> tuple[str, ParameterKind] | None:
    """A parameter by its name, however it is cased or spaced."""
    known = of(material)
    matches = (
        [own for own in known if own == name]
        or [own for own in known if own.casefold() == name.strip().casefold()]
        or [own for own in known if spelling.fold(own) == spelling.fold(name)]
    )
    if len(matches) > 1:
        raise Refusal("ambiguous", f"{name!r} fits several parameters.", "Spell it exactly.", allowed=matches)
    return (matches[0], known[matches[0]]) if matches else None


def require(material: unreal.MaterialInterface, name: str) -> tuple[str, ParameterKind]:
    if found := find(material, name):
        return found
    message, allowed = f"{material.get_name()} has no parameter {name[:200]!r}.", near_matches(name, of(material))
    raise Refusal("validation", message, "get_material_parameters lists them.", allowed=allowed)


def to_plain(material: unreal.MaterialInterface, name: str, kind: ParameterKind, given: Any) -> Any:
    """A colour that is given in part keeps its other channels."""
    value = None if given is None else conversion.to_engine(given, kind.type, name, kind.effective(material, name))
    return plain.to_plain(value, kind.type)


def checked(material: unreal.MaterialInterface, values: Mapping[str, Any]) -> dict[str, Any]:
    """The values under their parameters' own names, without those that are null. The engine would take any name."""
    overrides = {}
    for name, given in values.items():
        found = require(material, name)
        overrides[found[0]] = to_plain(material, *found, given)
    return {name: value for name, value in overrides.items() if value is not None}


def flipped_switches(instance: unreal.MaterialInstance) -> list[str]:
    """The static switches that differ from the parent's, which before 5.8 is all that shows of their overrides."""
    parent: Any = instance.get_editor_property("parent")
    names = SWITCH.names(instance) if parent and not SWITCH.shows_overrides else []
    return sorted(name for name in names if SWITCH.effective(instance, name) != SWITCH.effective(parent, name))


@operation
def override_parameters(instance: unreal.MaterialInstanceConstant, values: Mapping[str, Any]) -> None:
    known = of(instance)
    for name, value in values.items():
        if name not in known:
            raise Refusal("not_found", f"{instance.get_name()} has lost the parameter {name}.", "Look at its parent.")
        kind = known[name]
        kind.override(instance, name, value)
        if not plain.same(plain.to_plain(kind.effective(instance, name), kind.type), value):
            raise engine_error(f"The editor did not set {name} of {instance.get_name()}.")


@operation
def make_material_instance(path: str, parent: str, values: Mapping[str, Any]) -> unreal.Object:
    source = assets.resolve(parent, unreal.MaterialInterface)
    instance = assets.create(path, unreal.MaterialInstanceConstant, unreal.MaterialInstanceConstantFactoryNew())
    unreal.MaterialEditingLibrary.set_material_instance_parent(instance, source)
    unreal.MaterialEditingLibrary.update_material_instance(instance)
    if instance.get_editor_property("parent") != source:
        raise engine_error(f"The editor did not accept {parent} as a parent.")
    override_parameters(instance, values)
    return instance
