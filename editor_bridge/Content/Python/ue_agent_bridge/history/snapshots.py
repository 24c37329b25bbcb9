"""Decides which edited packages can go back to their snapshots. A snapshot takes all later changes with it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..changes import AddAsset, Change, EditPackage, MoveAsset, RemoveAsset, RestorePackages, SetValue, find_thing
from ..changes.change import asset_subject
from ..changes.file_changes import back_up
from ..engine import portraits
from ..errors import Refusal
from ..storage.store import Store
from .checkpoints import copy_of
from .journal import Journal
from .records import NOTHING, Record
from .verdict import Left, Outcome
from .watcher import Watcher


@dataclass
class SnapshotPlan:
    going_back: list[list[Record]] = field(default_factory=list)
    """For each package, its wanted edits, oldest first."""
    unproven: list[str] = field(default_factory=list)
    """Those packages that no agent made, which may hold edits of the person's that Python cannot see."""
    left: dict[Record, Left] = field(default_factory=dict)

    @property
    def loss(self) -> str:
        return (
            f"This puts {', '.join(self.unproven)} back as before the agent's edits, in memory and on disk, and clears"
            " the editor's undo history. Any later change of the person's there that Python cannot see goes too."
        )

    def restores(self, watcher: Watcher, store: Store) -> list[Change]:
        """For those of the assets that are at the paths where their snapshots were taken."""
        copies = {
            edit.thing: edit.before
            for edit in (edits[0].change for edits in self.going_back if edits[0].live)
            if isinstance(edit, EditPackage) and edit.before and edit.thing == edit.path_then and edit.holds()
        }
        back_up(copies, store)
        previous = {p: copy_of(p, watcher.journal, store, unsaved=not watcher.is_settled(p)) for p in copies}
        restore = RestorePackages(**asset_subject(""), copies=copies, previous=previous, reverts=[NOTHING])
        return [restore] if copies else []

    def leave(self, edits: Sequence[Record], left: Left) -> None:
        self.left |= {r: left if r is edits[-1] else Left(left.outcome, still_shows=True) for r in edits}


def portrait_shift(records: Iterable[Record]) -> int:
    return sum(r.change.portrait_shift for r in records if isinstance(r.change, SetValue | EditPackage))


def plan_snapshots(
    journal: Journal, store: Store, pending: Sequence[Record], force: bool, *, may_ask: bool
) -> SnapshotPlan:
    plan, wanted = SnapshotPlan(), set(pending)
    by_package: dict[str, list[Record]] = defaultdict(list)
    for record in pending:
        if isinstance(record.change, EditPackage):
            by_package[record.change.package].append(record)
    for package, edits in by_package.items():
        live = [record for record in journal.by_package[package] if record.live and record.is_work]
        births = [r for r in live if isinstance(r.change, AddAsset) and not r.change.trash_item]
        # An asset that is to go altogether takes its edits with it.
        removed_since = min((r.order for r in births if r in wanted), default=None)
        edits = [record for record in edits if removed_since is None or record.order < removed_since]
        if not edits:
            continue
        is_agents = any(birth.order < edits[0].order for birth in births)
        if left := _obstacle(journal, store, edits[0], wanted, force):
            plan.leave(edits, left)
        elif not (is_agents or may_ask):
            plan.leave(edits, _unresolved("Only its snapshot can take this back, and that was skipped."))
        else:
            plan.going_back.append(edits)
            plan.unproven += [] if is_agents else [package]
    return plan


def _obstacle(journal: Journal, store: Store, first: Record, wanted: set[Record], force: bool) -> Left | None:
    edit = first.change
    assert isinstance(edit, EditPackage)
    later = [record for record in journal.records.values() if record.order >= first.order and record.live]
    since = [
        record
        for record in later
        if record.change.package == edit.package
        or (isinstance(record.change, MoveAsset) and edit.package in record.change.packages)
    ]
    if staying := [record for record in since if record.is_work and record not in wanted]:
        return _unresolved(f"Step {staying[-1].step.number} changed it since. Take that step back first.")
    try:
        edit.inverse().check(store)
    except Refusal as refusal:
        return _unresolved(refusal.message)
    removal = next((record.change for record in since if isinstance(record.change, RemoveAsset)), None)
    asset = None if removal else find_thing(edit.thing)
    if removal is None and asset is None:
        return _unresolved("The asset has since been deleted, or moved to a path that is not known.")
    now = removal.portrait if removal else asset and portraits.of(asset)
    if force or now == portraits.shifted(edit.portrait, portrait_shift(r for r in since if r.is_work)):
        return None
    if any(older.order < first.order for record in since for older in journal.find(record.change.reverts)):
        return _unresolved("Its snapshot would bring back an earlier change that has been taken back since.")
    return Left(Outcome.KEPT, "The person changed it after the agent did.", still_shows=True)


def _unresolved(reason: str) -> Left:
    return Left(Outcome.UNRESOLVED, reason, still_shows=True)
