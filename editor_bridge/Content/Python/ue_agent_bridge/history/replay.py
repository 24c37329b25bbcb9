"""Applies recorded changes again, for a redo or after a crash, wherever the engine is still as they found it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from ..changes import (
    AddAsset,
    Change,
    EditPackage,
    MoveAsset,
    OpenLevel,
    RemoveActor,
    RemoveAsset,
    SetValue,
    find_thing,
)
from ..engine import assets, packages, partition, portraits, references
from ..errors import Refusal
from ..guards import checkout
from ..guards.locks import Locks
from ..guards.plan import check_plan
from ..storage.store import Store
from . import report
from .journal import step_entry
from .recorder import OpenStep, open_step
from .records import Record, Step
from .rewind import Rewind
from .value_chains import missing
from .verdict import Left, Outcome
from .watcher import Watcher


class Replay:
    def __init__(
        self,
        watcher: Watcher,
        store: Store,
        locks: Locks,
        command: str,
        agent: str,
        records: Iterable[Record],
        redoes: Sequence[Step] = (),
        exactly: bool = False,
    ) -> None:
        """`exactly` first tries to undo the editor's step that took the records back, which keeps actors' GUIDs."""
        self._redoes = redoes
        self._exactly = exactly
        self._watcher = watcher
        self._journal = watcher.journal
        self._store = store
        self._locks = locks
        self._command = command
        self._agent = agent
        self._records = sorted(records, key=lambda record: record.order)
        self._done: list[Record] = []
        self._applied: list[Change] = []
        self._left: dict[Record, Left] = {}
        self.values: dict[tuple[str, str], Any] = {}
        """What each slot that was set holds afterwards."""

    def preview(self) -> tuple[dict[str, Any], list[str]]:
        self._openings()
        changes = [record.change for record in self._records]
        data = report.build(self._records, {}, [c for c in changes if not c.undoable], (), ())
        data |= checkout.listed(checkout.due(changes))
        warnings = ["Each change is checked against the engine only when it is applied."] if changes else []
        return {**data, **report.listed_changes(changes), "step": None}, warnings

    def _openings(self) -> list[Change]:
        """The level must be open. A crash or an undo leaves work of one level only to be applied."""
        levels = {record.change.level for record in self._records} - {None, self._watcher.facts.level}
        if not levels or any(isinstance(record.change, OpenLevel) for record in self._records):
            return []
        newest = next(record.change.level for record in reversed(self._records) if record.change.level in levels)
        opening = OpenLevel.planned(str(newest))
        opening.check(self._store)
        return [opening]

    def run(self) -> tuple[dict[str, Any], list[str]]:
        if self._exactly and not any(self._locks.holding(record.change for record in self._records)):
            self._undo_the_undo()
        if openings := self._openings():
            with open_step(self._watcher, self._store, self._command, self._agent) as step:
                step.apply(openings)
        waiting = [record for record in self._records if record not in self._done]
        partition.load([record.change.thing for record in waiting if record.change.level == self._watcher.facts.level])
        # One step, unless an asset is made, deleted or moved after an undoable change.
        runs = [list(run) for _, run in groupby(waiting, key=lambda record: record.change.undoable)]
        while runs:
            count = 2 if len(runs) > 1 and type(runs[0][0].change) is AddAsset else 1
            self._apply([record for run in runs[:count] for record in run])
            del runs[:count]
        return self._conclude()

    def run_or_report(self) -> dict[str, Any]:
        """For the last part of a command, whose earlier parts a refusal would deny."""
        try:
            return self.run()[0]
        except Refusal as refusal:
            left = Left(Outcome.UNRESOLVED, f"This session undid it, and it stays undone. {refusal.message}")
            self._left |= {record: left for record in self._records if record not in self._done}
            return self._conclude()[0]

    def _undo_the_undo(self) -> None:
        undone_by = {other.step for record in self._records for other in record.reverted_by if other.in_memory}
        rewind = Rewind(self._watcher, {record.id for record in self._records})
        if len(undone_by) == 1 and rewind.depth_through(undone_by.pop()) == 1:
            rewind.go_to(1)
            self._done = [record for record in self._records if record.live]

    def _apply(self, records: Sequence[Record]) -> None:
        done = []
        try:
            with open_step(self._watcher, self._store, self._command, self._agent) as step:
                step.checkouts.claim_ahead([record.change for record in records])
                done = [record for record in records if self._apply_one(step, record)]
        except Refusal as refusal:
            refusal.made_no_changes &= not self._done
            raise
        self._done += done
        self._applied += step.recorded

    def _apply_one(self, step: OpenStep, record: Record) -> bool:
        change = replace(record.change, replays=record.id)
        if isinstance(change, MoveAsset):
            change = replace(MoveAsset.planned(change.thing, change.destination), replays=record.id)
        if left := self._is_another_asset(record) or self._obstacle(change):
            self._left[record] = left
            return False
        step.apply([change])
        return True

    def _is_another_asset(self, record: Record) -> Left | None:
        """One that an agent made carries its mark. Any other has lived through a crash only if it has a file."""
        change = record.change
        if change.level or isinstance(change, AddAsset) or not change.package:
            return None
        earlier = (r.change for r in reversed(self._journal.by_thing[change.thing]) if r.order < record.order)
        made = next((other for other in earlier if isinstance(other, AddAsset) and other.origin), None)
        if made:
            asset = find_thing(change.thing)
            is_same = asset is None or made.is_own(asset)
        else:
            is_same = not record.lost or packages.file_of(change.package).exists()
        if is_same:
            return None
        return Left(Outcome.UNRESOLVED, "The asset that the agent changed is no longer at this path.")

    def _obstacle(self, change: Change) -> Left | None:
        if change.level not in (None, self._watcher.facts.level):
            return Left(Outcome.UNRESOLVED, f"It is in {change.level}, which is not open.")
        if not change.is_due():
            if change.holds() and not isinstance(change, AddAsset | EditPackage):
                return Left(Outcome.ALREADY_BACK)
            return Left(Outcome.UNRESOLVED, "It is no longer as it was before the agent's change.")
        if gone := missing(change.needs):
            return Left(Outcome.UNRESOLVED, f"It needs {gone[0]}, which does not exist.")
        if isinstance(change, RemoveActor | RemoveAsset) and change.portrait:
            doomed = find_thing(change.thing)
            if doomed and portraits.of(doomed) != change.portrait:
                return Left(Outcome.UNRESOLVED, "It is no longer as it was when the agent deleted it.")
        if user := self._user_of(change):
            return Left(Outcome.KEPT, f"{user} uses it now.")
        try:
            self._locks.require_none([change])
            check_plan([change], self._store)
        except Refusal as refusal:
            return Left(Outcome.UNRESOLVED, f"{refusal.message} {refusal.hint}")
        return None

    def _user_of(self, change: Change) -> str | None:
        if isinstance(change, RemoveAsset):
            using = references.referencers([change.thing], self._store)[change.thing]
            return assets.owner_of(min(using)) if using else None
        if isinstance(change, RemoveActor) and (actor := find_thing(change.thing)):
            return next((holder.label for holder in references.holders({change.thing: actor})), None)
        return None

    def _conclude(self) -> tuple[dict[str, Any], list[str]]:
        number = self._journal.take_step_number()
        self._journal.revision += 1
        given_up = [record.id for record in self._records if record.lost]
        self._journal.note(
            step_entry(
                number,
                self._command,
                self._agent,
                self._journal.session,
                given_up=given_up,
                redoes=[step.number for step in self._redoes],
            )
        )
        shown = [record.change for record in self._done]
        self.values = {change.key: change.after for change in shown if isinstance(change, SetValue)}
        saved = [p for c in self._applied if isinstance(c, MoveAsset) for p in (c.destination, *c.referencers)]
        data = report.build(self._done, self._left, self._applied, saved, ())
        return {**data, **report.listed_changes(shown), "step": number if shown else None}, report.warnings_for(data)
