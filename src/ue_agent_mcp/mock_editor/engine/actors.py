"""Making, destroying, labelling and selecting the actors of the open level."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import generated, maths, scene
from .files import external_package
from .maths import Triple
from .objects import TYPES, UObject, UType, construct
from .records import parse_guid

if TYPE_CHECKING:
    from .core import Engine

# For each class of asset: its actor, and the root component's property for it.
_PLACED_AS = {"StaticMesh": ("StaticMeshActor", "static_mesh"), "NiagaraSystem": ("NiagaraActor", "asset")}


class Actors:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.selection = engine.memory.singleton("TypedElementSelectionSet")
        self._ever_labelled: dict[str, list[UObject]] | None = None  # keeps a free label quick to find in a big level

    def all(self) -> list[UObject]:
        actors = (actor for level in self._engine.levels.all for actor in level.inners.values())
        return [a for a in actors if not (a.garbage or a.transient) and a.is_a("Actor") and not a.is_a("WorldSettings")]

    def create(self, utype: UType, name: str = "", transient: bool = False) -> UObject:
        """An actor with a new GUID, and with `name` if that is free."""
        engine = self._engine
        level, guid = engine.levels.level, os.urandom(16).hex().upper()
        partitioned = engine.levels.is_partitioned
        unloaded = engine.levels.external_headers(level.package.name) if name and partitioned else []
        if not name or name.lower() in level.inners or any(header["name"] == name for header in unloaded):
            name = f"{utype.name}_UAID_{guid[:18]}" if partitioned else engine.memory.free_name(utype.name, level)
        actor = construct(utype, name, level)
        actor["actor_guid"] = parse_guid(guid)
        for part in actor.tree():
            part.transient = transient
        if partitioned and not transient:
            actor.external = engine.memory.package(external_package(level.package.name, guid))
            actor.external.content = actor
        engine.undo.record_birth(actor)
        return actor

    def show_icon(self, actor: UObject) -> None:
        """A light's icon is a component that is never saved or copied, so each load and paste names it afresh."""
        has_icon = any(
            part.is_a("BillboardComponent") and not (part.garbage or part.collected) for part in actor.inners.values()
        )
        if actor.is_a("Light") and not has_icon:
            icon = construct(
                TYPES["BillboardComponent"], self._engine.memory.free_name("BillboardComponent", actor), actor
            )
            icon.transient = icon["is_editor_only"] = True

    def spawn(self, source: UObject, location: Triple, rotation: Triple, transient: bool) -> UObject | None:
        """Place a class or an asset, as dropping it into the viewport does."""
        source = generated.class_of(source) if source.is_a("Blueprint") else source
        placed = _PLACED_AS.get(source.type.name)
        utype = TYPES[placed[0]] if placed else source
        if not isinstance(utype, UType) or "Actor" not in utype.lineage or utype.abstract or not utype.placeable:
            self._engine.log.error("LogUtils", f"SpawnActorFromObject. No actor was spawned from {source.path}.")
            return None
        if "-nullrhi" in self._engine.command_line.lower().split():
            self._engine.loop.crash("EXCEPTION_INT_DIVIDE_BY_ZERO in FSceneViewport::EnqueueBeginRenderFrame")
        with self._engine.undo.step("Create Actor"):
            actor = self.create(utype, transient=transient)
            self.set_label(actor, self.free_label(source.name.removesuffix("_C")))
            if placed:
                actor["root_component"][placed[1]] = source
        if root := actor["root_component"]:
            scene.place(root, location, maths.quaternion(rotation))
        return actor

    def destroy(self, actors: list[UObject]) -> None:
        undo, doomed = self._engine.undo, set(actors)
        self.select(actor for actor in self.selected() if actor not in doomed)
        for actor in actors:
            for part in actor.tree():
                undo.modify(part)
                for child in (child for child in scene.children_of(part) if child.outer is not actor):
                    undo.modify(child)
                    scene.reparent(child, None, "None", scene.KEEP_WORLD)
            for part in actor.tree():
                part.garbage = True

    def set_label(self, actor: UObject, label: str) -> None:
        actor["label"] = label
        if self._ever_labelled is not None:
            self._ever_labelled.setdefault(label, []).append(actor)

    def forget_labels(self) -> None:
        self._ever_labelled = None

    def free_label(self, wanted: str, force_number: bool = False) -> str:
        if self._ever_labelled is None:
            self._ever_labelled = {}
            for actor in self.all():
                self.set_label(actor, actor["label"])
        stem = wanted.rstrip("0123456789")
        numbered = (f"{stem}{number}" for number in itertools.count(int(wanted[len(stem) :] or 1) + 1))
        return next(
            label
            for label in itertools.chain([] if force_number else [wanted], numbered)
            if not any(a["label"] == label and not a.garbage for a in self._ever_labelled.get(label, ()))
        )

    def selected(self) -> tuple[UObject, ...]:
        return tuple(actor for actor in self.selection["selected"] if not actor.garbage)

    def select(self, actors: Iterable[UObject]) -> None:
        chosen = tuple(dict.fromkeys(actors))
        if chosen != self.selection["selected"]:
            self._engine.undo.modify(self.selection)
            self.selection["selected"] = chosen
            self.announce_selection()

    def announce_selection(self) -> None:
        self._engine.memory.broadcast(self.selection, "on_selection_change", self.selection)
