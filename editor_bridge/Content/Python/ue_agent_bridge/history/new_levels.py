"""Decides which of the levels that an agent made can go. That comes last in a revert, once they have been left."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ..changes import AddLevel, Change, OpenLevel
from ..changes.level_changes import MOST_ACTORS_TO_PORTRAY
from ..engine import assets, level_files, packages, portraits
from ..errors import Refusal
from ..storage.store import Store
from .records import Record
from .verdict import Left, Outcome
from .watcher import Watcher


class NewLevels:
    def __init__(self, watcher: Watcher, store: Store, wanted: Sequence[Record], force: bool) -> None:
        self._watcher = watcher
        self._store = store
        self._wanted = wanted
        self._force = force
        self._seen: dict[str, dict[str, str]] = {}

    def inspect(self) -> None:
        """Call in each level once the work in it is taken back: a closed level cannot be read."""
        here = self._watcher.facts.level
        made = (r.change for r in self._wanted if r.live and r.change.thing == here)
        if not self._force and any(isinstance(change, AddLevel) and _resaved(change) for change in made):
            self._seen[here] = portraits.of_level_packages(MOST_ACTORS_TO_PORTRAY)

    def removals(self, creations: Sequence[Record], left: dict[Record, Left]) -> list[Change]:
        """Notes in `left` why each of the others stays."""
        removals: list[Change] = []
        for creation in reversed(creations):
            left.pop(creation, None)
            change = creation.change
            assert isinstance(change, AddLevel)
            inside = [r for r in self._watcher.journal.work() if r.live and r.order > creation.order]
            inside = [r for r in inside if r.change.level and assets.owner_of(r.change.package) == change.thing]
            if not change.holds():
                left[creation] = Left(Outcome.ALREADY_BACK)
            elif why := self._reason_to_keep(change, inside, left, [removal.thing for removal in removals]):
                left[creation] = why
            else:
                removals.append(replace(change.inverse(), reverts=[creation.id]))
        return removals

    def _reason_to_keep(
        self, change: AddLevel, inside: Sequence[Record], left: dict[Record, Left], going: Collection[str]
    ) -> Left | None:
        level = change.thing
        if staying := [record for record in inside if record not in self._wanted]:
            return _unresolved(f"Step {staying[-1].step.number} changed it since. Take that step back first.")
        outcomes = {left[record].outcome for record in inside if record in left}
        if Outcome.KEPT in outcomes:
            return Left(Outcome.KEPT, "The person has worked in it since the agent made it.", still_shows=True)
        if Outcome.UNRESOLVED in outcomes:
            return _unresolved("Some of the work in it could not be taken back.")
        if level == self._watcher.facts.level and not self._may_close(level):
            return _unresolved("It is still open. Once another level is, take this back again.")
        own = {level, level_files.built_data_of(level), *going}
        if users := sorted(set(map(assets.owner_of, assets.saved_referencers(level))) - own):
            return _unresolved(f"{users[0]} still uses it.")
        try:
            change.inverse().check(self._store)
        except Refusal as refusal:
            return _unresolved(f"{refusal.message} {refusal.hint}")
        return None if self._force else self._difference(change)

    def _may_close(self, level: str) -> bool:
        """The agent came to it from an untitled level, which has no file to go back to."""
        openings = (r.change for r in self._wanted if r.live and r.change.thing == level)
        from_untitled = any(isinstance(c, OpenLevel) and packages.is_untitled(c.previous) for c in openings)
        return from_untitled and not packages.dirty_levels()

    def _difference(self, change: AddLevel) -> Left | None:
        now = self._seen.get(change.thing, {})
        for package in _resaved(change):
            was_there = package in change.digests
            if not now or not change.portraits or (was_there and package not in change.portraits):
                return _unresolved(
                    "It has been saved since it was made, and may hold work of the person's."
                    " A rollback with include_user_edits moves it to the trash all the same."
                )
            if not was_there or now.get(package) != change.portraits[package]:
                return Left(Outcome.KEPT, "The person changed it after the agent made it.", still_shows=True)
        return None


def _resaved(change: AddLevel) -> list[str]:
    """The packages whose files are not as they were made. Built lighting is nobody's work."""
    now = level_files.digests_of(change.thing)
    differing = {package for package in now | change.digests if now.get(package) != change.digests.get(package)}
    return sorted(differing - {level_files.built_data_of(change.thing)})


def _unresolved(reason: str) -> Left:
    return Left(Outcome.UNRESOLVED, reason, still_shows=True)
