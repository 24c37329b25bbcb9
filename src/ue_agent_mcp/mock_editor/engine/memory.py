"""What is in memory, what keeps it there, and garbage collection."""

from __future__ import annotations

import gc
import itertools
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from . import generated
from .objects import SCRIPT_PACKAGES, TYPES, Package, UObject, UType, construct, references_in, replace_references

if TYPE_CHECKING:
    from .core import Engine


class Memory:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.packages: dict[str, Package] = {}  # by lower-case name
        self.wrappers: WeakValueDictionary[UObject, Any] = WeakValueDictionary()  # each one is a root
        self.bindings: dict[tuple[UObject, str], list[tuple[object, Callable[..., object]]]] = {}
        self.collection_requested = False
        self._defaults: dict[UType, UObject] = {}
        self._singletons: dict[str, UObject] = {}
        self._numbers: dict[str, Iterator[int]] = {}
        self.transient = self.package("/Engine/Transient")
        self.transient.transient = True

    def package(self, name: str) -> Package:
        """Find or create."""
        if name.lower() not in self.packages:
            self.packages[name.lower()] = Package(name)
        return self.packages[name.lower()]

    def find_package(self, name: str) -> Package | None:
        return self.packages.get(name.lower()) or SCRIPT_PACKAGES.get(name.lower())

    def find(self, path: str, outer: UObject | None = None) -> UObject | None:
        names = re.split("[.:]", path.lower())
        found = outer or self.find_package(names.pop(0))
        for name in names:
            if found is None:
                break
            if name.startswith("default__") and isinstance(utype := found.inners.get(name[9:]), UType):
                found = self.default_object(utype)
            elif name.endswith("_c") and name not in found.inners:
                found = generated.find(found, name)
            else:
                found = found.inners.get(name)
        return found

    def free_name(self, base: str, outer: UObject) -> str:
        names = (f"{base}_{number}" for number in self._numbers.setdefault(base, itertools.count()))
        return next(name for name in names if name.lower() not in outer.inners)

    def default_object(self, utype: UType) -> UObject:
        if isinstance(utype, generated.GeneratedClass):
            return utype.defaults
        if utype not in self._defaults:
            # Script packages outlive this editor, so they must not list its objects.
            self._defaults[utype] = construct(utype, f"Default__{utype.name}", None)
            self._defaults[utype].outer = utype.outer
        return self._defaults[utype]

    def singleton(self, type_name: str) -> UObject:
        if type_name not in self._singletons:
            name = self.free_name(type_name, self.transient)
            self._singletons[type_name] = construct(TYPES[type_name], name, self.transient)
        return self._singletons[type_name]

    def objects(self) -> Iterator[UObject]:
        for package in list(self.packages.values()):
            yield from package.tree()

    def replace_references(self, replace: Callable[[UObject], UObject | None]) -> list[UObject]:
        """Returns the objects that changed."""
        changed = []
        for holder in self.objects():
            for name, value in list(holder.values.items()):
                if holder.type.fields[name].saved and any(replace(held) is not held for held in references_in(value)):
                    holder[name] = replace_references(value, replace)
                    changed.append(holder)
        return changed

    def is_referenced(self, target: UObject) -> bool:
        return any(
            held.within(target) and not holder.within(target)
            for holder in self.objects()
            if not holder.garbage
            for held in references_in((holder.type, *holder.values.values()))
        )

    def is_held_by_python(self, target: UObject) -> bool:
        def held() -> bool:
            return any(wrapped.within(target) for wrapped in list(self.wrappers))

        if not held():
            return False
        gc.collect()  # the plugin collects Python's cycles before the engine looks
        return held()

    def purge_wrappers(self, target: UObject, include_inners: bool = True) -> None:
        for wrapped, wrapper in list(self.wrappers.items()):
            if wrapped is target or (include_inners and wrapped.within(target)):
                wrapper._target = None
                del self.wrappers[wrapped]

    def discard(self, content: UObject) -> None:
        """Take an asset or an external actor out of memory. Its empty package stays until it is collected."""
        self.purge_wrappers(content)
        content.leave_outer()
        for part in content.tree():
            part.garbage = part.collected = True
            if part.package.content is part:
                part.package.content, part.package.dirty = None, False

    def hide_garbage(self) -> list[UObject]:
        garbage = [candidate for candidate in self.objects() if candidate.garbage]
        for dead in garbage:
            dead.collected = True
        return garbage

    def collect_if_requested(self) -> None:
        if self.collection_requested:
            self.collect()

    def collect(self) -> None:
        self.collection_requested = False
        garbage = self.hide_garbage()
        if garbage and not self._engine.switches.undo_restores_collected_references:
            self.replace_references(lambda held: None if held.garbage else held)
        roots = {*self.wrappers, *self._engine.undo.held_objects()}
        if self._engine.switches.gc_drops_unheld_bindings:
            self.bindings = {key: bound for key, bound in self.bindings.items() if key[0] in self.wrappers}
        kept = roots | {outer for root in roots for outer in root.outers()} | set(self._singletons.values())
        for unused in (*garbage, *self.transient.inners.values()):
            if unused not in kept and not unused.is_a("ActorComponent"):
                unused.leave_outer()
        for key, package in list(self.packages.items()):
            if package.content is None and package not in kept and package is not self.transient:
                del self.packages[key]

    def broadcast(self, owner: UObject, delegate: str, *arguments: Any) -> None:
        for _, deliver in list(self.bindings.get((owner, delegate), ())):
            self._engine.loop.call(deliver, *arguments)
