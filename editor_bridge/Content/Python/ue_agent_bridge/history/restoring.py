"""Putting packages back to stored copies: for a checkpoint, and for discarding unsaved edits."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..changes import Change, RemoveAsset, RestorePackages, SetValue
from ..changes.change import asset_subject
from ..changes.package_changes import file_matches, is_part_of_level
from ..engine import assets, levels, packages, plain, references, slots
from ..errors import Refusal
from ..storage.checkpoints import Checkpoint, PackageCopy
from ..storage.store import Store
from . import checkpoints
from .records import NOTHING
from .watcher import Watcher


def differences(watcher: Watcher, copies: Mapping[str, PackageCopy]) -> dict[str, str]:
    """How each package stands now against its copy: `created`, `deleted`, `changed`, or `unsaved`, which may differ."""
    found = {}
    for package, copy in copies.items():
        exists = packages.file_of(package).exists() or package in watcher.facts.unsaved
        if exists != bool(copy["content"]):
            found[package] = "created" if exists else "deleted"
        elif not watcher.is_settled(package):
            found[package] = "unsaved"
        elif not file_matches(package, copy):
            found[package] = "changed"
    return found


def _as_file_is(package: str, copy: PackageCopy) -> PackageCopy:
    """Before a level is made, nothing shows that its path will be a map's."""
    return copy if copy["content"] or packages.file_of(package).suffix != ".umap" else {**copy, "suffix": ".umap"}


def plan_restore(watcher: Watcher, store: Store, copies: Mapping[str, PackageCopy], level: str) -> list[Change]:
    """The changes that put each package back to its copy, and leave `level` open."""
    facts = watcher.facts
    differing = {package: _as_file_is(package, copies[package]) for package in differences(watcher, copies)}
    if facts.level in copies:
        # An unsaved actor of a partitioned level that has no copy was clean then: closing the level drops its edits.
        dropped = packages.dirty_levels() - copies.keys()
        differing |= {package: checkpoints.copy_of(package, watcher.journal, store) for package in dropped}
    if packages.is_untitled(level):
        level = facts.level
    must_close = level != facts.level or any(is_part_of_level(p, copy) for p, copy in differing.items())
    if must_close and facts.level not in copies:
        levels.require_saved()
    if must_close and packages.is_untitled(level):
        raise Refusal("validation", "The open level is untitled, and would be lost.", "Open a saved level first.")
    if not differing and not must_close:
        return []
    restore = RestorePackages(**asset_subject(""), copies=differing, reopen=level if must_close else "")
    made_since = [p for p, copy in differing.items() if not copy["content"] and not is_part_of_level(p, copy)]
    using = references.referencers(made_since, store) if made_since else {}
    for path in made_since:
        if outside := sorted(set(map(assets.owner_of, using[path] - differing.keys()))):
            raise Refusal(
                "referenced",
                f"{path} would be removed, but {', '.join(outside)} uses it and would stay.",
                "Point that at another asset first, or include it.",
                referencers=outside,
            )
    order = [path for path in references.users_first(using) if assets.entry_at(path)]
    return [restore, *(RemoveAsset(**asset_subject(path), reverts=[NOTHING]) for path in order)]


def with_way_back(changes: list[Change], safety: Checkpoint) -> list[Change]:
    restore, *removals = changes
    assert isinstance(restore, RestorePackages)
    previous = {package: safety.packages[package] for package in restore.copies if package in safety.packages}
    return [replace(restore, thing=safety.id, previous=previous, previous_level=safety.level), *removals]


def value_differences(watcher: Watcher, store: Store, checkpoint: Checkpoint) -> list[dict[str, Any]] | None:
    """What anyone has changed among the level's actors. None if the checkpoint or the editor cannot tell."""
    if not checkpoint.values or checkpoint.level != watcher.facts.level or not store.blobs.is_intact(checkpoint.values):
        return None
    then, now = json.loads(store.blobs.path(checkpoint.values).read_bytes()), checkpoints.level_values()
    if now is None:
        return None
    found: list[dict[str, Any]] = []
    for actor in {**then, **now}:
        about = {"id": actor, "target": (now.get(actor) or then[actor])[slots.LABEL]}
        if actor not in then or actor not in now:
            found.append({**about, "change": "added" if actor in now else "deleted or unloaded"})
            continue
        for slot in {**then[actor], **now[actor]}:
            before, after = (plain.for_display(values[actor].get(slot)) for values in (then, now))
            if not plain.same(before, after):
                change = {"change": SetValue.kind, "property": slots.display_name(slot)}
                found.append({**about, **change, "before": before, "after": after})
    return found
