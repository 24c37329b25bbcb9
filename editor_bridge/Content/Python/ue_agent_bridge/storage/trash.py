"""Deleted assets: one small manifest for each, naming its copies in the blob store."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from . import durable

FORMAT = 1


@dataclass(frozen=True)
class TrashItem:
    item: str
    name: str
    asset_class: str
    deleted_at: float
    content: str
    """The asset as it was in memory, unsaved edits included."""
    last_saved: str | None
    """Its file, if it had one."""
    refers_to: list[str]

    def blobs(self) -> set[str]:
        return set(filter(None, [self.content, self.last_saved]))


class Trash:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def add(self, item: TrashItem) -> None:
        durable.write_json(self._manifest(item.item), {"format": FORMAT, **asdict(item)})

    def find(self, item: str) -> TrashItem | None:
        if not re.fullmatch(r"[0-9a-f]{1,32}", item):
            return None
        try:
            fields = json.loads(self._manifest(item).read_bytes())
            return TrashItem(**fields) if fields.pop("format") == FORMAT else None
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None

    def items(self) -> list[TrashItem]:
        """Newest first."""
        found = (self.find(manifest.stem) for manifest in self.folder.glob("*.json"))
        return sorted((item for item in found if item), key=lambda item: -item.deleted_at)

    def ids(self) -> set[str]:
        return {manifest.stem for manifest in self.folder.glob("*.json")}

    def remove(self, item: str) -> None:
        self._manifest(item).unlink(missing_ok=True)

    def _manifest(self, item: str) -> Path:
        return self.folder / f"{item}.json"
