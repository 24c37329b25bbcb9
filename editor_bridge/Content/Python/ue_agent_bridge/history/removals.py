"""The last look before a revert removes assets, once the files and unsaved packages are as they will stay."""

from collections.abc import Sequence

from ..changes import RemoveAsset
from ..engine import assets, references
from ..storage.store import Store
from .journal import Journal
from .records import Record
from .verdict import Left, Outcome


def last_look(
    removals: Sequence[RemoveAsset], journal: Journal, store: Store
) -> tuple[list[RemoveAsset], dict[Record, Left]]:
    """The removals that may go ahead, users first, and the records of the assets that something still uses."""
    doomed = {change.thing: change for change in removals}
    using = references.referencers(doomed, store) if doomed else {}
    left: dict[Record, Left] = {}
    while used := [path for path in doomed if using[path] - doomed.keys()]:
        for path in used:
            user = assets.owner_of(min(using[path] - doomed.keys()))
            creation, *values = sorted(journal.find(doomed[path].reverts), key=lambda record: record.order)
            left |= dict.fromkeys(values, Left(Outcome.UNRESOLVED, still_shows=True))
            left[creation] = Left(Outcome.UNRESOLVED, f"{user} still uses it.", still_shows=True)
        doomed = {path: change for path, change in doomed.items() if path not in used}
    return [doomed[path] for path in references.users_first({path: using[path] for path in doomed})], left
