"""Parts: named values of an actor or asset that are no properties, such as a table's rows or a mesh's sockets.

Each is the slot `@<kind>:<key>`, so it gets all that a property gets: previews, conflicts and a selective rollback.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import unreal


@dataclass(frozen=True)
class PartKind:
    name: str
    applies_to: Callable[[unreal.Object], bool]
    read: Callable[[Any], dict[str, Any]]
    """All of a thing's parts of this kind, as plain values."""
    write: Callable[[Any, Mapping[str, Any]], None]
    """Sets the given parts, removes those given as None, and leaves the others. It takes whatever `read` gave."""
    undoable: bool
    """True only if the engine's source shows that an undo step records all that `write` does."""
    refers: bool = False
    """Whether a value may hold an asset's path or an actor's id."""
    returning: Callable[[Any], Any] = lambda value: value
    """Marks an earlier value for `write`, when the part has been removed since, and perhaps made again."""

    def slot(self, key: str) -> str:
        return f"@{self.name}:{key}"


KINDS: dict[str, PartKind] = {}
_remembered: dict[tuple[str, str], dict[str, Any]] | None = None


def declare(kind: PartKind) -> PartKind:
    assert kind.name not in KINDS
    KINDS[kind.name] = kind
    return kind


def kind_of(slot: str) -> PartKind | None:
    return KINDS.get(slot[1:].partition(":")[0]) if slot.startswith("@") else None


def read(thing: unreal.Object, kind: PartKind) -> dict[str, Any]:
    if _remembered is None:
        return kind.read(thing)
    key = (thing.get_path_name(), kind.name)
    if key not in _remembered:
        _remembered[key] = kind.read(thing)
    return _remembered[key]


def describe(thing: unreal.Object, *, only_references: bool) -> dict[str, Any]:
    kinds = (kind for kind in KINDS.values() if (kind.refers or not only_references) and kind.applies_to(thing))
    return {kind.slot(key): value for kind in kinds for key, value in read(thing, kind).items()}


@contextmanager
def unchanging() -> Iterator[None]:
    """While nothing is written, a table of a thousand rows need not be read once for each."""
    global _remembered
    outer, _remembered = _remembered, {} if _remembered is None else _remembered
    try:
        yield
    finally:
        _remembered = outer
