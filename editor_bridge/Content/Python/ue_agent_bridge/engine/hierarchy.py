"""Parents and children among actors, and transforms relative to a parent."""

from collections.abc import Iterator, Sequence
from typing import Any

import unreal

from ..errors import Refusal
from . import geometry, plain, slots


def ancestors(actor: unreal.Actor) -> Iterator[unreal.Actor]:
    while (actor := actor.get_attach_parent_actor()) is not None:
        yield actor


def descendants(actor: unreal.Actor) -> list[unreal.Actor]:
    return list(actor.get_attached_actors(True, True))


def with_descendants(chosen: Sequence[unreal.Actor]) -> list[unreal.Actor]:
    return list(dict.fromkeys(member for actor in chosen for member in (actor, *descendants(actor))))


def topmost(chosen: Sequence[unreal.Actor]) -> list[unreal.Actor]:
    """Without those that follow another of them anyway."""
    everyone = set(chosen)
    return [actor for actor in chosen if everyone.isdisjoint(ancestors(actor))]


def root_of(actor: unreal.Actor) -> unreal.SceneComponent:
    slots.transform_slot(actor, "location")  # refuses an actor with no position
    return actor.root_component


def relative_transform(
    actor: unreal.Actor, parent: unreal.Actor, socket: str, offset: geometry.Point | None = None
) -> dict[str, Any]:
    """What keeps the actor where it stands, or moves it by `offset`, once it hangs on the parent's root."""
    frame = root_of(parent).get_socket_transform(unreal.Name(socket))
    if min(map(abs, geometry.point_of(frame.scale3d))) < 1e-6:
        raise Refusal("validation", f"{parent.get_actor_label()} has a scale of zero.", "Give it a size first.")
    world = actor.get_actor_transform()
    world.translation = geometry.moved(geometry.point_of(world.translation), offset or geometry.Point()).vector()
    root, local = root_of(actor), world.make_relative(frame)
    parts = {
        "location": (world if root.absolute_location else local).translation,
        "rotation": (world if root.absolute_rotation else local).rotation.rotator(),
        "scale": (world if root.absolute_scale else local).scale3d,
    }
    return {part: geometry.tidy(plain.to_plain(value, ""), 11) for part, value in parts.items()}
