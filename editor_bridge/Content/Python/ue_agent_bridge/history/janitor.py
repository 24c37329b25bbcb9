"""Keeps Saved/UEAgent within its age limits and its size cap. It never removes what the open session needs."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..guards.limits import past_limit
from ..storage.checkpoints import Checkpoint
from ..storage.store import Store
from .journal import Journal

KEEP_SECONDS = 30 * 24 * 3600
KEEP_NEWEST = {"before": 5, "during": 3, "safety": 5, "script": 5}


class Janitor:
    def __init__(self, journal: Journal, store: Store) -> None:
        self._journal = journal
        self._store = store

    @property
    def _protected_since(self) -> float:
        return self._journal.session.began_at if self._journal.session else time.time()

    def sweep(self, limit_mb: float) -> bool:
        """Returns whether the store is within its cap."""
        self._expire()
        removals = self._expendable()
        while (excess := self.size() - limit_mb * 2**20) > 0:
            freed = 0
            for size, remove in removals:
                remove()
                freed += size
                # A checkpoint's size is unknown, since its copies may be shared.
                if freed >= excess or not size:
                    break
            else:
                return self.size() <= limit_mb * 2**20
        return True

    def require_room(self, limit_mb: float) -> None:
        """For what adds to the trash or the named checkpoints, which the cap never removes."""
        if not self.sweep(limit_mb):
            raise past_limit(
                "store_limit_mb",
                f"The trash, the checkpoints and the journal take {self.size() / 2**20:.1f} MB, and the project allows"
                f" {limit_mb:g}.",
                "Make room with empty_trash or delete_checkpoint.",
                fits=0,
            )

    def _expire(self) -> None:
        oldest = min(time.time() - KEEP_SECONDS, self._protected_since)
        for item in self._store.trash.items():
            if item.deleted_at < oldest:
                self._store.trash.remove(item.item)
        for kind, count in KEEP_NEWEST.items():
            of_kind = [checkpoint for checkpoint in self._store.checkpoints.all() if checkpoint.kind == kind]
            for index, checkpoint in enumerate(of_kind):
                if index >= count or checkpoint.at < oldest:
                    self._store.checkpoints.remove(checkpoint)
        for file in [*self._loose_blobs(), *self._closed_segments()]:
            if file.stat().st_mtime < oldest:
                file.unlink()

    def _expendable(self) -> Iterator[tuple[int, Callable[[], None]]]:
        """What may go to meet the cap, least valuable first, each with the bytes that it frees."""
        yield from self._older_files(self._loose_blobs())
        for checkpoint in reversed(self._store.checkpoints.all()):
            if checkpoint.kind != "named" and checkpoint.at < self._protected_since and not self._is_newest(checkpoint):
                yield 0, partial(self.remove_checkpoint, checkpoint)
        yield from self._older_files(self._closed_segments())

    def _is_newest(self, checkpoint: Checkpoint) -> bool:
        return checkpoint is self._store.checkpoints.all()[0]

    def _older_files(self, files: Iterable[Path]) -> Iterator[tuple[int, Callable[[], None]]]:
        for status, file in sorted(((file.stat(), file) for file in files), key=lambda pair: pair[0].st_mtime):
            if status.st_mtime < self._protected_since:
                yield max(status.st_size, 1), file.unlink

    def _closed_segments(self) -> list[Path]:
        return self._journal.logbook.segments()[:-1]

    def _loose_blobs(self) -> list[Path]:
        """Those that no trash item or checkpoint names: mostly the files that saves have overwritten."""
        named = self._named_blobs()
        return [file for file in self._store.blobs.folder.iterdir() if file.name not in named]

    def _named_blobs(self) -> set[str]:
        in_trash = {blob for item in self._store.trash.items() for blob in item.blobs()}
        return in_trash.union(*(checkpoint.blobs() for checkpoint in self._store.checkpoints.all()))

    def size(self) -> int:
        """In bytes. Any thread may ask, so a file may go meanwhile."""
        total = 0
        for file in [*self._store.blobs.folder.iterdir(), *self._journal.logbook.segments()]:
            with suppress(FileNotFoundError):
                total += file.stat().st_size
        return total

    def remove_checkpoint(self, checkpoint: Checkpoint) -> None:
        self._store.checkpoints.remove(checkpoint)
        self._remove_unless_named(checkpoint.blobs())

    def purge_from_trash(self, item_ids: Iterable[str]) -> None:
        items = list(filter(None, map(self._store.trash.find, item_ids)))
        for item in items:
            self._store.trash.remove(item.item)
        self._remove_unless_named({blob for item in items for blob in item.blobs()})

    def _remove_unless_named(self, blobs: set[str]) -> None:
        for blob in blobs - self._named_blobs():
            self._store.blobs.path(blob).unlink(missing_ok=True)
