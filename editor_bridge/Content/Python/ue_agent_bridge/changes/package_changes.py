"""Replacing whole packages with stored copies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from ..engine import assets, editor, levels, packages, source_control
from ..errors import Refusal, engine_error
from ..storage import durable
from ..storage.blobs import digest_of
from ..storage.checkpoints import PackageCopy
from ..storage.store import Store
from .change import Change


def is_part_of_level(package: str, copy: PackageCopy) -> bool:
    return copy["suffix"] == ".umap" or assets.owner_of(package) != package


def file_matches(package: str, copy: PackageCopy) -> bool:
    file = _file(package, copy)
    return (digest_of(file) if file.exists() else None) == copy["content"]


def _file(package: str, copy: PackageCopy) -> Path:
    return packages.file_of(package).with_suffix(copy["suffix"])


@dataclass(frozen=True, kw_only=True)
class RestorePackages(Change):
    """Drops whatever else the packages hold, and the editor's undo history.

    An asset whose copy has no content is left to a RemoveAsset. `thing` is the checkpoint that leads back.
    """

    kind = "restore_packages"
    frees_objects = True

    copies: dict[str, PackageCopy]
    reopen: str = ""
    """The level to open afterwards, if the open one must be closed."""
    previous: dict[str, PackageCopy] = field(default_factory=dict)
    previous_level: str = ""

    @property
    def writes_files(self) -> bool:
        return True

    @property
    def packages(self) -> Sequence[str]:
        return list(self.copies)

    def check(self, store: Store) -> None:
        for package, copy in self.copies.items():
            if copy["content"] and not store.blobs.is_intact(copy["content"]):
                raise Refusal(
                    "not_found", f"The stored copy of {package} is missing or damaged.", "Use another checkpoint."
                )
            if _file(package, copy).exists() != bool(copy["content"]):
                source_control.require_reachable(package)
        if self.reopen:
            levels.require_no_stray_map()

    def apply(self, store: Store) -> Self:
        # Going on is harmless, while going back would have to save the unsaved work that it brings back.
        return editor.insist(lambda: self._replace_packages(store))

    def _replace_packages(self, store: Store) -> Self:
        if self.reopen:
            # Reloading the open level in place would first save its other unsaved packages.
            levels.close_level()
        of_assets = {p: c for p, c in self.copies.items() if c["content"] and not is_part_of_level(p, c)}
        of_levels = {p: c for p, c in self.copies.items() if is_part_of_level(p, c)}
        # Assets first, so that a crash leaves no level that refers to a missing one.
        kept = {p: (_file(p, c), content) for p, c in (of_assets | of_levels).items() if (content := c["content"])}
        with source_control.writing(dict(kept.values())):
            for package, (file, content) in kept.items():
                _write(package, file, content, store)
        source_control.remove(_file(p, c) for p, c in of_levels.items() if p not in kept)
        assets.scan(*of_assets, *of_levels)
        packages.reload([package for package in of_assets if assets.is_in_memory(package)])
        if self.reopen:
            levels.open_level(self.reopen)
        if unsaved := packages.dirty_assets().intersection(of_assets):
            raise engine_error(f"The editor did not reload {', '.join(sorted(unsaved))}.")
        return self

    def holds(self) -> bool:
        return all(file_matches(package, copy) for package, copy in self.copies.items())

    def inverse(self) -> "RestorePackages":
        return replace(self, copies=self.previous, previous=self.copies, reopen=self.reopen and self.previous_level)

    def abandon(self, store: Store) -> None:
        back = self.inverse()
        if packages.is_untitled(back.reopen):
            back = replace(back, reopen=editor.open_level_path() if self.holds() else self.reopen)
        back.apply(store)
        assets.discard([p for p, copy in back.copies.items() if not copy["content"] and not is_part_of_level(p, copy)])

    def settle(self, store: Store) -> Self | None:
        for package, copy in self.copies.items():
            durable.partial_of(_file(package, copy)).unlink(missing_ok=True)
        done = {package: copy for package, copy in self.copies.items() if file_matches(package, copy)}
        return replace(self, copies=done) if done else None

    def renamed(self, new_path: Callable[[str], str]) -> Self:
        return self

    def describe(self) -> dict[str, Any]:
        return {"change": self.kind, "packages": sorted(set(map(assets.owner_of, self.copies)))}


def _write(package: str, file: Path, content: str, store: Store) -> None:
    if not source_control.differs(file, content):
        return
    try:
        store.blobs.copy_out(content, file)
    except PermissionError:
        # On Windows the editor may hold a loaded package's file open. A save lets go of it.
        packages.save([package])
        store.blobs.copy_out(content, file)
