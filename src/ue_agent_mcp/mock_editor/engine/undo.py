"""The transaction buffer, which the person and every script share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from .objects import Package, UObject, references_in

if TYPE_CHECKING:
    from .core import Engine


class Step:
    def __init__(self, title: str) -> None:
        self.title = title
        self.objects: dict[UObject, tuple[dict[str, Any], bool]] = {}  # values and garbage flag, on the other side
        self.packages: dict[Package, tuple[bool, int]] = {}  # dirty flag and count of saves, on the other side
        self.names: list[tuple[UObject, str]] = []  # on the other side, in the order in which they were changed

    def holds(self) -> Iterator[UObject]:
        for recorded, (values, _) in self.objects.items():
            yield recorded
            yield from references_in(tuple(values.values()))

    def is_worth_keeping(self) -> bool:
        now = (held for recorded in self.objects for held in references_in(tuple(recorded.values.values())))
        if any(held.package.playing for group in (self.holds(), now) for held in group):
            return False
        return any((recorded.values, recorded.garbage) != before for recorded, before in self.objects.items())

    def flip(self) -> None:
        """Undo or redo: trade whole objects with the record, so that edits made outside any step go along."""
        for recorded, (values, garbage) in self.objects.items():
            self.objects[recorded] = (recorded.values, recorded.garbage)
            recorded.values, recorded.garbage = values, garbage
            recorded.collected = recorded.collected and garbage
        renamed, self.names = self.names, []
        for recorded, name in reversed(renamed):
            self.names.append((recorded, recorded.name))
            recorded.rename(name)
        for package, (dirty, saves) in self.packages.items():
            self.packages[package] = (package.dirty, package.saves)
            package.dirty = (dirty or saves != package.saves) and not package.transient


class UndoBuffer:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self.barrier = 0
        self._open: Step | None = None
        self._depth = 0
        self._flipping = False

    def begin(self, title: str) -> int:
        if self._flipping:
            return -1
        if self._open is None:
            self._open = Step(title)
        self._depth += 1
        return self._depth - 1

    def end(self) -> int:
        depth, self._depth = self._depth, max(self._depth - 1, 0)
        if depth == 1 and self._open is not None:
            step, self._open = self._open, None
            if step.is_worth_keeping():
                self.done.append(step)
                self.undone.clear()
        return depth

    def cancel(self) -> None:
        """Forget the whole open nest. The objects stay as they are."""
        self._open, self._depth = None, 0

    @contextmanager
    def step(self, title: str) -> Iterator[None]:
        self.begin(title)
        try:
            yield
        finally:
            self.end()

    def reset(self) -> None:
        if self._depth:
            self._engine.log.warning("LogEditorTransaction", "Non zero active count in UTransBuffer::Reset")
        self.cancel()
        self.done, self.undone, self.barrier = [], [], 0

    def modify(self, target: UObject, mark_dirty: bool = True) -> bool:
        """Whether the object went into an open step. An actor takes its root component along."""
        package = target.package
        step = None if package.playing or package.name.startswith("/Script/") or target.transient else self._open
        if step is not None:
            if target not in step.objects:
                step.objects[target] = (dict(target.values), target.garbage)
            step.packages.setdefault(package, (package.dirty, package.saves))
        if mark_dirty and not target.transient:
            package.mark_dirty()
        if root := target.values.get("root_component"):
            self.modify(root, mark_dirty)
        return step is not None

    def rename(self, target: UObject, name: str) -> None:
        if self.modify(target) and self._open is not None:
            self._open.names.append((target, target.name))
        target.rename(name)

    def record_birth(self, actor: UObject) -> None:
        """Record a new actor as having been garbage, which is what undoing its creation makes it."""
        parts = list(actor.tree())
        for part in parts:
            part.garbage = True
        for part in parts:
            self.modify(part)
        for part in parts:
            part.garbage = False

    def undo(self, can_redo: bool = True) -> bool:
        if len(self.done) <= self.barrier or not self._flip("Undo", self.done, self.undone):
            return False
        if not can_redo:
            self.undone.clear()
        return True

    def redo(self) -> bool:
        return bool(self.undone) and self._flip("Redo", self.undone, self.done)

    def _flip(self, verb: str, source: list[Step], destination: list[Step]) -> bool:
        if self._depth or self._flipping or self._engine.packages.saving:
            return False
        step = source.pop()
        destination.append(step)
        self._engine.log.write("LogEditorTransaction", f"{verb} {step.title}")
        selected = self._engine.actors.selected()
        step.flip()
        self._flipping = True
        try:
            if self._engine.actors.selected() != selected:
                self._engine.actors.announce_selection()
        finally:
            self._flipping = False
        return True

    def held_objects(self) -> set[UObject]:
        steps = [*self.done, *self.undone, *([self._open] if self._open else [])]
        return {held for step in steps for held in step.holds()}
