"""What every kind of change can do. A change is plain data, so the journal can store it and apply it again."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self, TypedDict

import unreal

from ..engine import assets, editor, identity
from ..errors import Refusal
from ..storage.store import Store

_KINDS: dict[str, type["Change"]] = {}


class Subject(TypedDict):
    thing: str
    label: str
    package: str
    level: str | None


@dataclass(frozen=True, kw_only=True)
class Change(ABC):
    kind: ClassVar[str]
    """Its name in the journal and in replies."""
    undoable: ClassVar[bool] = False
    """Whether it runs inside an editor undo step, so that Ctrl+Z takes it back."""
    disturbs_selection: ClassVar[bool] = False
    frees_objects: ClassVar[bool] = False

    thing: str
    """An actor's id or an asset's path."""
    label: str
    package: str
    """The package whose file holds the change once saved."""
    level: str | None
    """The level that must be open to reach the thing."""
    together: str = ""
    """Changes that share this mark make sense only as a group, so all are taken back or none."""
    incidental: bool = False
    """A consequence of what the agent asked for."""
    reverts: Sequence[str] = ()
    """The ids of the journal's records that this takes back."""
    replays: str = ""
    """The id of the record that this applies again."""
    spread: dict[str, str] | None = None
    """What it added to the portraits of the actors that were placed from its Blueprint, by id."""

    def __init_subclass__(cls) -> None:
        _KINDS[cls.kind] = cls

    @property
    def writes_files(self) -> bool:
        """Whether it changes the project's files at once, and so outlives a crash."""
        return False

    @property
    def packages(self) -> Sequence[str]:
        """Each package that it changes or writes."""
        return [self.package] if self.package else []

    @property
    def needs(self) -> set[str]:
        """The other actors and assets that its result is made from or refers to."""
        return set()

    @property
    def subject(self) -> Subject:
        return Subject(thing=self.thing, label=self.label, package=self.package, level=self.level)

    def check(self, store: Store) -> None:  # noqa: B027 - most kinds have nothing to check
        """Raises a Refusal if applying it now would lose work or raise a dialog."""

    def prepare(self, store: Store) -> Self:
        """Copies whatever applying will overwrite, and returns the change with the names of the copies."""
        return self

    @abstractmethod
    def apply(self, store: Store) -> Self:
        """Returns the change as it was read back from the engine."""

    @abstractmethod
    def holds(self) -> bool:
        """Whether the engine shows its result."""

    def is_due(self) -> bool:
        """Whether the engine shows the state that it started from."""
        return not self.holds()

    @abstractmethod
    def inverse(self) -> "Change": ...

    def abandon(self, store: Store) -> None:
        """Takes back whatever of it has happened, when its step has failed."""
        if self.holds():
            self.inverse().prepare(store).apply(store)

    def settle(self, store: Store) -> Self | None:
        """After a crash between its intent and its commit: tidies up, and gives as much of it as the files show."""
        return None

    def renamed(self, new_path: Callable[[str], str]) -> Self:
        """The same change, after an asset has moved."""
        label = self.label if self.level else new_path(self.label)
        return replace(self, thing=new_path(self.thing), package=new_path(self.package), label=label)

    def describe(self) -> dict[str, Any]:
        """As replies show it."""
        is_actor = self.level is not None
        return {"change": self.kind, "target": self.label, **({"id": self.thing} if is_actor and self.thing else {})}

    def to_json(self) -> dict[str, Any]:
        values = ((field.name, getattr(self, field.name), field.default) for field in fields(self))
        return {"kind": self.kind, **{name: value for name, value, default in values if value != default}}


def from_json(stored: dict[str, Any]) -> Change:
    return _KINDS[stored["kind"]](**{name: value for name, value in stored.items() if name != "kind"})


def subject_of(thing: unreal.Object) -> Subject:
    if isinstance(thing, unreal.Actor):
        return Subject(
            thing=identity.remember(thing),
            label=thing.get_actor_label(),
            package=thing.get_package().get_name(),
            level=editor.open_level_path(),
        )
    return asset_subject(assets.path_of(thing))


def asset_subject(path: str) -> Subject:
    return Subject(thing=path, label=path, package=path, level=None)


def find_thing(name: str) -> unreal.Object | None:
    """The actor with this id in the open level, or the asset at this path."""
    return assets.load(name) if name.startswith("/") else identity.find(name)


def require_thing(change: Change) -> unreal.Object:
    found = find_thing(change.thing)
    if found is None:
        raise Refusal("not_found", f"{change.label} no longer exists.", "Look at the level or the assets again.")
    return found
