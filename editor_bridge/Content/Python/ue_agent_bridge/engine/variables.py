"""The values of Blueprint variables. No docstring lists them, so each is found by its name, and typed by its value."""

from collections.abc import Callable, Mapping
from typing import Any

import unreal

from . import conversion, parts, plain, reflection, spelling

_MISSING = object()
_BUILT_IN = {bool: "bool", int: "int64", float: "double", str: "str"}


class ByKey(dict[str, Any]):
    """Parts that are read one at a time, and cannot be listed."""

    def __init__(self, read_one: Callable[[str], Any]) -> None:
        self._read_one = read_one

    def get(self, key: str, default: Any = None, /) -> Any:
        return self._read_one(key)


def _held(holder: unreal.Object, name: str) -> Any:
    try:
        return holder.get_editor_property(name)
    except Exception as error:
        if not reflection.is_unreadable(error):
            raise
        return _MISSING


def exists(holder: unreal.Object, name: str) -> bool:
    """As a variable or as a native property."""
    return _held(holder, name) is not _MISSING


def type_of(holder: unreal.Object, name: str) -> str | None:
    """None unless it is a Blueprint's variable, of a type that can be read and written back."""
    if not isinstance(holder.get_class(), unreal.BlueprintGeneratedClass) or not 0 < len(name) <= spelling.MAX_NAME:
        return None
    value = _held(holder, name)
    # The engine also finds a native property by its C++ name, which would get past the checks on those.
    if (
        value is _MISSING
        or isinstance(value, unreal.ActorComponent)
        or exists(unreal.get_default_object(type(holder)), name)
    ):
        return None
    type_name = _type_of_value(value)
    return type_name if reflection.is_supported(type_name) else None


def _type_of_value(value: Any) -> str:
    if isinstance(value, unreal.Array):
        sample = value.copy()
        sample.resize(0)
        sample.resize(1)
        return f"Array[{_type_of_value(sample[0])}]"
    if value is None or isinstance(value, unreal.Object):
        return "Object"
    return _BUILT_IN.get(type(value)) or type(value).__name__


def _read_one(holder: unreal.Object, name: str) -> Any:
    type_name = type_of(holder, name)
    return type_name and plain.to_plain(holder.get_editor_property(name), type_name)


def _write(holder: unreal.Object, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        if type_name := type_of(holder, name):
            current = holder.get_editor_property(name)
            holder.set_editor_property(name, conversion.to_engine(value, type_name, name, current))


VALUE = parts.declare(
    parts.PartKind(
        "variable",
        lambda thing: False,
        lambda holder: ByKey(lambda name: _read_one(holder, name)),
        _write,
        undoable=True,
        refers=True,
    )
)
