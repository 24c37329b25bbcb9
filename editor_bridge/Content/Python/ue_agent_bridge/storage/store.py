"""The project's Saved/UEAgent folder."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .blobs import Blobs
from .checkpoints import Checkpoints
from .trash import Trash


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.blobs = Blobs(folder / "blobs")
        self.trash = Trash(folder / "trash")
        self.checkpoints = Checkpoints(folder / "checkpoints")
        self._scratch = folder / "scratch"
        self._scratch.mkdir(exist_ok=True)
        for left_by_a_crash in self._scratch.iterdir():
            left_by_a_crash.unlink()

    @contextmanager
    def scratch_file(self, suffix: str) -> Iterator[Path]:
        """A path where no file exists, and none is left."""
        path = self._scratch / f"{uuid.uuid4().hex}{suffix}"
        try:
            yield path
        finally:
            path.unlink(missing_ok=True)
