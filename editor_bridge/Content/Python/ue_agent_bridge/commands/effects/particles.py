"""The parameters of placed Niagara systems. spawn_actor places one."""

from collections.abc import Mapping
from typing import Annotated, Any

import unreal

from ...changes import planning
from ...engine import actors as level_actors
from ...engine import conversion, identity, niagara, plain, spelling
from ...errors import Refusal, near_matches
from ...guards.preconditions import NO_PLAY, engine_at_least, plugin
from ..arguments import ActorNames, Name, Values, Where, chosen_actors
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg

_NEEDS = [NO_PLAY, plugin("Niagara"), engine_at_least("5.8")]
_PLACE = ("spawn_actor", {"source": "/Game/Effects/NS_Sparks", "label": "Sparks"})


def _placed_system(actor: unreal.Actor) -> "unreal.NiagaraActor":
    if not isinstance(actor, unreal.NiagaraActor):
        raise Refusal(
            "validation",
            f"{actor.get_actor_label()} is a {actor.get_class().get_name()}, not a NiagaraActor.",
            "spawn_actor places a Niagara system, given its asset's path.",
        )
    return actor


@command(Effect.READ, Example({"actor": "Sparks"}, setup=[_PLACE]), needs=_NEEDS)
def get_niagara_parameters(context: Context, actor: Annotated[Name, Arg("An id or label.")]) -> dict[str, Any]:
    """Reads the user parameters of a placed Niagara particle effect (VFX). `unreadable` gives the types of the others,
    such as meshes and data interfaces."""
    placed = _placed_system(level_actors.resolve(actor))
    values, own_id = niagara.PARAMETERS.read(placed), identity.remember(placed)
    context.seen |= {(own_id, niagara.PARAMETERS.slot(name)): value for name, value in values.items()}
    return {
        "system": plain.to_plain(placed.niagara_component.get_asset(), "NiagaraSystem"),
        "values": values,
        "unreadable": {name: kind for name, kind in niagara.types_of(placed).items() if name not in values},
    }


@command(
    Effect.EDIT,
    Example(
        {"actors": ["Sparks"], "values": {"SpawnRate": 400}},
        setup=[_PLACE, ("set_niagara_parameters", {"actors": ["Sparks"], "values": {"SpawnRate": 50}})],
        in_selftest=False,
    ),
    needs=_NEEDS,
    destructive=True,
    in_batch=True,
)
def set_niagara_parameters(
    context: Context,
    values: Annotated[Values, Arg('By name: {"SpawnRate": 400, "Color": "#FF8800"}.')],
    actors: ActorNames | None = None,
    where: Where | None = None,
) -> Plan:
    """Sets user parameters (numbers, switches, vectors, colours) of placed Niagara particle effects (VFX) such as fire
    or smoke. Undo brings back each value, but as an override that no longer follows the system's default."""
    chosen = list(map(_placed_system, chosen_actors(context, actors, where)))
    planned = (planning.set_parts(actor, niagara.PARAMETERS, _wanted(actor, values)) for actor in chosen)
    return Plan([change for changes in planned for change in changes], lambda _: {"matched": len(chosen)})


def _wanted(actor: "unreal.NiagaraActor", values: Mapping[str, Any]) -> dict[str, Any]:
    types, kinds, held = niagara.types_of(actor), niagara.kinds_of(actor), niagara.PARAMETERS.read(actor)
    wanted = {}
    for given, value in values.items():
        bare = given.strip().removeprefix("User.")
        names = [bare] if bare in types else [name for name in types if spelling.fold(name) == spelling.fold(bare)]
        if len(names) != 1:
            message = f"{actor.get_actor_label()} has no one user parameter {given[:200]!r}."
            raise Refusal("validation", message, "Spell it as listed.", allowed=names or near_matches(bare, types))
        (name,) = names
        if name not in held:
            message = f"{name} is a {types[name]}, which Python cannot read, so setting it could not be taken back."
            raise Refusal("unsupported", message, "Ask the person to set it in the Details panel.")
        kind = kinds[name].type
        current = conversion.to_engine(held[name], kind, name)
        wanted[name] = plain.to_plain(conversion.to_engine(value, kind, name, current), kind)
    return wanted
