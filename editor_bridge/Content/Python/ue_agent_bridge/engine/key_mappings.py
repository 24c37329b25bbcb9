"""The key mappings of an input mapping context, as one part: their order matters, and nothing names a single one."""

import hashlib
from collections.abc import Mapping
from typing import Any

import unreal

from ..errors import Refusal
from . import assets, classes, conversion, editor, parts, plain, reflection, settings_objects, spelling
from .operations import operation

PART = "mappings"
BASES = {"modifiers": "InputModifier", "triggers": "InputTrigger"}

_STRUCT = "EnhancedActionKeyMapping"
_OWNED = "player_mappable_key_settings"
_DIGITS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")
_KEY_ALIASES = {
    **{str(digit): name for digit, name in enumerate(_DIGITS)},
    **{"space": "SpaceBar", "esc": "Escape", "return": "Enter", "leftctrl": "LeftControl"},
    **{"lmb": "LeftMouseButton", "rmb": "RightMouseButton", "mmb": "MiddleMouseButton"},
}


def _key(name: str) -> unreal.Key:
    key = unreal.Key()
    key.set_editor_property("key_name", conversion.to_engine(name, "Name", "key"))
    return key


def key_named(name: str) -> str:
    """The engine stores any name, and then never sees that key pressed."""
    own = _KEY_ALIASES.get(spelling.fold(name)) or name.replace(" ", "")
    own = own.upper() if len(own) == 1 else own
    if not unreal.InputLibrary.key_is_valid(_key(own)):
        hint = "Use the engine's names, such as W, SpaceBar, LeftShift, LeftMouseButton, Mouse2D or Gamepad_Left2D."
        raise Refusal("validation", f"The editor knows no key {name[:80]!r}.", hint)
    return own


def _described(owned: unreal.Object, base: type = object) -> dict[str, Any]:
    path = owned.get_class().get_path_name()
    name = settings_objects.short_name(type(owned), base) if path.startswith("/Script/") else path
    return {"class": name, **settings_objects.settings_of(owned), plain.EXACT: owned.get_name()}


def _class_of(name: str, base: type[unreal.Object]) -> Any:
    is_blueprint = name.startswith("/") and not name.startswith("/Script/")
    return classes.resolve(name, base) if is_blueprint else settings_objects.class_named(name, base)


def _made(described: Mapping[str, Any], base: type[unreal.Object], outer: unreal.Object | None) -> unreal.Object:
    """The very object if it is still there, since a Blueprint's variables are in no description."""
    name = described.get(plain.EXACT, "")
    old = unreal.find_object(outer, name) if name else None
    if isinstance(old, base) and plain.same(_described(old, base), described):
        return old
    kind = _class_of(described["class"], base)
    settings_objects.require_concrete(kind)
    made: unreal.Object = unreal.new_object(kind, outer, name) if name and not old else unreal.new_object(kind, outer)
    settings = {key: value for key, value in described.items() if key not in ("class", plain.EXACT)}
    settings_objects.configure(made, settings, described["class"])
    return made


def tried(given: Mapping[str, Any], field: str, place: object) -> dict[str, Any]:
    """A modifier or trigger as it would read once stored. Its name follows from `place`, so a retry reuses it."""
    base = getattr(unreal, BASES[field])
    if not isinstance(given.get("class"), str):
        raise Refusal("invalid_arguments", f"One of the {field} has no `class`.", 'Give such as {"class": "Negate"}.')
    stored = plain.for_display(_described(_made(plain.for_display(given), base, None), base))
    return {**stored, plain.EXACT: f"{base.__name__}{hashlib.sha256(repr((place, stored)).encode()).hexdigest()[:12]}"}


def _entries(context: unreal.Object) -> Any:
    """From 5.7 on the old list is still there, and ignored."""
    is_old = editor.engine_release() < (5, 7)
    holder: Any = context if is_old else context.get_editor_property("default_key_mappings")
    return holder.get_editor_property("mappings")


def _other_fields() -> list[reflection.Property]:
    return [f for f in reflection.fields_of(_STRUCT).values() if f.writable and f.name not in ("key", _OWNED, *BASES)]


def described(entry: Any) -> dict[str, Any]:
    owned = entry.get_editor_property(_OWNED)
    return {
        "key": str(entry.get_editor_property("key").get_editor_property("key_name")),
        **{field.name: plain.to_plain(entry.get_editor_property(field.name), field.type) for field in _other_fields()},
        **{
            field: [item and _described(item, getattr(unreal, base)) for item in entry.get_editor_property(field)]
            for field, base in BASES.items()
        },
        **({_OWNED: _described(owned)} if owned else {}),
    }


def _entry(mapping: Mapping[str, Any], context: unreal.Object) -> unreal.EnhancedActionKeyMapping:
    entry = unreal.EnhancedActionKeyMapping()
    entry.set_editor_property("key", _key(mapping["key"]))
    for field in _other_fields():
        entry.set_editor_property(field.name, conversion.to_engine(mapping[field.name], field.type, field.name))
    for name, base in BASES.items():
        entry.set_editor_property(
            name, [item and _made(item, getattr(unreal, base), context) for item in mapping[name]]
        )
    if _OWNED in mapping:
        entry.set_editor_property(_OWNED, _made(mapping[_OWNED], unreal.PlayerMappableKeySettings, context))
    return entry


def _read(context: unreal.Object) -> dict[str, Any]:
    return {PART: [described(entry) for entry in _entries(context)]}


def _write(context: unreal.Object, values: Mapping[str, Any]) -> None:
    entries = [_entry(mapping, context) for mapping in values[PART]]
    if editor.engine_release() < (5, 7):
        context.set_editor_property("mappings", entries)
    else:
        held: Any = context.get_editor_property("default_key_mappings")
        defaults = held.copy()
        defaults.set_editor_property("mappings", entries)
        context.set_editor_property("default_key_mappings", defaults)


def _is_context(thing: unreal.Object) -> bool:
    return editor.has_class("InputMappingContext") and isinstance(thing, unreal.InputMappingContext)


MAPPINGS = parts.declare(parts.PartKind("input", _is_context, _read, _write, undoable=True, refers=True))


@operation
def make_input_action(path: str, value_type: str) -> unreal.Object:
    action = assets.create(path, unreal.InputAction, unreal.InputAction_Factory())
    settings_objects.configure(action, {"value_type": value_type}, path)
    return action


@operation
def make_input_mapping_context(path: str) -> unreal.Object:
    return assets.create(path, unreal.InputMappingContext, unreal.InputMappingContext_Factory())
