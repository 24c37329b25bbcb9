"""Adding an actor to the open level, and removing one."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import unreal

from ..engine import actors, clipboard, editor, identity, partition, plain, portraits, slots, spawning
from ..errors import Refusal, engine_error
from ..storage.store import Store
from .change import Change, require_thing, subject_of


@dataclass(frozen=True, kw_only=True)
class AddActor(Change):
    """Spawns from `source`, copies `original`, or pastes `text`. The new actor takes over any id in `thing`."""

    kind = "add_actor"
    undoable = True
    disturbs_selection = True

    source: str = ""
    """A class path, or the path of an asset to place."""
    original: str = ""
    """The id of an actor to duplicate."""
    text: str = ""
    sublevel: str
    placement: dict[str, Any] = field(default_factory=dict)
    """`label`, `folder`, `location`, `rotation` and `scale`, where they are to be set."""
    values: dict[str, Any] = field(default_factory=dict)
    """What other slots are to hold from the start."""
    guid: str = ""
    portrait: str = ""

    @classmethod
    def planned(cls, label: str, **fields: Any) -> Self:
        """In a partitioned level it has no package until it is made."""
        sublevel = clipboard.receiving_level()
        package = "" if partition.is_enabled() else sublevel
        return cls(thing="", label=label, package=package, level=editor.open_level_path(), sublevel=sublevel, **fields)

    @property
    def needs(self) -> set[str]:
        return set(plain.references_in([self.source, self.original, self.values]))

    def check(self, store: Store) -> None:
        if clipboard.receiving_level() != self.sublevel:
            raise Refusal(
                "validation",
                f"{self.label} belongs in {self.sublevel}, which is not the current sublevel.",
                "Ask the person to make it current in the Levels window, then try again.",
            )
        if not (self.text or self.source or self.original):
            raise Refusal("not_found", f"No copy of {self.label} was kept.", "A checkpoint may hold it.")
        if self.source:
            spawning.check(self.source)

    def apply(self, store: Store) -> Self:
        actor = self._make()
        guid = identity.guid_of(actor)
        if self.thing and guid != self.thing:
            identity.first_ids[guid] = self.thing
        identity.remember(actor)
        for slot, value in (self.values | _placement_slots(actor, self.placement)).items():
            if slots.read(actor, slot) != value:
                slots.write(actor, slot, value)
            if not plain.same(slots.read(actor, slot), value):
                raise engine_error(f"The editor did not give the new actor {slot.partition(':')[2]} {value}.")
        # The text is in the record that this reverts.
        return replace(self, **subject_of(actor), guid=guid, portrait=portraits.of(actor), text="")

    def _make(self) -> unreal.Actor:
        if self.original:
            return spawning.duplicate(actors.resolve(self.original))
        return clipboard.paste(self.text) if self.text else spawning.spawn(self.source, self.placement.get("label"))

    def holds(self) -> bool:
        return identity.find(self.thing) is not None

    def inverse(self) -> "RemoveActor":
        return RemoveActor(**self.subject, keeps_copy=False)

    def renamed(self, new_path: Callable[[str], str]) -> Self:
        source, values = plain.with_references([self.source, self.values], new_path)
        return replace(super().renamed(new_path), source=source, values=values)

    def describe(self) -> dict[str, Any]:
        placement = {name: value for name, value in self.placement.items() if name != "label"}
        origin = {name: value for name, value in (("source", self.source), ("copy_of", self.original)) if value}
        return {**super().describe(), **origin, **placement}


def _placement_slots(actor: unreal.Actor, placement: dict[str, Any]) -> dict[str, Any]:
    named = {"label": slots.LABEL, "folder": slots.FOLDER}
    return {named.get(part) or slots.transform_slot(actor, part): value for part, value in placement.items()}


@dataclass(frozen=True, kw_only=True)
class RemoveActor(Change):
    """Expects an actor that nothing is attached to or refers to: the plan undoes those ties as changes of their own."""

    kind = "remove_actor"
    undoable = True
    disturbs_selection = True

    keeps_copy: bool = True
    text: str = ""
    sublevel: str = ""
    placement: dict[str, Any] = field(default_factory=dict)
    portrait: str = ""

    def with_copy_of(self, actor: unreal.Actor) -> Self:
        # Text rounds numbers, and pasting may alter the label.
        placement = {"label": actor.get_actor_label(), "folder": actors.folder_of(actor)}
        if actor.root_component is not None:
            placement |= {p: slots.read(actor, slots.transform_slot(actor, p)) for p in slots.TRANSFORM_PROPERTIES}
        return replace(
            self,
            **subject_of(actor),
            text=clipboard.copy(actor),
            sublevel=actors.sublevel_of(actor),
            placement=placement,
            portrait=portraits.of(actor),
        )

    def apply(self, store: Store) -> Self:
        actor = require_thing(self)
        assert isinstance(actor, unreal.Actor)
        recorded = self.with_copy_of(actor) if self.keeps_copy else replace(self, **subject_of(actor))
        editor.subsystem(unreal.EditorActorSubsystem).destroy_actor(actor)
        if unreal.SystemLibrary.is_valid(actor):
            raise engine_error(f"The editor did not delete {self.label}.")
        return recorded

    def holds(self) -> bool:
        return identity.find(self.thing) is None

    def inverse(self) -> AddActor:
        return AddActor(**self.subject, text=self.text, sublevel=self.sublevel, placement=self.placement)

    def renamed(self, new_path: Callable[[str], str]) -> Self:
        return replace(super().renamed(new_path), text=clipboard.with_asset_paths(self.text, new_path))
