"""Checkpoints on disk: one manifest for each, naming its copies in the blob store."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypedDict

from . import durable

FORMAT = 1


class PackageCopy(TypedDict):
    content: str | None
    """None for a package that did not exist."""
    suffix: str
    unsaved: bool
    steps: list[int]
    """The first and last step whose records `holds` speaks for. It holds none of a later step."""
    holds: list[str]


@dataclass
class Checkpoint:
    id: str
    name: str
    kind: str
    """`named`, `before`, `during` or `safety`."""
    agent: str
    at: float
    last_step: int
    level: str
    packages: dict[str, PackageCopy] = field(default_factory=dict)
    values: str | None = None
    """A blob with the values of the level's actors, to show what differs."""

    @property
    def number(self) -> int:
        return int(self.id.rpartition("-")[2])

    def blobs(self) -> set[str]:
        return set(filter(None, [self.values, *(copy["content"] for copy in self.packages.values())]))


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _by_id(self) -> dict[str, Checkpoint]:
        found = {}
        for manifest in self._folder.glob("checkpoint-*.json"):
            try:
                fields = json.loads(manifest.read_bytes())
                if fields.pop("format") == FORMAT:
                    found[manifest.stem] = Checkpoint(**fields)
            except (ValueError, KeyError, TypeError):
                continue
        return found

    def all(self) -> list[Checkpoint]:
        """Newest first."""
        return sorted(self._by_id.values(), key=lambda checkpoint: -checkpoint.number)

    def put(self, checkpoint: Checkpoint) -> None:
        durable.write_json(self._folder / f"{checkpoint.id}.json", {"format": FORMAT, **asdict(checkpoint)})
        self._by_id[checkpoint.id] = checkpoint

    def remove(self, checkpoint: Checkpoint) -> None:
        (self._folder / f"{checkpoint.id}.json").unlink(missing_ok=True)
        del self._by_id[checkpoint.id]
