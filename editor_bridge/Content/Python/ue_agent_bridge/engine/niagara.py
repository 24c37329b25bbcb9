"""The user parameters of a placed Niagara system. Python can set them in any engine, but read them only from 5.8."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import unreal

from . import conversion, editor, parts, plain


class Kind(NamedTuple):
    type: str
    getter: str
    setter: str


_KINDS = {
    "NiagaraFloat": Kind("float", "float", "float"),
    "NiagaraInt32": Kind("int32", "int", "int"),
    "NiagaraBool": Kind("bool", "bool", "bool"),
    "LinearColor": Kind("LinearColor", "color", "linear_color"),
    "Vector2f": Kind("Vector2D", "vec2", "vec2"),
    "Vector3f": Kind("Vector", "vec3", "vec3"),
    "Vector4f": Kind("Vector4", "vec4", "vec4"),
    "NiagaraPosition": Kind("Vector", "position", "position"),
}


def is_placed_system(thing: unreal.Object) -> bool:
    return hasattr(unreal, "NiagaraActor") and isinstance(thing, unreal.NiagaraActor)


def types_of(actor: "unreal.NiagaraActor") -> dict[str, str]:
    """Niagara's name for the type of each parameter."""
    system = actor.niagara_component.get_asset()
    listed = unreal.NiagaraFunctionLibrary.get_all_user_parameters(system) if system else ()
    return {str(info.parameter_name).removeprefix("User."): str(info.type_name) for info in listed}


def kinds_of(actor: "unreal.NiagaraActor") -> dict[str, Kind]:
    """Those that can be read back: not objects, data interfaces or enums."""
    return {name: _KINDS[type_name] for name, type_name in types_of(actor).items() if type_name in _KINDS}


def _read(actor: "unreal.NiagaraActor") -> dict[str, Any]:
    values = {}
    for name, kind in kinds_of(actor).items():
        value, is_valid = getattr(actor.niagara_component, f"get_variable_{kind.getter}")(f"User.{name}")
        if is_valid:
            values[name] = plain.to_plain(value, kind.type)
    return values


def _write(actor: "unreal.NiagaraActor", values: Mapping[str, Any]) -> None:
    component, kinds = actor.niagara_component, kinds_of(actor)
    # The setters record no undo, and take any name without complaint.
    component.modify()
    for name in (name for name, value in values.items() if value is not None and name in kinds):
        setter = getattr(component, f"set_variable_{kinds[name].setter}")
        setter(f"User.{name}", conversion.to_engine(values[name], kinds[name].type, name))


def _is_readable(thing: unreal.Object) -> bool:
    return is_placed_system(thing) and editor.engine_release() >= (5, 8)


PARAMETERS = parts.declare(parts.PartKind("niagara", _is_readable, _read, _write, undoable=True))
