"""Reading and writing the properties of actors, their components, and assets."""

from collections.abc import Sequence
from typing import Annotated, Any

import unreal

from ..changes import planning
from ..engine import actors, addressing, assets, editor, parameters, plain, reflection, spelling
from ..errors import Refusal
from ..guards import limits
from ..guards.preconditions import NO_PLAY
from . import cautions
from .arguments import Name, Values, Where, actors_where, require_one_selector
from .context import Context
from .declare import Effect, Example, Plan, command
from .schema import Arg


def _is_asset_name(name: str) -> bool:
    return "/" in spelling.package_path(name) and ":" not in spelling.object_path(name)[2:]


def _resolve_targets(names: Sequence[str]) -> list[unreal.Object]:
    """A bare name is an actor's if one has it, else an asset's. A label may also look like a path."""
    found: dict[str, unreal.Object] = {}
    directory = actors.Directory()
    for name in names:
        target: unreal.Object
        if _is_asset_name(name) and (editor.is_playing() or assets.look_up(name) or not directory.has_label(name)):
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
    target: Annotated[Name, Arg("An actor's id or label, or an asset's path.")],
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
    """Sets properties on each of `targets`, or each actor selected by `where`. Colours are {r, g, b, a} or hex; assets
    are paths. `static_mesh_component.override_materials[0]` assigns a material."""
    require_one_selector("targets", targets, where)
    limits.require_few_actors(sum("/" not in name for name in set(targets or ())), context.settings)
    things = _resolve_targets(targets) if targets is not None else actors_where(context, where or {})
    planned = [(thing, planning.set_values(thing, values)) for thing in things]
    context.warnings += dict.fromkeys(caution for each in planned for caution in cautions.about(*each))
    return Plan([change for _, changes in planned for change in changes], lambda _: {"matched": len(things)})
