"""World Partition: actors that are in the level but not in memory."""

from collections.abc import Collection

import unreal

from . import editor, identity, packages


def is_enabled() -> bool:
    return editor.world().get_world_settings().get_editor_property("world_partition") is not None


def coverage_notes() -> list[str]:
    return ["This level uses World Partition, so only its loaded actors are covered."] if is_enabled() else []


def unloaded(actor_ids: Collection[str]) -> dict[str, unreal.Guid]:
    """Those of the actors that are merely not loaded, as opposed to deleted."""
    missing = {actor_id for actor_id in actor_ids if identity.find(actor_id) is None}
    if not missing or not is_enabled():
        return {}
    # Descriptors show the level as last saved: a deleted actor still has one, and a dirty package.
    dirty = packages.dirty_levels()
    found = {}
    for descriptor in unreal.WorldPartitionBlueprintLibrary.get_actor_descs() or ():
        guid = descriptor.guid.to_string().replace("-", "").upper()
        actor_id = identity.first_ids.get(guid, guid)
        if actor_id in missing and str(descriptor.actor_package) not in dirty:
            found[actor_id] = descriptor.guid.copy()
    return found


def load(actor_ids: Collection[str]) -> None:
    """Call outside any undo step: loading can reset the undo history."""
    if guids := unloaded(actor_ids):
        unreal.WorldPartitionBlueprintLibrary.load_actors(editor.as_array(guids.values()))
        identity.expect_new_actors()
