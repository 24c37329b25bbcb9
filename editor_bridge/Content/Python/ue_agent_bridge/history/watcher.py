"""Infers what the person has done between commands (undo, redo, saves, loads), and tells the journal."""

import time
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from ..changes import AddLevel, Change, RemoveLevel, SetValue, find_thing
from ..engine import actors, assets, editor, identity, packages, partition, parts, portraits
from ..engine.events import Subscriptions
from ..engine.native_undo import NativeUndo
from ..guards.preconditions import Facts
from .journal import Journal

# Reading every value of a larger level would be a noticeable pause.
MOST_ACTORS_TO_READ = 300
_ABSENT = "absent"


@dataclass(frozen=True)
class Baseline:
    """A package as it was when it last matched its file: the undo position, and its portrait."""

    position: str
    portrait: str


@dataclass
class Tracked:
    file: Path
    level: str | None
    thing: str
    synced: bool
    """Memory came from, or was saved to, the file that is there now."""
    doubted: bool = False
    """Undo cleared the dirty flag, which proves nothing about edits that undo did not record."""
    baseline: Baseline | None = None


class Watcher:
    def __init__(self, journal: Journal, undo: NativeUndo, subscriptions: Subscriptions) -> None:
        self.journal = journal
        self.undo = undo
        self.tracked: dict[str, Tracked] = {}
        self.facts = Facts(0.0, False, "", False, False, frozenset(), (), headless=editor.is_headless())
        self.facts = replace(self.facts, engine=editor.engine_release(), plugins=frozenset(editor.enabled_plugins()))
        self.dirtied_by_person: set[str] = set()
        self._events: deque[tuple[str | None, str]] = deque()
        """Levels saved (by name) and loaded (None), each with the undo position at that moment."""
        self._was_dirty: set[str] = set()
        """Dirty at the last look, and not saved or loaded since."""
        self._selection: list[str] = []
        self._selection_touched = False
        self._started_ns = self._level_synced_ns = time.time_ns()
        self._to_stat: list[str] = []
        subscriptions.on_level_saved(lambda level: self._events.append((level, undo.position())))
        subscriptions.on_level_loaded(lambda: self._events.append((None, undo.position())))
        subscriptions.on_selection_changed(lambda: setattr(self, "_selection_touched", True))

    def set_failed_probes(self, names: Collection[str]) -> None:
        self.facts = replace(self.facts, failed_probes=frozenset(names))

    def has_news(self) -> bool:
        """Cheap enough for every frame: it looks at one file at most."""
        if self._events or self._selection_touched or editor.is_playing() != self.facts.playing:
            return True
        if len(self.undo.order) > 1 and self.undo.position() != self.undo.order[self.undo.applied]:
            return True
        self._to_stat = self._to_stat or list(self.journal.unsaved)
        return bool(self._to_stat) and self._file_changed(self._to_stat.pop())

    def observe(self, *, by_agent: bool = False, written: Collection[str] = ()) -> None:
        """`by_agent` says that all since the last look was a command's doing, which wrote the `written` packages."""
        identity.expect_new_actors()
        before = self.facts
        dirty_levels = packages.dirty_levels()
        dirty = frozenset(dirty_levels | packages.dirty_assets())
        playing = editor.is_playing()
        level = before.level if playing else editor.open_level_path()
        if before.level not in ("", level) and all(saved for saved, _ in self._events):
            self._events.append((None, self.undo.position()))
        eventful = bool(self._events)
        now = replace(
            before,
            seen_at=time.monotonic(),
            playing=playing,
            level=level,
            partitioned=partition.is_enabled() if level != before.level else before.partitioned,
            scanning_assets=assets.registry().is_loading_assets(),
            unsaved=dirty,
            unsaved_levels=tuple(sorted(set(map(assets.owner_of, dirty_levels)))),
        )
        if self._selection_touched and not playing:
            selection = [actor.get_path_name() for actor in actors.selection()]
            eventful |= selection != self._selection
            self._selection = selection
        self._selection_touched = False
        self._follow_events(now, by_agent)
        eventful |= self._follow_files(now, written)
        self.facts, self._was_dirty = now, set(dirty)
        if not by_agent and before.seen_at:
            self.dirtied_by_person |= dirty - before.unsaved
            if eventful or dirty != before.unsaved:
                self.journal.revision += 1

    def own_events(self) -> None:
        """What the editor has announced during a command is no news: a snapshot may be announced as a save."""
        if self._events:
            self.look_after_command()

    def look_after_command(self, written: Collection[str] = ()) -> None:
        """A later look would take the command's effects for the person's."""
        editor.insist(lambda: self.observe(by_agent=True, written=written))

    def _follow_events(self, now: Facts, by_agent: bool) -> None:
        while self._events:
            saved_level, position = self._events[0]
            self._follow_undo(position)
            in_levels = [package for package, tracked in self.tracked.items() if tracked.level]
            for package in filter(self._file_changed, in_levels):
                self._note_save(package, now, sure=bool(saved_level) or package in self._was_dirty)
            if saved_level is None:
                self._note_level_load(in_levels, by_agent)
                self._was_dirty.difference_update(in_levels)
            # The snapshots that commands take may be announced as saves too.
            if saved_level is None or not by_agent:
                self._level_synced_ns = time.time_ns()
            self._events.popleft()

    def _note_level_load(self, in_levels: list[str], by_agent: bool) -> None:
        self.journal.note({"t": "loaded", "packages": in_levels, "by_person": not by_agent})
        self.undo.forget()
        for package in in_levels:
            del self.tracked[package]
        for tracked in self.tracked.values():
            tracked.baseline = None

    def _follow_files(self, now: Facts, written: Collection[str]) -> bool:
        changed = list(filter(self._file_changed, self.tracked))
        position = self.undo.position()
        undid = position != self.undo.order[self.undo.applied] or bool(self.undo.moves)
        # An undo after a save leaves the package dirty, and a save after an undo leaves it clean.
        for package in changed:
            if package in now.unsaved:
                self._note_save(package, now, sure=package in written)
        self._follow_undo(position)
        for package in changed:
            if package not in now.unsaved:
                self._note_save(package, now, sure=package in written or package in self._was_dirty)
        for package in (self._was_dirty - now.unsaved).intersection(self.tracked):
            self._note_flag_cleared(package, now, undid)
        return undid or bool(changed)

    def _follow_undo(self, position: str) -> None:
        self.undo.moved_to(position)
        steps = {name: applied for name, applied in self.undo.moves.items() if name.isdigit()}
        self.undo.moves.clear()
        if steps:
            self.journal.note({"t": "undo", "steps": steps})

    def _file_changed(self, package: str) -> bool:
        tracked = self.tracked.get(package)
        return tracked is not None and packages.signature_of(tracked.file) != self.journal.files.get(package)

    def _note_save(self, package: str, now: Facts, *, sure: bool) -> None:
        """`sure` is false when the file may as well have been replaced from outside, as by source control."""
        tracked = self.tracked[package]
        # A move also rewrites the files of closed levels and unloaded actors, whose values cannot be read.
        is_closed = tracked.level and tracked.file.exists() and not packages.is_loaded(package)
        readable = sure and package not in now.unsaved and self._can_read(tracked, now) and not is_closed
        masked = self._masked(package) if readable else []
        signature = packages.signature_of(tracked.file)
        self.journal.note({"t": "saved", "package": package, "signature": signature, "sure": sure, "masked": masked})
        tracked.synced, tracked.doubted, tracked.baseline = sure, False, None
        self._was_dirty.discard(package)

    def _can_read(self, tracked: Tracked, now: Facts) -> bool:
        return tracked.level is None or (tracked.level == now.level and not now.playing)

    @parts.unchanging()
    def _masked(self, package: str) -> list[str]:
        """The live records whose effect the engine no longer shows. The newest of each slot speaks for the others."""
        holding: dict[object, bool] = {}
        masked = []
        for record in reversed(self.journal.by_package[package]):
            change = record.change
            if record.live and record.is_work:
                key = change.key if isinstance(change, SetValue) else record.id
                if key not in holding:
                    holding[key] = change.holds()
                if not holding[key]:
                    masked.append(record.id)
        return masked

    def _note_flag_cleared(self, package: str, now: Facts, undid: bool) -> None:
        """The package became clean without a save: by an undo, or because the person reloaded it."""
        tracked = self.tracked[package]
        baseline = tracked.baseline
        proven = baseline and self._can_read(tracked, now) and self._portrait(package) == baseline.portrait
        tracked.doubted = not proven and (tracked.level is not None or assets.is_in_memory(package))
        pending = [r for r in self.journal.unsaved.get(package, ()) if r.live and not r.in_file]
        if pending and not undid and tracked.level is None and not any(r.change.holds() for r in pending):
            self.journal.note({"t": "loaded", "packages": [package], "by_person": False})
            self.undo.forget()

    def _portrait(self, package: str) -> str | None:
        tracked = self.tracked[package]
        if tracked.level and assets.owner_of(package) == package:
            return portraits.of_level_package(package, MOST_ACTORS_TO_READ)
        thing = find_thing(tracked.thing)
        return _ABSENT if thing is None else portraits.of(thing)

    def track(self, package: str, change: Change) -> Tracked:
        if package not in self.tracked:
            file = packages.file_of(package)
            signature = packages.signature_of(file)
            own = package == change.package
            in_level = file.suffix == ".umap" or assets.owner_of(package) != package
            level = change.level if own else (self.facts.level if in_level else None)
            synced_ns = self._level_synced_ns if level else self._started_ns
            synced = signature is None or signature[0] <= synced_ns or not packages.is_loaded(package)
            self.tracked[package] = Tracked(file, level, change.thing if own else package, synced)
            self.journal.files[package] = signature
        return self.tracked[package]

    def before_change(self, change: Change, position: str) -> None:
        """Notes how a clean package looks, so that a rollback can prove that only the agent has changed it since."""
        # A level is tracked from its first edit, when its file and its world exist.
        for package in () if isinstance(change, AddLevel | RemoveLevel) else change.packages:
            tracked = self.track(package, change)
            needs_proof = self.journal.has_saved_work or package in self.journal.opened
            if change.undoable and needs_proof and self.is_settled(package):
                portrait = self._portrait(package)
                tracked.baseline = Baseline(position, portrait) if portrait else None

    def after_change(self, change: Change, position: str) -> None:
        """An actor in a partitioned level gets its package only when it is made."""
        if change.undoable and change.package not in self.tracked:
            self.track(change.package, change).baseline = Baseline(position, _ABSENT)

    def is_settled(self, package: str) -> bool:
        """Whether memory provably holds nothing that the file lacks."""
        return package not in self.facts.unsaved and not self.is_doubted(package)

    def matches_its_file(self, package: str) -> bool:
        """Whether it is settled, or dirty but in all that Python can read as it was when it last was."""
        if self.is_settled(package):
            return True
        baseline = self.baseline_of(package)
        readable = baseline and self._can_read(self.tracked[package], self.facts)
        return bool(baseline and readable and self._portrait(package) == baseline.portrait)

    def is_replaced(self, package: str) -> bool:
        """Whether its file may have changed from outside the editor, as in a source control sync."""
        tracked = self.tracked.get(package)
        return tracked is not None and not tracked.synced and tracked.file.exists()

    def is_as_last_saved(self, package: str) -> bool:
        """Whether its file is from the last save that was seen, in any run of the editor."""
        return packages.signature_of(packages.file_of(package)) == self.journal.last_saves.get(package)

    def is_doubted(self, package: str) -> bool:
        tracked = self.tracked.get(package)
        return tracked is not None and tracked.doubted and tracked.file.exists()

    def baseline_of(self, package: str) -> Baseline | None:
        return self.tracked[package].baseline if package in self.tracked else None

    def file_of(self, package: str) -> Path:
        return self.tracked[package].file
