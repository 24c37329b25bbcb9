"""Portraits: one number for all of a thing's values, to tell later whether anyone else has changed it.

A portrait is the sum of a hash for each value, so the agent's own later edits can be subtracted from it.
"""

import hashlib
import json
from typing import Any

import unreal

from . import actors, blueprints, editor, identity, parameters, plain, slots, templates

_MODULUS = 2**128
_MOST_PLACED = 500

first_paths: dict[str, str] = {}
"""The earliest path of each asset that an agent has moved, so that a move changes no portrait. The journal fills it."""


def _rounded(value: Any) -> Any:
    """An actor that comes back from text has lost the last digits of its numbers."""
    if isinstance(value, dict):
        if value.keys() == {"pitch", "yaw", "roll"}:
            return _rounded(list(plain.orientation(value)))
        return {key: _rounded(item) for key, item in value.items() if key != plain.EXACT}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return round(value, 5) + 0.0 if isinstance(value, int | float) else value


def share(slot: str, value: Any, own_name: str) -> int:
    """What one value adds to a portrait. An absent value adds nothing."""
    if value is None:
        return 0
    neutral = plain.with_references(
        plain.without_serials(value), lambda owner: "/self" if owner == own_name else first_paths.get(owner, owner)
    )
    text = json.dumps([slot, _rounded(neutral)], sort_keys=True)
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=16).digest())


def of(thing: unreal.Object) -> str:
    own_name = str(plain.reference_to(thing))
    return shifted("0", sum(share(slot, value, own_name) for slot, value in values_of(thing).items()))


def values_of(thing: unreal.Object) -> dict[str, Any]:
    values = slots.describe(thing)
    if isinstance(thing, unreal.Actor):
        values["@components"] = sorted(actors.components_of(thing))
    elif isinstance(thing, unreal.MaterialInstance):
        values["@switches"] = parameters.flipped_switches(thing)
    elif isinstance(thing, unreal.Blueprint):
        values.update(templates.visible_values(thing))
    return values


def of_placed(thing: unreal.Object) -> dict[str, str]:
    """By id, those of a Blueprint's placed actors, which change with it."""
    placed = blueprints.placed(thing) if isinstance(thing, unreal.Blueprint) else []
    return {identity.remember(actor): of(actor) for actor in placed[-_MOST_PLACED:]}


def spread(thing: unreal.Object, before: dict[str, str]) -> dict[str, str] | None:
    """What has been added to each since `of_placed` gave `before`."""
    now = of_placed(thing) if before else {}
    changed = (name for name in now if before.get(name, now[name]) != now[name])
    return {name: shifted(now[name], -int(before[name], 16)) for name in changed} or None


def shifted(portrait: str, amount: int) -> str:
    return f"{(int(portrait, 16) + amount) % _MODULUS:032x}"


def of_level_package(package: str, most_actors: int) -> str | None:
    """One portrait for all that the open level keeps in a package; None if the level is too large to read quickly."""
    everyone = identity.all_actors()
    if len(everyone) > most_actors:
        return None
    everyone.append(editor.world().get_world_settings())
    inside = (actor for actor in everyone if actor.get_package().get_name() == package)
    return shifted("0", sum(share(actor.get_name(), of(actor), "") for actor in inside))


def of_level_packages(most_actors: int) -> dict[str, str]:
    """A portrait for each loaded package of the open level; none if the level is too large."""
    everyone = identity.all_actors()
    found: dict[str, str] = {}
    for actor in [*everyone, editor.world().get_world_settings()] if len(everyone) <= most_actors else ():
        package = actor.get_package().get_name()
        found[package] = shifted(found.get(package, "0"), share(identity.id_of(actor), of(actor), ""))
    return found
