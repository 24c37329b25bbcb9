"""Reading and writing the properties of actors, their components, and assets."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import unreal

from ..changes import planning
from ..engine import actors, addressing, assets, classes, editor, parameters, plain, reflection, spelling
from ..errors import Refusal
from ..guards import limits
from ..guards.preconditions import NO_PLAY
from . import cautions
from .arguments import Cursor, Limit, Name, Values, Where, actors_where, page, require_one_selector
from .context import Context
from .declare import Effect, Example, Plan, command
from .schema import Arg

_LONGEST_DESCRIPTION = 160
_LONGEST_VALUE = 300


def _is_asset_name(name: str) -> bool:
    return "/" in spelling.package_path(name) and ":" not in spelling.object_path(name)[2:]


def _resolve_targets(names: Sequence[str]) -> list[unreal.Object]:
    """A bare name is an actor's if one has it, else an asset's. A label may also look like a path."""
    found: dict[str, unreal.Object] = {}
    directory = actors.Directory()
    for name in names:
        target: unreal.Object
        if spelling.fold(name) == "worldsettings" and not directory.has_label(name):
            target = editor.world().get_world_settings()
        elif _is_asset_name(name) and (editor.is_playing() or assets.look_up(name) or not directory.has_label(name)):
            target = assets.resolve(name, unreal.Object)
        else:
            try:
                target = directory.look_up(name)
            except Refusal as refusal:
                entry = None if refusal.code == "ambiguous" else assets.look_up(name)
                # A missing actor labelled Cube is not the engine's mesh of that name.
                if entry is None or entry.path.startswith("/Engine/"):
                    with assets.suggested_for(name):
                        raise
                target = assets.resolve(name, unreal.Object)
        found[target.get_path_name()] = target
    return list(found.values())


@command(Effect.READ, Example({"target": "Lamp", "names": ["light_component.intensity", "tags"]}), listed=True)
def get_properties(
    context: Context,
    target: Annotated[Name, Arg("An actor's id or label, an asset's path, or WorldSettings.")],
    names: Annotated[list[str] | None, Arg("Such as light_component.intensity. Omit for all.", maxItems=1000)] = None,
) -> dict[str, Any]:
    """Reads properties of an actor, its components or an asset, and a material's parameters, as valid input."""
    (thing,) = _resolve_targets([target])
    own_name = str(plain.reference_to(thing))
    known = list(parameters.of(thing)) if isinstance(thing, unreal.MaterialInterface) else []
    values = {}
    for name in names or [*known, *addressing.names_of(thing)]:
        try:
            values[name], held = addressing.read(thing, name)
        except Exception as error:
            if names or not reflection.is_unreadable(error):
                raise
            continue
        context.seen |= {(own_name, slot): value for slot, value in held.items()}
    data: dict[str, Any] = {"target": own_name, "class": thing.get_class().get_name(), "values": values}
    if isinstance(thing, unreal.MaterialInstanceConstant):
        data["overridden"] = [name for kind in parameters.KINDS.values() for name in kind.overridden(thing)]
    return data


@command(Effect.READ, Example({"target": "Lamp", "search": "mobility"}), listed=True)
def list_properties(
    context: Context,
    target: Annotated[Name | None, Arg("An actor's id or label, or an asset's path.")] = None,
    class_: Annotated[Name | None, Arg("Instead of a target, for its defaults.")] = None,
    search: Annotated[str, Arg("Words that the path must have, such as bloom.", maxLength=200)] = "",
    limit: Limit = 100,
    cursor: Cursor | None = None,
) -> dict[str, Any]:
    """Lists the settings that set_properties can reach on an actor, its components, an asset or a class, as the
    Details panel does: each path with its type, value and allowed values, down into structs. One with an `override`
    flag has no effect until that is true."""
    if (target is None) == (class_ is None):
        raise Refusal("invalid_arguments", "It takes either `target` or `class`.", "Give exactly one.")
    thing: unreal.Object = (
        _resolve_targets([target])[0]
        if target
        else unreal.get_default_object(classes.resolve(str(class_), unreal.Object))
    )
    holders = {"": thing}
    if isinstance(thing, unreal.Actor):
        holders |= {f"{name}.": part for name, part in addressing.components(thing).items()}
    rows = [*_special_rows(thing), *(row for prefix, holder in holders.items() for row in _rows(holder, prefix))]
    words = [spelling.fold(word) for word in search.split()]
    found = [row for row in rows if all(word in spelling.fold(row["name"]) for word in words)]
    return {"class": thing.get_class().get_name(), **page("properties", found, _shortened, limit, cursor)}


def _special_rows(thing: unreal.Object) -> Iterator[dict[str, Any]]:
    """What is set like a property, without being one."""
    types = {"label": "str", "folder": "str"} if isinstance(thing, unreal.Actor) else {}
    if isinstance(thing, unreal.MaterialInterface):
        types = {name: kind.type for name, kind in parameters.of(thing).items()}
    for name, type_name in types.items():
        fixed = {"read_only": True} if isinstance(thing, unreal.Material) else {}
        yield {"name": name, "type": type_name, "value": addressing.read(thing, name)[0], **fixed}


def _rows(holder: Any, prefix: str, writable: bool = True) -> Iterator[dict[str, Any]]:
    known = reflection.properties_of(type(holder))
    for name, found in known.items():
        if name.startswith("override_") and found.type == "bool" and name.removeprefix("override_") in known:
            continue
        try:
            value = holder.get_editor_property(name)
            type_name = reflection.type_held(value, found.type)
            can_set = writable and found.writable and addressing.is_settable(name, type_name)
            if reflection.splits_into_fields(type_name):
                yield from _rows(value, f"{prefix}{name}.", can_set)
                continue
            row = {
                "name": prefix + name,
                "type": type_name,
                "value": plain.for_display(plain.to_plain(value, type_name)),
            }
        except Exception as error:
            if not reflection.is_unreadable(error):
                raise
            continue
        if (flag := known.get(f"override_{name}")) and flag.type == "bool":
            row["override"] = {"name": prefix + flag.name, "value": holder.get_editor_property(flag.name)}
        notes = {"read_only": not can_set, "description": found.description[:_LONGEST_DESCRIPTION]}
        yield row | _shape(type_name) | {key: note for key, note in notes.items() if note}


def _shape(type_name: str) -> dict[str, Any]:
    """What a value of the type, or an element of the container, is made of."""
    element = (reflection.container_of(type_name)[1] or [type_name])[-1]
    if enum := reflection.python_type(element, unreal.EnumBase):
        return {"allowed": [member.name for member in enum]}
    fields = {} if element in reflection.WHOLE_STRUCTS else reflection.fields_of(element)
    return {"fields": {name: field.type for name, field in list(fields.items())[:50]}} if fields else {}


def _shortened(row: dict[str, Any]) -> dict[str, Any]:
    if len(str(row["value"])) <= _LONGEST_VALUE:
        return row
    return {key: item for key, item in row.items() if key != "value"} | {"value_omitted": True}


@command(
    Effect.EDIT,
    Example(
        {"targets": ["Lamp"], "values": {"light_component.intensity": 1200, "light_component.light_color": "#FFB46B"}}
    ),
    needs=[NO_PLAY],
    listed=True,
    destructive=True,
    in_batch=True,
)
def set_properties(
    context: Context,
    values: Annotated[Values, Arg('By dotted path: {"light_component.intensity": 800, "label": "Lamp"}.')],
    targets: Annotated[list[str] | None, Arg("Actor ids or labels, or asset paths.", minItems=1)] = None,
    where: Where | None = None,
) -> Plan:
    """Sets properties (a light's brightness or shadows, visibility, physics) on each of `targets`, or each actor
    selected by `where`. Colours are {r, g, b, a} or hex; assets are paths.
    `static_mesh_component.override_materials[0]` assigns a material."""
    require_one_selector("targets", targets, where)
    limits.require_few_actors(sum("/" not in name for name in set(targets or ())), context.settings)
    things = _resolve_targets(targets) if targets is not None else actors_where(context, where or {})
    planned = [(thing, planning.set_values(thing, values)) for thing in things]
    context.warnings += dict.fromkeys(caution for each in planned for caution in cautions.about(*each))
    return Plan([change for _, changes in planned for change in changes], lambda _: {"matched": len(things)})
