"""From a property path as an agent writes it, such as `light_component.intensity`, to slots."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import unreal

from ..errors import Refusal, near_matches
from . import actors, assets, conversion, parameters, plain, reflection, slots, spelling, variables

_ACTOR_SLOTS = {"label": slots.LABEL, "actorlabel": slots.LABEL, "folder": slots.FOLDER, "folderpath": slots.FOLDER}
_MAX_LABEL = 1023
_PART = re.compile(r"([^\[\]]+)(?:\[(\d{1,4})\])?")


@dataclass(frozen=True)
class Assignment:
    slot: str
    name: str
    """As replies show it."""
    value: Any
    holds_references: bool = False


@dataclass(frozen=True)
class _Place:
    """A slot or struct of slots, and the way from there to a part of its value."""

    slot: str
    name: str
    type: str
    value: Any
    writable: bool
    inside: tuple[str | int, ...] = ()


def _title(thing: unreal.Object) -> str:
    # Asking a class's default object for its label would give it one.
    is_placed = isinstance(thing, unreal.Actor) and not thing.get_name().startswith("Default__")
    name = unreal.Actor.cast(thing).get_actor_label() if is_placed else thing.get_name()
    return f"{name} ({thing.get_class().get_name()})"


def components(actor: unreal.Actor) -> dict[str, unreal.Object]:
    """Each component under the name that replies use: the actor's property for it where there is one."""
    by_object_name: dict[str, unreal.Object] = dict(actors.components_of(actor))
    named = {}
    for found in sorted(
        reflection.properties_of(type(actor)).values(), key=lambda p: (p.name == "root_component", len(p.name))
    ):
        if reflection.python_type(found.type, unreal.ActorComponent):
            component: Any = actor.get_editor_property(found.name)
            if component is not None and component.get_name() in by_object_name:
                named[found.name] = by_object_name.pop(component.get_name())
    return named | by_object_name


def names_of(thing: unreal.Object) -> list[str]:
    """Every property path of the thing and its components."""
    names = [name for name in reflection.properties_of(type(thing)) if name not in slots.OVERRIDE_LISTS]
    if isinstance(thing, unreal.Actor):
        names = ["label", "folder", *names]
        for prefix, component in components(thing).items():
            names += [f"{prefix}.{name}" for name in reflection.properties_of(type(component))]
    return names


def _unknown(thing: unreal.Object, path: str, candidates: list[str]) -> Refusal:
    by_last_part = {name.rpartition(".")[2]: name for name in reversed(candidates)}
    is_transform = spelling.fold(path) in slots.TRANSFORM_PROPERTIES
    return Refusal(
        "validation",
        f"{_title(thing)} has no property {path[:200]!r}.",
        "set_transform moves actors, and get_actor shows where they are."
        if is_transform
        else "A component's property is a dotted path. get_properties with no names lists them all.",
        allowed=[by_last_part[match] for match in near_matches(path.rpartition(".")[2], by_last_part)],
    )


def _locate(thing: unreal.Object, path: str) -> _Place:
    parts = [part.strip() for part in path.split(".")]
    holder: Any = thing
    owner, shown = "", []
    if isinstance(thing, unreal.Actor) and len(parts) > 1 and (component := _component(thing, parts[0])):
        shown, holder, owner, parts = [component[0]], component[1], component[1].get_name(), parts[1:]
    walked: list[str] = []
    writable = True
    for position, part in enumerate(parts):
        match = _PART.fullmatch(part)
        found = match and reflection.find_property(type(holder), match[1])
        if not match or not found:
            prefix = ".".join([*shown, *walked])
            siblings = [f"{prefix}.{name}" for name in reflection.properties_of(type(holder))]
            raise _unknown(thing, path, siblings if walked else names_of(thing))
        walked.append(found.name)
        writable = writable and found.writable
        holder = holder.get_editor_property(found.name)
        rest = parts[position + 1 :]
        type_name = reflection.type_held(holder, found.type)
        if match[2] or not rest or not reflection.splits_into_fields(type_name):
            inside = _inside(thing, path, type_name, match[2], rest)
            return _Place(f"{owner}:{'.'.join(walked)}", ".".join(shown + walked), type_name, holder, writable, inside)
    raise AssertionError("the last part always returns")


def _component(actor: unreal.Actor, name: str) -> tuple[str, unreal.Object] | None:
    found = reflection.find_property(type(actor), name)
    if found and reflection.python_type(found.type, unreal.ActorComponent):
        component: Any = actor.get_editor_property(found.name)
        return (found.name, component) if component is not None else None
    matches = (item for item in actors.components_of(actor).items() if spelling.fold(item[0]) == spelling.fold(name))
    return next(matches, None)


def _inside(thing: unreal.Object, path: str, type_name: str, index: str | None, rest: list[str]) -> tuple[Any, ...]:
    """The steps into a value that is journaled whole: an array's index, then fields of structs."""
    steps: list[str | int] = []
    if index:
        container, elements = reflection.container_of(type_name)
        if not container.endswith("Array"):
            raise Refusal("validation", f"{path} is not a list.", "Leave the index out.")
        steps, type_name = [int(index)], elements[0]
    for part in rest:
        if reflection.python_type(type_name, unreal.Object):
            raise Refusal(
                "validation",
                f"{path[:200]} leads out of {_title(thing)}, into a {type_name}.",
                "Make that object the target instead.",
            )
        fields = reflection.fields_of(type_name)
        field = next((field for field in fields.values() if spelling.fold(field.name) == spelling.fold(part)), None)
        if field is None:
            raise _unknown(thing, path, [f"{path.rpartition('.')[0]}.{name}" for name in fields])
        steps.append(field.name)
        type_name = field.type
    return tuple(steps)


def _parameter(thing: unreal.Object, name: str) -> tuple[str, parameters.ParameterKind] | None:
    """A parameter's exact name wins over a property's, which wins over a loosely spelled parameter's."""
    if not isinstance(thing, unreal.MaterialInterface):
        return None
    known = parameters.of(thing)
    if name in known:
        return name, known[name]
    if reflection.find_property(type(thing), name):
        return None
    if found := parameters.find(thing, name):
        return found
    first = re.split(r"[.\[]", name)[0]
    if isinstance(thing, unreal.MaterialInstance) and not reflection.find_property(type(thing), first):
        raise Refusal(
            "validation",
            f"{_title(thing)} has no parameter or property {name[:200]!r}.",
            "get_properties with no names lists them all.",
            allowed=list(dict.fromkeys([*near_matches(name, [*known, *names_of(thing)])[:3], *known]))[:50],
        )
    return None


def has_member(thing: unreal.Object, name: str) -> bool:
    return reflection.find_property(type(thing), name) is not None or variables.exists(thing, name[: spelling.MAX_NAME])


def _variable(thing: unreal.Object, path: str) -> tuple[str, str] | None:
    """A Blueprint variable's slot and type. The engine's names ignore case."""
    type_name = None if reflection.find_property(type(thing), path) else variables.type_of(thing, path.strip())
    return (variables.VALUE.slot(path.strip().lower()), type_name) if type_name else None


def read(thing: unreal.Object, path: str) -> tuple[Any, dict[str, Any]]:
    """The value as a reply shows it, and what each slot under it holds."""
    if isinstance(thing, unreal.Actor) and (slot := _ACTOR_SLOTS.get(spelling.fold(path))):
        value = slots.read(thing, slot)
        return value, {slot: value}
    if parameter := _parameter(thing, path):
        name, kind = parameter
        assert isinstance(thing, unreal.MaterialInterface)
        slot = f"@{kind.name}:{name}"
        held = {slot: slots.read(thing, slot)} if isinstance(thing, unreal.MaterialInstanceConstant) else {}
        return plain.to_plain(kind.effective(thing, name), kind.type), held
    if variable := _variable(thing, path):
        value = slots.read(thing, variable[0])
        return plain.for_display(value), {variable[0]: value}
    place = _locate(thing, path)
    value = plain.to_plain(place.value, place.type)
    held = dict(_split(place.slot, place.type, value))
    for step in place.inside:
        if isinstance(step, int) and step >= len(value):
            raise Refusal("validation", f"{place.name} has only {len(value)} elements.", "Read the whole list.")
        value = value[step]
    return plain.for_display(value), held


def _split(slot: str, type_name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list) or not reflection.splits_into_fields(type_name):
        yield slot, value
        return
    for name, field in reflection.fields_of(type_name).items():
        yield from _split(f"{slot}.{name}", field.type, value[name])


def assignments(thing: unreal.Object, path: str, given: Any, planned: Mapping[str, Any]) -> list[Assignment]:
    """What each slot must hold for the property to have the given value. `planned` has this call's earlier values."""
    if isinstance(thing, unreal.Actor) and (slot := _ACTOR_SLOTS.get(spelling.fold(path))):
        name = slot.partition(":")[2]
        return [Assignment(slot, name, label(given) if slot == slots.LABEL else folder(given or ""))]
    if parameter := _parameter(thing, path):
        return _override(thing, *parameter, given)
    if variable := _variable(thing, path):
        value = conversion.to_engine(given, variable[1], path, thing.get_editor_property(path.strip()))
        return [Assignment(variable[0], path.strip(), plain.to_plain(value, variable[1]), holds_references=True)]
    if isinstance(thing, unreal.Actor) and isinstance(given, dict) and _component(thing, path):
        raise Refusal(
            "validation",
            f"{path} is a component, whose properties are set one by one.",
            f"Give each as a dotted path, such as {path}.{next(iter(given), 'visible')[:80]}.",
        )
    place = _locate(thing, path)
    before = plain.to_plain(place.value, place.type)
    if not place.inside and given == plain.for_display(before) and not isinstance(given, bool):
        return []
    if place.slot in planned and not place.inside:
        raise Refusal("validation", f"{place.name} is given more than once.", "Give its whole value once.")
    wanted = _placed(planned.get(place.slot, before), place.inside, given, place.type, path)
    after = plain.to_plain(conversion.to_engine(wanted, place.type, place.name, place.value), place.type)
    if not plain.same(before, after):
        _require_settable(thing, place)
        if place.slot == ":parent" and isinstance(thing, unreal.MaterialInstance):
            _require_no_ring(thing, after and assets.load(after))
    refers = reflection.may_refer_to(place.type, unreal.Object)
    held = dict(_split(place.slot, place.type, before))
    return [
        Assignment(slot, place.name + slot[len(place.slot) :], value, refers)
        for slot, value in _split(place.slot, place.type, after)
        if value != held[slot]
    ]


def is_settable(name: str, type_name: str) -> bool:
    """The engine would let a script change an actor's identity or root, and corrupt the level."""
    return type_name != "Guid" and name != "root_component" and name not in slots.OVERRIDE_LISTS


def _require_settable(thing: unreal.Object, place: _Place) -> None:
    if place.slot[1:] in slots.OVERRIDE_LISTS:
        raise Refusal("validation", f"{place.name} is not set as a whole.", "Set each parameter by its name.")
    if not (place.writable and is_settable(place.slot.removeprefix(":"), place.type)):
        raise Refusal("validation", f"{place.name} of {_title(thing)} is read-only.", "Leave it out.")


def _require_no_ring(instance: unreal.Object, ancestor: Any) -> None:
    while isinstance(ancestor, unreal.MaterialInstance):
        if ancestor == instance:
            raise Refusal("validation", f"{instance.get_name()} would be its own ancestor.", "Choose another parent.")
        ancestor = ancestor.get_editor_property("parent")


def _placed(whole: Any, steps: tuple[str | int, ...], given: Any, type_name: str, path: str) -> Any:
    """`whole` with `given` put at the end of `steps`."""
    if not steps:
        return given
    step = steps[0]
    if isinstance(step, str):
        inner = reflection.fields_of(type_name)[step].type
        return {**whole, step: _placed(whole[step], steps[1:], given, inner, path)}
    inner = reflection.container_of(type_name)[1][0]
    items = list(whole)
    if reflection.python_type(inner, unreal.Object) and step < 256:
        items += [None] * (step + 1 - len(items))
    elif step == len(items) and len(steps) == 1:
        items.append(None)
    if step >= len(items):
        raise Refusal("validation", f"{path} is past the end of a list of {len(whole)}.", "Set the whole list.")
    items[step] = _placed(items[step], steps[1:], given, inner, path)
    return items


def _override(thing: unreal.Object, name: str, kind: parameters.ParameterKind, given: Any) -> list[Assignment]:
    assert isinstance(thing, unreal.MaterialInterface)
    can_be_set = isinstance(thing, unreal.MaterialInstanceConstant) and kind.shows_overrides
    if not can_be_set and given == plain.to_plain(kind.effective(thing, name), kind.type):
        return []
    if not isinstance(thing, unreal.MaterialInstanceConstant):
        raise Refusal(
            "validation",
            f"{thing.get_name()} exists, but is a Material, and {name} is a parameter for its instances to set.",
            "Make an instance with create_material_instance, and set the parameter there.",
        )
    if not kind.shows_overrides:
        raise Refusal(
            "unsupported",
            f"{name} is a static switch, which before Unreal 5.8 only a snapshot of the asset can take back.",
            "Set it with set_material_properties.",
        )
    value = parameters.to_plain(thing, name, kind, given)
    return [Assignment(f"@{kind.name}:{name}", name, value, kind.name == "texture")]


def label(given: Any) -> str:
    text = str(conversion.to_engine(given, "str", "label")).strip()
    if not text or len(text) > _MAX_LABEL or text.lower() == "none" or re.search(r"[\r\n\t]", text):
        raise Refusal(
            "validation",
            f"{text[:80]!r} cannot be a label.",
            f"Give one line of 1 to {_MAX_LABEL} characters, other than 'None'.",
        )
    return text


def folder(given: Any) -> str:
    path = spelling.outliner_folder(conversion.to_engine(given, "str", "folder"))
    return "" if path.lower() == "none" else path and str(conversion.to_engine(path, "Name", "folder"))
