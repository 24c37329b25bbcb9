"""A content-addressed store for copies of package files."""

import hashlib
import os
from pathlib import Path

from ..errors import Refusal, engine_error
from . import durable


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Blobs:
    """Each file is named by its SHA-256. Its modification time is when it was last stored."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.has_grown = True
        """Since the janitor last came by."""
        folder.mkdir(parents=True, exist_ok=True)

    def path(self, digest: str) -> Path:
        return self.folder / digest

    def is_intact(self, digest: str) -> bool:
        return self.path(digest).is_file() and digest_of(self.path(digest)) == digest

    def put(self, source: Path) -> str:
        """Stores a synced and verified copy, and returns its name."""
        digest = digest_of(source)
        if self.is_intact(digest):
            os.utime(self.path(digest))
            return digest
        durable.require_room(self.folder, source.stat().st_size)
        self.has_grown = True
        durable.copy_file(source, self.path(digest))
        if not self.is_intact(digest):
            self.path(digest).unlink()
            raise engine_error(f"{source.name} changed while it was being copied.")
        return digest

    def copy_out(self, digest: str, destination: Path) -> None:
        if not self.is_intact(digest):
            raise Refusal(
                "not_found",
                f"The stored copy of {destination.name} is missing or damaged.",
                "Restore the file from source control or a backup.",
            )
        durable.copy_file(self.path(digest), destination)
