"""Small objects that are nothing but a class and settings, such as an input modifier or a material's node."""

from collections.abc import Collection, Mapping
from typing import Any

import unreal

from ..errors import Refusal, near_matches
from . import conversion, plain, reflection, spelling


def short_name(kind: type, base: type) -> str:
    """`Negate` for InputModifierNegate."""
    return kind.__name__.removeprefix(base.__name__) or kind.__name__


def class_named(name: str, base: type[unreal.Object], aliases: Mapping[str, str] = {}) -> Any:
    """A C++ class by its full or its short name."""
    kinds = [kind for kind in reflection.native_classes().values() if issubclass(kind, base)]
    wanted = spelling.fold(name.rpartition(".")[2])
    wanted = spelling.fold(aliases.get(wanted, wanted))
    for kind in kinds:
        if wanted in (spelling.fold(kind.__name__), spelling.fold(short_name(kind, base))):
            return kind
    allowed = near_matches(name, (short_name(kind, base) for kind in kinds if kind is not base))
    raise Refusal("not_found", f"No {base.__name__} is named {name[:80]!r}.", "Name one of these.", allowed=allowed)


def require_concrete(kind: Any) -> None:
    """Python tells an abstract class only by refusing to make one. Other calls would crash on it."""
    try:
        unreal.new_object(kind)
    except Exception as error:
        if not reflection.is_unreadable(error):
            raise
        raise Refusal("validation", f"{error}.", "Name one of the classes that derive from it.") from None


def settings_of(thing: unreal.Object, skip: Collection[str] = ()) -> dict[str, Any]:
    """Those that differ from the class's defaults."""
    default = unreal.get_default_object(thing.get_class())
    values: dict[str, Any] = {}
    for found in reflection.properties_of(type(thing)).values():
        if found.writable and found.name not in skip and found.type != "Guid":
            try:
                own, usual = (plain.to_plain(o.get_editor_property(found.name), found.type) for o in (thing, default))
            except Exception as error:
                if not reflection.is_unreadable(error):
                    raise
                continue
            values |= {} if own == usual else {found.name: own}
    return values


def _setting(kind: type, name: str, what: str) -> reflection.Property:
    found = reflection.find_property(kind, name)
    if found is None or not found.writable:
        writable = [found.name for found in reflection.properties_of(kind).values() if found.writable]
        message = f"{what} has no setting {name[:80]!r}."
        raise Refusal("validation", message, "Use one of these.", allowed=near_matches(name, writable))
    return found


def checked(kind: type[unreal.Object], settings: Mapping[str, Any]) -> dict[str, Any]:
    """As `configure` would store them, for an asset that does not exist yet."""
    default, values = unreal.get_default_object(kind), {}
    for name, given in settings.items():
        found = _setting(kind, name, f"A {kind.__name__}")
        value = conversion.to_engine(given, found.type, found.name, default.get_editor_property(found.name))
        values[found.name] = plain.to_plain(value, found.type)
    return values


def configure(thing: unreal.Object, settings: Mapping[str, Any], what: str) -> dict[str, Any]:
    """Returns the settings as they were stored, under their own names."""
    stored = {}
    for name, given in settings.items():
        found = _setting(type(thing), name, what)
        current = thing.get_editor_property(found.name)
        thing.set_editor_property(found.name, conversion.to_engine(given, found.type, f"{what}.{found.name}", current))
        stored[found.name] = plain.to_plain(thing.get_editor_property(found.name), found.type)
    return stored
