"""A script has no plan, so what it changed is found by reading the editor before and after it."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import unreal

from ..changes import AddAsset, Change, EditPackage, RemoveActor, SetUnrecorded, SetValue, find_thing
from ..changes.change import Subject, asset_subject, subject_of
from ..engine import actors, assets, editor, identity, packages, parts, plain, portraits, slots
from ..errors import Refusal
from ..storage.checkpoints import PackageCopy
from ..storage.store import Store
from .checkpoints import copy_of
from .watcher import Watcher

# Reading every value of more would hold the editor for many seconds.
MOST_ACTORS = 1000
MOST_ASSETS = 200
_ASSET_PATH = re.compile(r"/Game(?:/[\w+\-]+)+")
_MAY_DELETE = re.compile(r"destroy|delete|remove|convert|merge|join|replace|console", re.IGNORECASE)


class Census:
    def __init__(self, watcher: Watcher, store: Store, code: str) -> None:
        self._watcher, self._store, self._code = watcher, store, code
        self._level, self._unsaved = watcher.facts.level, watcher.facts.unsaved
        self._assets = _project_assets()
        everyone = {identity.remember(actor): actor for actor in identity.all_actors()}
        self._is_thorough = len(everyone) <= MOST_ACTORS
        self._subjects: dict[str, Subject] = {name: subject_of(actor) for name, actor in everyone.items()}
        self._values = {name: self._read(actor) for name, actor in everyone.items()}
        self.named_assets = sorted(self._assets.intersection(_ASSET_PATH.findall(code)))[:MOST_ASSETS]
        used = plain.references_in(list(self._values.values()))
        likely = dict.fromkeys([*self.named_assets, *sorted(packages.dirty_assets()), *used])
        for path in [path for path in likely if path in self._assets][:MOST_ASSETS]:
            if asset := assets.load(path):
                self._subjects[path], self._values[path] = asset_subject(path), self._read(asset)
        self._portraits = {path: portraits.of(asset) for path in self.named_assets if (asset := assets.load(path))}
        self.copies_before: dict[str, PackageCopy] = {}
        """From the checkpoint. They take back a further edit of a named asset that was unsaved already."""
        self.is_beyond_repair = False
        self._copies: dict[str, RemoveActor] = {}
        self.blind_spots: list[str] = []
        """What may have changed and cannot be taken back, as sentences."""
        if not self._is_thorough:
            self.blind_spots.append(
                f"The level has over {MOST_ACTORS} actors, so only their transforms, labels, folders, tags and"
                " attachments were compared."
            )

    def _read(self, thing: unreal.Object) -> dict[str, Any]:
        if self._is_thorough or not isinstance(thing, unreal.Actor):
            return slots.describe(thing)
        placed = [slots.transform_slot(thing, p) for p in slots.TRANSFORM_PROPERTIES] if thing.root_component else []
        return {
            slot: slots.read(thing, slot) for slot in (slots.LABEL, slots.FOLDER, slots.ATTACHMENT, ":tags", *placed)
        }

    def at_stake(self) -> list[Change]:
        """A blank change for each package that is compared."""
        by_package = {subject["package"]: subject for subject in self._subjects.values()}
        return [SetValue(**subject, slot="", name="", before=None, after=None) for subject in by_package.values()]

    def copy_actors(self) -> None:
        """Inside the undo step, since copying selects. A deleted actor cannot be copied afterwards."""
        if self._is_thorough and _MAY_DELETE.search(self._code):
            with actors.selection_kept():
                self._copies = {copy.thing: copy for copy in map(_copy, identity.all_actors()) if copy}

    def changes(self) -> list[Change]:
        """Inside the undo step too. Assets come first, as in any step."""
        identity.expect_new_actors()
        same_level = editor.open_level_path() == self._level
        if not same_level:
            self.is_beyond_repair = True
            self.blind_spots.append(
                f"It left {self._level}, so no change to actors is known, and unsaved ones are lost."
            )
        compared = [name for name in self._values if same_level or name in self._assets]
        things = {name: find_thing(name) for name in compared}
        values = [change for name, thing in things.items() if thing for change in self._differences(name, thing)]
        gone = [name for name, thing in things.items() if thing is None and name not in self._assets]
        explained = {change.thing for change in values}
        removed = [change for name in gone for change in self._removal(name)]
        return [*self._asset_changes(explained), *(self._spawned() if same_level else ()), *values, *removed]

    def _differences(self, name: str, thing: unreal.Object) -> list[SetValue]:
        before, after = self._values[name], self._read(thing)
        # An absent part or override is a value. An absent property belongs to a component that has come or gone.
        comparable = [s for s in {**before, **after} if s.startswith("@") or (s in before and s in after)]
        return [
            SetValue(
                **self._subjects[name],
                slot=slot,
                name=slots.display_name(slot),
                before=before.get(slot),
                after=after.get(slot),
                holds_references=True,
            )
            for slot in comparable
            if not plain.same(before.get(slot), after.get(slot))
        ]

    def _removal(self, name: str) -> list[Change]:
        subject, parent = self._subjects[name], self._values[name][slots.ATTACHMENT]
        removal = self._copies.get(name) or RemoveActor(**subject, sublevel=self._level)
        if not removal.text:
            self.blind_spots.append(
                f"{subject['label']} was not copied, so only the editor's own undo can bring it back."
            )
        tie = SetValue(**subject, slot=slots.ATTACHMENT, name="attachment", before=parent, after=None, incidental=True)
        return [replace(tie, holds_references=True), removal] if parent else [removal]

    def _spawned(self) -> list[Change]:
        new = [actor for actor in identity.all_actors() if identity.remember(actor) not in self._subjects]
        added: list[Change] = []
        with actors.selection_kept():
            for actor in new:
                copy = _copy(actor) or RemoveActor(**subject_of(actor), sublevel=actors.sublevel_of(actor))
                added.append(replace(copy.inverse(), guid=identity.guid_of(actor), portrait=portraits.of(actor)))
        return added

    def _asset_changes(self, explained: set[str]) -> list[Change]:
        now = _project_assets()
        gone, new = sorted(self._assets - now), sorted(now - self._assets)
        if gone:
            self.is_beyond_repair = True
            self.blind_spots.append(f"It deleted or moved {', '.join(gone[:20])}, which no rollback brings back.")
        # An asset that has only moved must not be taken for the script's own, and removed.
        made = {path: asset for path in ([] if gone else new) if (asset := assets.load(path))}
        changes: list[Change] = [AddAsset(**asset_subject(path)).claiming(asset) for path, asset in made.items()]
        unwatched = self._unsaved - self._portraits.keys()
        for path in sorted((packages.dirty_assets() & self._assets) - unwatched - explained):
            portrait = portraits.of(asset) if (asset := assets.load(path)) else ""
            earlier = self._portraits.get(path, portrait)
            if portrait and (path not in self._unsaved or portrait != earlier):
                before = self.copies_before.get(path) or copy_of(path, self._watcher.journal, self._store)
                edit = EditPackage(
                    **asset_subject(path), operation="script", summary="Changed by a script", before=before
                )
                shift = portraits.shifted(portrait, -int(earlier, 16))
                changes.append(replace(edit, path_then=path, portrait=earlier, shift=shift))
        return changes


def _project_assets() -> set[str]:
    return {entry.path for entry in assets.entries_under("/Game") if entry.asset_class != assets.LEVEL_CLASS}


def _copy(actor: unreal.Actor) -> RemoveActor | None:
    with suppress(Refusal):
        return RemoveActor(**subject_of(actor)).with_copy_of(actor)
    return None


def sorted_by_undo(changes: list[Change], watcher: Watcher) -> list[Change]:
    """Finds the values that the script's undo step, which is on top, does not hold, by undoing and redoing it."""
    undo, values = watcher.undo, [change for change in changes if isinstance(change, SetValue)]
    # Undo would destroy a new asset while the editor still lists it.
    if any(isinstance(change, AddAsset) for change in changes):
        undo.forget()
    unrecorded = set(map(id, values)) if len(undo.order) == 1 else set()
    if values and not unrecorded:
        with actors.selection_kept(), undo.top_step_undone(), parts.unchanging():
            unrecorded = {id(change) for change in values if not change.is_due()}
    apart = [SetUnrecorded(**vars(change)) if id(change) in unrecorded else change for change in changes]
    return sorted(apart, key=lambda change: change.undoable)
