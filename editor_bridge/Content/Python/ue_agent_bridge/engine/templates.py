"""What a Blueprint gives its instances: class defaults, and the values of its components and widgets.

Each is the part `@default:<holder>|<slot>`. A holder is a component, a widget, `<widget>.slot`, or blank: the class.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import unreal

from ..errors import Refusal, near_matches
from . import addressing, blueprints, graphs, parts, slots, spelling, variables


def holders_of(blueprint: unreal.Blueprint) -> dict[str, unreal.Object]:
    components = blueprints.components_of(blueprint).items()
    found = {"": blueprints.defaults_of(blueprint), **{n: c.template for n, c in components if not c.is_inherited}}
    for name, widget in blueprints.widgets_of(blueprint).items():
        found |= {name: widget} | ({f"{name}.slot": widget.slot} if widget.slot is not None else {})
    return found


def locate(blueprint: unreal.Blueprint, holders: Mapping[str, unreal.Object], path: str) -> tuple[str, str]:
    """The holder that a path such as `Panel.static_mesh` starts with, and the rest."""
    steps, known = path.split("."), {spelling.fold(name): name for name in holders if name}
    for count in (2, 1):
        if len(steps) > count and (holder := known.get(spelling.fold(".".join(steps[:count])))):
            return holder, ".".join(steps[count:])
    if spelling.fold(steps[0]) in map(spelling.fold, blueprints.components_of(blueprint).keys() - holders.keys()):
        hint = "Use the parent Blueprint, or the component of a placed actor."
        raise Refusal("unsupported", f"{steps[0]} is inherited from another Blueprint.", hint)
    if spelling.fold(path) in {*known, "label", "actorlabel", "folder", "folderpath"}:
        hint = "Name a variable, a property, or a component's property such as Mesh.static_mesh."
        raise Refusal("validation", f"{path} is not a default value.", hint)
    if len(steps) > 1 and not addressing.has_member(holders[""], steps[0].partition("[")[0]):
        message = f"{blueprint.get_name()} has no component, widget or property {steps[0][:200]!r}."
        raise Refusal("not_found", message, "get_blueprint lists them.", allowed=near_matches(steps[0], known.values()))
    return "", path


def assignments(blueprint: unreal.Blueprint, values: Mapping[str, Any]) -> dict[str, Any]:
    """By key, what must be held for the paths to have the given values."""
    holders = holders_of(blueprint)
    wanted: dict[str, dict[str, Any]] = {}
    for path, given in values.items():
        name, rest = locate(blueprint, holders, path)
        planned = wanted.setdefault(name, {})
        planned |= {each.slot: each.value for each in addressing.assignments(holders[name], rest, given, planned)}
        if ":slot" in planned:
            raise Refusal("validation", f"{path} is read-only.", f"Set its properties, as in {name}.slot.padding.")
    return {f"{name}|{slot}": value for name, planned in wanted.items() for slot, value in planned.items()}


def display_name(key: str) -> str:
    holder, _, slot = key.partition("|")
    return ".".join(filter(None, (holder, slots.display_name(slot))))


def slots_when_placed(blueprint: unreal.Blueprint, keys: list[str]) -> list[str]:
    """For each key, the slot of a placed actor that follows it."""
    names = {name: component.name_when_placed for name, component in blueprints.components_of(blueprint).items()}
    return [names.get(holder, "") + slot for holder, _, slot in (key.partition("|") for key in keys)]


def _read(blueprint: unreal.Blueprint) -> dict[str, Any]:
    holders = holders_of(blueprint)

    def read_one(key: str) -> Any:
        holder, _, slot = key.partition("|")
        return slots.read(holders[holder], slot) if holder in holders else None

    return variables.ByKey(read_one)


def write(blueprint: unreal.Blueprint, values: Mapping[str, Any]) -> None:
    """The engine passes each value on to the loaded instances that had the old one."""
    holders = holders_of(blueprint)
    for key, value in values.items():
        holder, _, slot = key.partition("|")
        if holder in holders:
            slots.write(holders[holder], slot, value)


def _write_and_compile(blueprint: unreal.Blueprint, values: Mapping[str, Any]) -> None:
    """New instances are made from what the last compile has cached."""
    write(blueprint, values)
    blueprints.compile_blueprint(blueprint)


# It applies to nothing, so that what a script does to a Blueprint goes back by snapshot, graphs and all.
DEFAULT = parts.declare(
    parts.PartKind("default", lambda thing: False, _read, _write_and_compile, undoable=False, refers=True)
)


def visible_values(blueprint: unreal.Blueprint) -> Iterator[tuple[str, Any]]:
    """All that Python can see of it, for a portrait."""
    if blueprint.generated_class() is None:
        return
    for name, holder in holders_of(blueprint).items():
        yield from ((DEFAULT.slot(f"{name}|{slot}"), value) for slot, value in slots.properties(holder).items())
    yield "@variables", (names := blueprints.variable_names(blueprint, inherited=True))
    for name in names or ():
        slot = variables.VALUE.slot(name.lower())
        yield DEFAULT.slot(f"|{slot}"), slots.read(blueprints.defaults_of(blueprint), slot)
    yield "@parent", blueprints.parent_of(blueprint)
    for name in blueprints.graph_names(blueprint):
        yield f"@graph:{name}", graphs.outline(blueprint, name) if blueprints.has_graph_api() else True
