"""Between engine values and what Python sees."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sized
from typing import Any, NamedTuple

from ..engine import blueprints
from ..engine.objects import FIXED_ARRAY, INTEGER_BITS, TYPES, Field, Kind, UObject, kind_of
from ..engine.text import to_float32, wrap_integer
from .declare import EXPORTS, Wrapper, running

_LONGEST_NAME = 1023


class Place(NamedTuple):
    """Where a struct or container lives. One that was read from an object is a live reference into that object."""

    get: Callable[[], Any]
    set: Callable[[Any], None]
    owner: Any = None  # the wrapper of that object


def own_place(value: Any) -> Place:
    cell = [value]
    return Place(lambda: cell[0], lambda new: cell.__setitem__(0, new))


def wrap(target: UObject | None) -> Any:
    """An object has one wrapper at a time, and that keeps it in memory."""
    if target is None or target.collected:
        return None
    wrappers = running().memory.wrappers
    wrapper = wrappers.get(target)
    if wrapper is None:
        wrapper = wrappers[target] = object.__new__(target.type.python)
        wrapper._target = target
    return wrapper


def to_python(kind: Kind, value: Any, place: Place | None = None) -> Any:
    match kind.form:
        case "object" | "class":
            return wrap(value)
        case "Name" | "Text":
            return EXPORTS[kind.form](value)
        case "enum":
            return getattr(kind.type.python, value)
        case "struct" | "Array" | "Set" | "Map":
            container = FIXED_ARRAY if kind.name == FIXED_ARRAY else kind.form
            wrapper = object.__new__(kind.type.python if kind.form == "struct" else EXPORTS[container])
            wrapper._kind, wrapper._place = kind, place or own_place(tuple(value))
            return wrapper
    return value


def from_python(kind: Kind, value: Any) -> Any:
    """Raises TypeError where the engine does."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    match kind.form:
        case "bool" if value is None or isinstance(value, int):
            return bool(value)
        case "double" if is_number:
            return float(value)
        case "float" if is_number:
            return to_float32(value)
        case form if form in INTEGER_BITS and is_number and value - value == 0:
            return wrap_integer(form, int(value))
        case "str" if isinstance(value, str | EXPORTS["Name"]):
            return str(value)
        case "Name" | "Text" if isinstance(value, str | EXPORTS[kind.form]):
            if kind.form == "Name" and len(str(value)) > _LONGEST_NAME:
                running().loop.crash(f"FName's {_LONGEST_NAME} max length exceeded")
            return str(value) or ("None" if kind.form == "Name" else "")
        case "enum" if isinstance(value, kind.type.python):
            return value.name
        case "object" | "class" if value is None:
            return None
        case "object" | "class" if isinstance(value, Wrapper) and issubclass(value, EXPORTS["Object"]):
            if TYPES[value.__name__].is_a(kind.name):
                return TYPES[value.__name__]
        case "object" | "class" if isinstance(value, EXPORTS["Object"]):
            if value._object.is_a(kind.name):
                return value._object
        case "struct" if isinstance(value, kind.type.python):
            return value._place.get()
        case "struct" if isinstance(value, Mapping | list | tuple):
            return _struct_from(kind, value)
        case "Array" | "Set" if isinstance(value, Sized) and hasattr(value, "__iter__"):
            items = [from_python(kind.of[0], item) for item in value]
            return tuple(dict.fromkeys(items) if kind.form == "Set" else items)
        case "Map" if isinstance(value, Mapping):
            return tuple((from_python(kind.of[0], key), from_python(kind.of[1], value[key])) for key in value)
    raise TypeError(f"Cannot nativize '{type(value).__name__}' as '{kind.name}'")


def _struct_from(kind: Kind, value: Any) -> Any:
    python = kind.type.python
    return (python(**value) if isinstance(value, Mapping) else python(*value))._place.get()


def kind_of_type(python: type) -> Kind:
    """The element type that `unreal.Array(int)` means."""
    primitives: dict[type, str] = {bool: "bool", int: "int64", float: "double"}
    try:
        return kind_of(primitives.get(python, python.__name__))
    except (KeyError, AttributeError):
        raise TypeError(f"Cannot make a container of {python!r}") from None


def visible_field(holder: Any, field: Field | None, name: str, writing: bool = False) -> Field:
    """Raises what the engine raises, which is a plain Exception."""
    owner = type(holder).__name__
    if field is None:
        raise Exception(f"{owner}: Failed to find property '{name}' for attribute '{name}' on '{owner}'")
    subject = f"{owner}: Property '{field.engine_name}' for attribute '{name}' on '{owner}'"
    if not field.visible:
        raise Exception(f"{subject} is protected and cannot be {'set' if writing else 'read'}")
    if writing and not field.writable:
        raise Exception(f"{subject} is read-only and cannot be set")
    return field


def assign(place: Place, field: Field, value: object, notify: str) -> None:
    """Set a property. Only a notified change records itself for undo, dirties its package and is clamped."""
    try:
        stored = from_python(field.kind, value)
        if field.length and len(stored) != field.length:
            raise TypeError(f"Cannot nativize {len(stored)} items as a FixedArray of {field.length}")
    except TypeError as error:
        problem = f"Failed to convert type '{type(value).__name__}' to property '{field.engine_name}'"
        raise TypeError(f"{problem} for attribute '{field.name}'\n  TypeError: {error}") from None
    if place.owner is not None and (notify == "ALWAYS" or (notify == "DEFAULT" and stored != place.get())):
        running().undo.modify(place.owner._object)
        if field.clamp is not None:
            stored = min(max(stored, field.clamp[0]), field.clamp[1])
    place.set(stored)
    if place.owner is not None and place.owner._object.enclosing("Blueprint"):
        blueprints.spread(running(), place.owner._object)
    if notify != "NEVER" and hasattr(place.owner, "_after_edit"):
        place.owner._after_edit()
