"""Which records a lock keeps from being taken back."""

from collections.abc import Sequence

from ..changes import MoveAsset, SetValue
from ..guards.locks import TAGS_SLOT, Lock, Locks, is_the_tag
from .records import Record


def locked_records(locks: Locks, records: Sequence[Record]) -> dict[Record, Lock]:
    """`records` are live, and oldest first. A lock that they set themselves goes back with them."""
    taggings: dict[str, list[SetValue]] = {}
    for change in (record.change for record in records):
        if isinstance(change, SetValue) and change.slot == TAGS_SLOT:
            taggings.setdefault(change.thing, []).append(change)
    own = {
        actor
        for actor, writes in taggings.items()
        if any(map(is_the_tag, writes[-1].after)) and not any(map(is_the_tag, writes[0].before)) and writes[-1].holds()
    }
    # A move goes back from where the asset is now, and through those that use it now.
    changes = [r.change.inverse() if isinstance(r.change, MoveAsset) else r.change for r in records]
    held = {id(change): lock for change, lock in locks.holding(changes, own)}
    return {record: held[id(change)] for record, change in zip(records, changes, strict=True) if id(change) in held}
