"""Stable names for actors, and a fast way from a name back to the actor.

An actor's id is its GUID. One that comes back as a copy has a new GUID but keeps its first id.
"""

import re

import unreal

from . import editor

ID_PATTERN = re.compile(r"[0-9A-F]{32}")

first_ids: dict[str, str] = {}
"""The id of each copy's GUID. The journal fills it."""

# Paths, since a kept wrapper would keep its actor alive.
_paths: dict[str, str] = {}


def guid_of(actor: unreal.Actor) -> str:
    # The instance GUID is set only for actors inside level instances, which share their actor GUID.
    instance = actor.actor_instance_guid.to_string()
    return (instance if instance.strip("0-") else actor.actor_guid.to_string()).replace("-", "").upper()


def id_of(actor: unreal.Actor) -> str:
    guid = guid_of(actor)
    return first_ids.get(guid, guid)


def remember(actor: unreal.Actor) -> str:
    actor_id = id_of(actor)
    _paths[actor_id] = actor.get_path_name()
    return actor_id


def all_actors() -> list[unreal.Actor]:
    """The loaded actors of the open level."""
    if editor.is_playing():
        raise editor.playing_refusal()
    return list(editor.subsystem(unreal.EditorActorSubsystem).get_all_level_actors())


def _recall(actor_id: str) -> unreal.Actor | None:
    found = unreal.find_object(None, _paths[actor_id]) if actor_id in _paths else None
    # A deleted actor lingers for undo, and every call on it silently returns a default.
    if isinstance(found, unreal.Actor) and unreal.SystemLibrary.is_valid(found) and id_of(found) == actor_id:
        return found
    return None


_index_is_complete = False


def expect_new_actors() -> None:
    """Call whenever actors may have appeared. Until then, a miss needs no second search of the level."""
    global _index_is_complete
    _index_is_complete = False


def find(actor_id: str) -> unreal.Actor | None:
    global _index_is_complete
    found = _recall(actor_id)
    if found is None and not _index_is_complete:
        _paths.clear()
        for actor in [*all_actors(), editor.world().get_world_settings()]:
            remember(actor)
        _index_is_complete = True
        found = _recall(actor_id)
    return found
