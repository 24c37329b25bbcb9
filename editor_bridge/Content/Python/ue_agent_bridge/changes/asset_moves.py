"""Moving an asset, which the engine does on disk and outside its undo history."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import unreal

from ..engine import assets, editor, packages, references, source_control
from ..engine.metadata import MOVED_TAG
from ..errors import Refusal, engine_error
from ..storage.blobs import digest_of
from ..storage.checkpoints import PackageCopy
from ..storage.store import Store
from .change import Change, asset_subject, require_thing
from .file_changes import back_up
from .package_changes import RestorePackages, file_matches, is_part_of_level

# Files that changed later than this after the moved one were changed by someone else.
_LONGEST_MOVE_SECONDS = 600


@dataclass(frozen=True, kw_only=True)
class MoveAsset(Change):
    """The engine saves the asset and each package that refers to it, whatever else is unsaved in them."""

    kind = "move_asset"
    frees_objects = True

    destination: str
    referencers: Sequence[str] = ()
    backups: dict[str, str] = field(default_factory=dict)
    mark: str = ""
    earlier_mark: str = ""

    @classmethod
    def planned(cls, source: str, destination: str) -> Self:
        return cls(
            **asset_subject(source), destination=destination, referencers=_users(source, destination), mark=source
        )

    @property
    def writes_files(self) -> bool:
        return True

    @property
    def packages(self) -> Sequence[str]:
        return [self.thing, self.destination, *self.referencers]

    def check(self, store: Store) -> None:
        require_thing(self)
        if not assets.redirects(self.destination, self.thing):
            assets.require_free(self.destination)
        source_control.require_reachable(self.thing)
        packages.require_writable(*self.packages)
        dirty = packages.dirty()
        unsaved = dirty.intersection(assets.saved_referencers(self.thing))
        unsaved.update(references.unsaved_packages_naming([self.thing], store, skip=unsaved)[self.thing])
        if self.thing in dirty and packages.file_of(self.thing).exists():
            unsaved.add(self.thing)
        if unsaved:
            named = sorted(set(map(assets.owner_of, unsaved)))
            raise Refusal(
                "unsaved_changes",
                f"Moving {self.thing} would also save the unsaved changes in {', '.join(named)}.",
                "Save those first, with save_assets or save_level, or ask the person to save or discard them.",
                packages=named,
            )

    def prepare(self, store: Store) -> Self:
        current = replace(self, referencers=_users(self.thing, self.destination), earlier_mark=_mark_on(self.thing))
        return replace(current, backups=back_up(current.packages, store))

    def apply(self, store: Store) -> Self:
        # The engine will not move an asset back onto the redirector that its earlier move left.
        if assets.redirects(self.destination, self.thing):
            packages.remove_file(self.destination)
            assets.scan(self.destination)
        _set_mark(self.thing, self.mark)
        editor.subsystem(unreal.EditorAssetSubsystem).rename_asset(self.thing, self.destination)
        if not self.holds():
            raise engine_error(f"The editor did not move {self.thing}. A class default or setting may refer to it.")
        return self

    def holds(self) -> bool:
        return assets.entry_at(self.destination) is not None

    def inverse(self) -> "MoveAsset":
        return replace(self.planned(self.destination, self.thing), mark=self.earlier_mark)

    def is_replaced(self) -> bool:
        """Whether another asset stands where this put one."""
        return self.holds() and _mark_on(self.destination) != self.mark

    def abandon(self, store: Store) -> None:
        super().abandon(store)
        if _mark_on(self.thing) != self.earlier_mark:
            _set_mark(self.thing, self.earlier_mark)
            # It had no other unsaved change, and must not look as if it had.
            if packages.file_of(self.thing).exists():
                packages.save([self.thing])
        if self.destination in self.backups and not packages.file_of(self.destination).exists():
            packages.put_file(self.destination, store.blobs, self.backups[self.destination])
            assets.scan(self.destination)

    def settle(self, store: Store) -> Self | None:
        source, destination = packages.file_of(self.thing), packages.file_of(self.destination)
        if not destination.exists() or digest_of(destination) == self.backups.get(self.destination):
            return None
        half_done = source.exists() and digest_of(source) == self.backups.get(self.thing)
        return None if half_done and self._put_files_back(store) else self

    def _put_files_back(self, store: Store) -> bool:
        """A move that was cut short leaves the asset at both paths, and its users divided between them."""
        copies = {
            package: PackageCopy(
                content=blob, suffix=packages.file_of(package).suffix, unsaved=False, steps=[], holds=[]
            )
            for package, blob in self.backups.items()
            if package != self.destination
        }
        rewritten = {package: copy for package, copy in copies.items() if not file_matches(package, copy)}
        latest = packages.file_of(self.destination).stat().st_mtime + _LONGEST_MOVE_SECONDS
        if any(not file.exists() or file.stat().st_mtime > latest for file in map(packages.file_of, rewritten)):
            return False
        back_up([self.destination, *rewritten], store)
        reopen = editor.open_level_path() if any(is_part_of_level(*item) for item in rewritten.items()) else ""
        RestorePackages(**asset_subject(""), copies=rewritten, reopen=reopen).apply(store)
        assets.discard([self.destination])
        return True

    def renamed(self, new_path: Callable[[str], str]) -> Self:
        return self

    def describe(self) -> dict[str, Any]:
        return {**super().describe(), "destination": self.destination, "saves": [self.destination, *self.referencers]}


def _mark_on(path: str) -> str:
    asset = assets.load(path)
    return (
        editor.subsystem(unreal.EditorAssetSubsystem).get_metadata_tag(asset, unreal.Name(MOVED_TAG)) if asset else ""
    )


def _set_mark(path: str, mark: str) -> None:
    library, asset = editor.subsystem(unreal.EditorAssetSubsystem), assets.resolve(path, unreal.Object)
    if mark:
        library.set_metadata_tag(asset, unreal.Name(MOVED_TAG), mark)
    else:
        library.remove_metadata_tag(asset, unreal.Name(MOVED_TAG))


def _users(source: str, destination: str) -> list[str]:
    """Those that the engine rewrites. A redirector at the destination refers to the asset too."""
    # Others may have references to a submitted asset, so the engine leaves a redirector and rewrites nothing.
    if source_control.state_of(packages.file_of(source)).submitted:
        return []
    return [package for package in assets.saved_referencers(source) if package != destination]
