"""A revert's view of the project's files: which hold the work, and which may be saved again or left unsaved."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from ..changes import AddActor, AddAsset, RemoveActor, SavePackages, SetValue
from ..engine import packages
from ..errors import Refusal
from ..guards.locks import Locks
from .records import Record
from .verdict import Left
from .watcher import Watcher


class Files:
    def __init__(self, watcher: Watcher, locks: Locks, wanted: Sequence[Record]) -> None:
        self._watcher = watcher
        self._locks = locks
        self._wanted = wanted
        unsaved_actors = _deleted_unsaved_actors(wanted)
        # Undo has made these look clean, although they differ from what they were.
        differing = {
            p for p, tracked in watcher.tracked.items() if tracked.level and tracked.baseline and watcher.is_doubted(p)
        }
        self.unsaved_levels = packages.dirty_levels() | unsaved_actors | differing
        unsettled = {p for p in watcher.facts.unsaved.union(watcher.tracked) if not watcher.is_settled(p)}
        self.maybe_theirs = unsettled | unsaved_actors
        """The packages that may hold unsaved edits of the person's. Whatever else becomes unsaved is our doing."""
        self.deleted_unsaved_actors = unsaved_actors
        # One question to source control for all the files, whose answers then hold for this frame.
        packages.unwritable(self.at_stake())

    def drop_settled(self) -> None:
        """After an undo or a load. An actor that is still deleted has no package to be dirty."""
        still_deleted = self.deleted_unsaved_actors & _deleted_unsaved_actors(self._wanted)
        self.maybe_theirs = {p for p in self.maybe_theirs if p in still_deleted or not self._watcher.is_settled(p)}

    def can_leave(self) -> bool:
        return self.maybe_theirs.isdisjoint(self.unsaved_levels)

    def is_level_doubted(self) -> bool:
        """Whether the open level looks clean only through an undo, so that what is reverted in it cannot be saved."""
        tracked = self._watcher.tracked
        return any(tracked[p].level and self._watcher.is_doubted(p) for p in self.maybe_theirs & tracked.keys())

    def require_nothing_of_theirs(self, names: Iterable[str]) -> None:
        if not self.maybe_theirs.isdisjoint(names):
            raise Refusal("unsaved_changes", "A package that uses it may have unsaved changes.", "Save it.")

    def can_save(self, package: str, *, after_rewinding: bool = False) -> bool:
        """Saving must write nothing of the person's, and overwrite no file that someone has replaced."""
        tracked = self._watcher.tracked.get(package)
        if tracked is None or not tracked.synced or packages.is_untitled(package):
            return False
        if self._locks.on_path(package) or packages.unwritable([package]):
            return False
        return package not in self.maybe_theirs or (after_rewinding and tracked.baseline is not None)

    def _file_with(self, record: Record) -> str | None:
        """The package whose file holds the record. A copy of a partitioned level's actor has a package of its own."""
        change = record.change
        if record.on_disk:
            return change.package
        if not (change.level and isinstance(change, SetValue | AddActor)) or any(
            other.in_file for other in record.reverted_by
        ):
            return None
        copies = (r for r in self._watcher.journal.by_thing[change.thing] if isinstance(r.change, AddActor))
        saved = (r.change.package for r in copies if r.order > record.order and r.on_disk and record.in_memory)
        return next((package for package in saved if package != change.package), None)

    def holding(self, records: Iterable[Record]) -> set[str]:
        """The packages of the open level and of assets whose files hold any of the records."""
        found = set()
        for record in records:
            change, package = record.change, self._file_with(record)
            if package is not None and change.level in (self._watcher.facts.level, None) and not change.writes_files:
                self._watcher.track(package, change if package == change.package else replace(change, package=package))
                found.add(package)
        return found

    def at_stake(self) -> set[str]:
        """The packages whose files may be saved again, moved or removed."""
        changes = [r.change for r in self._wanted if r.on_disk or (r.live and r.change.writes_files)]
        return {package for change in changes if not isinstance(change, SavePackages) for package in change.packages}

    def due_for_saving(self, but_not: set[str]) -> set[str]:
        reverted = [record for record in self._wanted if not record.live and self._file_with(record) is not None]
        changed = {each.change.package for record in reverted for each in (record, *record.reverted_by[-1:])}
        return set(filter(self.can_save, (changed - but_not) & self._watcher.facts.unsaved))

    def stale(
        self, left: Mapping[Record, Left], out_of_reach: Collection[Record], going: Collection[Record] = ()
    ) -> set[str]:
        """The packages whose files hold work that memory has lost, or that could not be reached."""
        stale = set()
        for record in self._wanted:
            change, package = record.change, self._file_with(record)
            if package is None or change.writes_files:
                continue
            if change.level is None and not packages.file_of(package).exists():
                continue
            is_gone = not record.live or record in going or self._is_overwritten(record, left.get(record))
            if is_gone or (record in out_of_reach and change.level):
                stale.add(package)
        return stale

    def _is_overwritten(self, record: Record, left: Left | None) -> bool:
        """In memory alone. A save that nobody saw may have written the person's value, which is reported as theirs."""
        package = record.change.package
        if left is None or left.still_shows or isinstance(record.change, AddAsset):
            return False
        return package in self.maybe_theirs and self._watcher.is_as_last_saved(package)


def _deleted_unsaved_actors(wanted: Sequence[Record]) -> set[str]:
    """A partitioned level's actor that was never saved leaves no dirty package when deleted, but will again."""
    live = [record for record in wanted if record.live]
    spawned = {record.change.thing for record in live if isinstance(record.change, AddActor)}
    deleted = (r.change for r in live if isinstance(r.change, RemoveActor) and not r.in_file)
    return {c.package for c in deleted if c.thing not in spawned and not packages.file_of(c.package).exists()}
