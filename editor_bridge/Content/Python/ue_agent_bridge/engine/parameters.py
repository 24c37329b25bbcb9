"""The parameters of materials. On an instance, "not overridden" is a value of its own: None."""

from dataclasses import dataclass
from typing import Any

import unreal

from . import conversion, editor, plain


@dataclass(frozen=True)
class ParameterKind:
    name: str
    type: str
    overrides: str | None
    """The instance's property that lists its overrides. Python cannot see those of static switches."""

    def _call(self, pattern: str, *arguments: Any) -> Any:
        return getattr(unreal.MaterialEditingLibrary, pattern.format(self.name))(*arguments)

    def names(self, material: unreal.MaterialInterface) -> list[str]:
        return [str(name) for name in self._call("get_{}_parameter_names", material)]

    def effective(self, material: unreal.MaterialInterface, name: str) -> Any:
        """The engine value that the material renders with, its own or inherited."""
        source = "instance" if isinstance(material, unreal.MaterialInstance) else "default"
        return self._call(f"get_material_{source}_{{}}_parameter_value", material, unreal.Name(name))

    def overridden(self, instance: unreal.Object) -> dict[str, Any]:
        return {
            name: plain.to_plain(entry.get_editor_property("parameter_value"), self.type)
            for entry in self._entries(instance)
            if (name := _global_name(entry))
        }

    def override(self, instance: unreal.MaterialInstanceConstant, name: str, value: Any) -> None:
        # The setters record no undo, and return False even when they work.
        instance.modify()
        if value is None:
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


KINDS = {
    kind.name: kind
    for kind in (
        ParameterKind("scalar", "float", "scalar_parameter_values"),
        ParameterKind("vector", "LinearColor", "vector_parameter_values"),
        ParameterKind("texture", "Texture", "texture_parameter_values"),
        ParameterKind("static_switch", "bool", None),
    )
}


def of(material: unreal.MaterialInterface) -> dict[str, ParameterKind]:
    return {name: kind for kind in KINDS.values() for name in kind.names(material)}


def flipped_switches(instance: unreal.MaterialInstance) -> list[str]:
    """The static switches that differ from the parent's, which is all that Python can tell of their overrides."""
    parent: Any = instance.get_editor_property("parent")
    switches = KINDS["static_switch"]
    names = switches.names(instance) if parent else []
    return sorted(name for name in names if switches.effective(instance, name) != switches.effective(parent, name))
