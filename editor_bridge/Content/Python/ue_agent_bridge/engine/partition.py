"""World Partition: actors that are in the level but not in memory."""

from collections.abc import Collection
from dataclasses import dataclass

import unreal

from . import editor, identity, packages, spelling


def is_enabled() -> bool:
    return editor.world().get_world_settings().get_editor_property("world_partition") is not None


def coverage_notes() -> list[str]:
    return ["This level uses World Partition, so only its loaded actors are covered."] if is_enabled() else []


def unloaded(actor_ids: Collection[str]) -> dict[str, unreal.Guid]:
    """Those of the actors that are merely not loaded, as opposed to deleted."""
    missing = {actor_id for actor_id in actor_ids if identity.find(actor_id) is None}
    found = _descriptors() if missing else {}
    return {actor_id: descriptor.guid.copy() for actor_id, descriptor in found.items() if actor_id in missing}


def _descriptors() -> dict[str, unreal.ActorDesc]:
    """By actor id. They show the level as last saved: a deleted actor still has one, and a dirty package."""
    if not is_enabled():
        return {}
    dirty = packages.dirty_levels()
    found = {}
    for descriptor in unreal.WorldPartitionBlueprintLibrary.get_actor_descs() or ():
        guid = descriptor.guid.to_string().replace("-", "").upper()
        if str(descriptor.actor_package) not in dirty:
            found[identity.first_ids.get(guid, guid)] = descriptor.copy()
    return found


@dataclass(frozen=True)
class Absent:
    """An actor that is not loaded, with the corners of its bounds."""

    id: str
    label: str
    low: tuple[float, float, float]
    high: tuple[float, float, float]
    data_layers: list[str]

    def distance_to(self, x: float, y: float) -> float:
        """Along the axis on which it is further off."""
        return max(self.low[0] - x, x - self.high[0], self.low[1] - y, y - self.high[1], 0.0)


def absent() -> list[Absent]:
    found = []
    for actor_id, descriptor in _descriptors().items():
        # The editor leaves some loaded actors out of its list, so ask memory itself.
        if unreal.find_object(None, str(descriptor.actor_path)) is None:
            low, high = ((corner.x, corner.y, corner.z) for corner in (descriptor.bounds.min, descriptor.bounds.max))
            layers = [spelling.package_path(layer.export_text()) for layer in descriptor.data_layer_assets]
            found.append(Absent(actor_id, str(descriptor.label), low, high, layers))
    return found


def load(actor_ids: Collection[str]) -> None:
    """Call outside any undo step: loading can reset the undo history."""
    if guids := unloaded(actor_ids):
        unreal.WorldPartitionBlueprintLibrary.load_actors(editor.as_array(guids.values()))
        identity.expect_new_actors()
