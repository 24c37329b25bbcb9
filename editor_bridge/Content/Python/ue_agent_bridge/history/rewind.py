"""Takes steps back through the editor's own undo, which alone brings a deleted actor back exactly.

It also restores dirty flags, which proves that a package held no unsaved edits but the agent's.
"""

from collections.abc import Collection
from typing import Any

from ..changes import SetValue, find_thing
from ..engine import plain, slots
from .records import Record, Step
from .watcher import Watcher


class Rewind:
    def __init__(self, watcher: Watcher, may_go: Collection[str]) -> None:
        """`may_go` has the ids of the live records that may be undone."""
        self._watcher = watcher
        self._undo = watcher.undo
        self._may_go = may_go
        self._undone = 0

    def _steps_on_top(self, count: int) -> list[Step]:
        """Newest first."""
        names = self._undo.order[self._undo.applied : self._undo.applied - count : -1]
        steps = self._watcher.journal.steps
        return [steps[int(name)] for name in names if name.isdigit() and int(name) in steps]

    def depth_of(self, position: str) -> int | None:
        """How many of our steps lie above an undo position; None if it is out of reach."""
        applied = self._undo.order[: self._undo.applied + 1]
        return len(applied) - 1 - applied.index(position) if position in applied else None

    def depth_through(self, step: Step) -> int | None:
        depth = self.depth_of(str(step.number))
        return depth + 1 if depth is not None and depth < self._undo.applied else None

    def allows(self, depth: int) -> bool:
        """Whether undoing that many steps takes back only what may go, and revives nothing that was taken back."""
        records = {record for step in self._steps_on_top(depth) for record in step.records if record.change.undoable}
        find = self._watcher.journal.find
        return all(
            all(other in records or other.id in self._may_go for other in find(record.change.reverts))
            if record.change.reverts
            else not record.live or record.id in self._may_go
            for record in records
        )

    def run(self, depths: Collection[int]) -> None:
        """Undoes down to the deepest of the depths that is allowed and that no step of the person's covers."""
        usable = sorted(depth for depth in set(depths) if depth and self.allows(depth))
        if not usable:
            return
        records = [record for step in self._steps_on_top(usable[-1]) for record in step.records]
        before = _describe(records)
        reached = self._undo.undo_own_steps(usable[-1])
        self._undone = max((depth for depth in usable if depth <= reached), default=0)
        self._undo.redo_own_steps(reached - self._undone)
        # Undo restores whole objects, so it also drops whatever was changed on them outside any step.
        try:
            harmless = not self._undone or _differs_only_by(records, before, _describe(records))
        except Exception:
            self.cancel()
            raise
        if not harmless:
            self.cancel()
        self._watcher.observe(by_agent=True)

    def cancel(self) -> None:
        undone, self._undone = self._undone, 0
        self._undo.redo_own_steps(undone)
        self._watcher.observe(by_agent=True)


def _describe(records: Collection[Record]) -> dict[str, dict[str, Any]]:
    """All values of each thing that the steps may have recorded, which includes the parents that they attached to."""
    names = set()
    for change in (record.change for record in records if record.change.undoable):
        names.add(change.thing)
        if isinstance(change, SetValue) and change.slot == slots.ATTACHMENT:
            names |= change.references(change.before) | change.references(change.after)
    return {name: slots.describe(thing) for name in names if (thing := find_thing(name))}


def _differs_only_by(
    records: Collection[Record], before: dict[str, dict[str, Any]], after: dict[str, dict[str, Any]]
) -> bool:
    ours = {record.change.key for record in records if isinstance(record.change, SetValue)}
    return all(
        (name, slot) in ours or plain.same(before[name].get(slot), after[name].get(slot))
        for name in before.keys() & after.keys()
        for slot in before[name].keys() | after[name].keys()
    )
