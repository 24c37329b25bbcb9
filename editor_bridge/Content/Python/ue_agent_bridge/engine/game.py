"""The world that runs during Play. Nothing of it may be kept between frames: it has to go when Play ends."""

from collections.abc import Sequence
from typing import Any

import unreal

from ..errors import Refusal
from . import addressing, editor, identity, plain, reflection


def world() -> unreal.World | None:
    return editor.subsystem(unreal.UnrealEditorSubsystem).get_game_world() if editor.is_playing() else None


def seconds() -> float | None:
    """None while there is no game."""
    playing = world()
    return None if playing is None else unreal.GameplayStatics.get_time_seconds(playing)


def player() -> dict[str, Any] | None:
    playing = world()
    pawn: unreal.Pawn | None = unreal.GameplayStatics.get_player_pawn(playing, 0) if playing else None
    return reading(pawn, ()) if pawn else None


class Counterpart:
    """The game's copy of an actor in the level. It has the same GUID, but a path that only a search can tell."""

    def __init__(self, actor: unreal.Actor) -> None:
        self._guid, self._name = identity.guid_of(actor), actor.get_name()
        self._class, self._path = actor.get_class().get_path_name(), ""

    def find(self) -> unreal.Actor | None:
        """None while it is destroyed or streamed out."""
        known: unreal.Actor | None = unreal.find_object(None, self._path) if self._path else None
        if known is not None and unreal.SystemLibrary.is_valid(known):
            return known
        playing, kind = world(), unreal.find_object(None, self._class)
        for actor in unreal.GameplayStatics.get_all_actors_of_class(playing, kind) if playing and kind else ():
            if actor.get_name() == self._name and identity.guid_of(actor) == self._guid:
                self._path = actor.get_path_name()
                return actor
        return None


def reading(actor: unreal.Actor, properties: Sequence[str]) -> dict[str, Any]:
    """A property that the actor lacks, or has lost with its component, is left out."""
    pose = {
        "location": plain.to_plain(actor.get_actor_location(), "Vector"),
        "rotation": plain.to_plain(actor.get_actor_rotation(), "Rotator"),
    }
    values: dict[str, Any] = {name: {axis: round(at, 1) for axis, at in part.items()} for name, part in pose.items()}
    for name in properties:
        try:
            values[name] = addressing.read(actor, name)[0]
        except Exception as error:
            if not (isinstance(error, Refusal) or reflection.is_unreadable(error)):
                raise
    return values
