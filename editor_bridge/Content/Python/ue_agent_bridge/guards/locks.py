"""What the person has put out of the agents' reach: tagged actors, actors locked in the editor, and paths."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import unreal

from ..changes import Change, MoveAsset, SetValue, find_thing
from ..engine import actors, assets, editor, identity, movement_lock, references, slots
from ..errors import Refusal
from .path_globs import PathGlob

TAG = "AgentLocked"
TAGS_SLOT = ":tags"

_CAUSES = {"tag": f"by its {TAG} tag", "editor": "in the editor", "settings": "by the project's settings"}
_WAYS_OUT = {
    "tag": "unlock_actors asks the person to unlock it.",
    "editor": "Only the person can unlock it, under Transform > Lock Actor Movement.",
    "settings": "Only the person can unlock it, by changing `locked` in Config/UEAgent.toml.",
}
# What an attached actor inherits.
_INHERITED = (
    *slots.TRANSFORM_PROPERTIES.values(),
    "absolute_location",
    "absolute_rotation",
    "absolute_scale",
    "mobility",
)


@dataclass(frozen=True)
class Lock:
    name: str
    by: str
    """`tag`, `editor` or `settings`."""
    through: str = ""
    """How a change to something else would reach it."""

    @property
    def reason(self) -> str:
        return f"{self.name} is locked {_CAUSES[self.by]}{self.through and f', and {self.through}'}."

    def refusal(self) -> Refusal:
        return Refusal(
            "locked", self.reason, f"Leave it out. {_WAYS_OUT[self.by]}", locked=self.name, locked_by=self.by
        )


def is_the_tag(tag: object) -> bool:
    return str(tag).strip().casefold() == TAG.casefold()


def sets_the_tag(change: Change) -> bool:
    if not isinstance(change, SetValue) or change.slot != TAGS_SLOT:
        return False
    return any(map(is_the_tag, change.after)) and not any(map(is_the_tag, change.before))


class Locks:
    def __init__(self, globs: Sequence[PathGlob], warnings: list[str]) -> None:
        self.globs = globs
        self._warnings = warnings
        self._can_ask_editor = True

    def require_none(self, changes: Iterable[Change], tags_going: Collection[str] = ()) -> None:
        for _, lock in self.holding(changes, tags_going):
            raise lock.refusal()

    def holding(self, changes: Iterable[Change], tags_going: Collection[str] = ()) -> Iterator[tuple[Change, Lock]]:
        """The changes that would reach something locked, applied or taken back.

        `tags_going` has the ids of actors whose tag is not in the way, since these very changes take it off.
        """
        # Play hides the level, and then only assets can change.
        search = _Search(self, tags_going, "" if editor.is_playing() else editor.open_level_path())
        return ((change, lock) for change in changes if (lock := search.lock_on(change)))

    def on_path(self, package: str) -> Lock | None:
        owner = assets.owner_of(package) if self.globs else ""
        return Lock(owner, "settings") if any(glob.covers(owner) for glob in self.globs) else None

    def on_actor(self, actor: unreal.Actor, *, ignoring_tag: bool = False) -> Lock | None:
        if self._is_locked_in_editor(actor):
            return Lock(actor.get_actor_label(), "editor")
        return Lock(actor.get_actor_label(), "tag") if not ignoring_tag and any(map(is_the_tag, actor.tags)) else None

    def on_loaded_actors(self) -> dict[str, Lock]:
        """By id."""
        return {identity.remember(actor): lock for actor in identity.all_actors() if (lock := self.on_actor(actor))}

    def _is_locked_in_editor(self, actor: unreal.Actor) -> bool:
        """An engine that cannot be asked would otherwise refuse every edit of an actor."""
        try:
            return self._can_ask_editor and editor.insist(lambda: movement_lock.is_set(actor))
        except Exception as error:
            self._can_ask_editor = False
            self._warnings.append(
                f"This editor does not tell which actors have Lock Actor Movement on ({error}), so those are not"
                f" protected. Tell the person that the {TAG} tag is."
            )
            return False


class _Search:
    """Asks about each thing once, so it is good only until the engine changes."""

    def __init__(self, locks: Locks, tags_going: Collection[str], level: str) -> None:
        self._locks = locks
        self._tags_going = tags_going
        self._level = level
        self._own: dict[str, Lock | None] = {}
        self._below: dict[str, Lock | None] = {}

    def lock_on(self, change: Change) -> Lock | None:
        # An actor that is yet to be made in a partitioned level has no package.
        for package in change.packages or filter(None, [change.level]):
            if package not in self._own:
                self._own[package] = self._locks.on_path(package)
            if lock := self._own[package]:
                is_user = isinstance(change, MoveAsset) and package in change.referencers
                return _through(lock, f"moving {change.thing} would rewrite it") if is_user else lock
        if isinstance(change, MoveAsset):
            return self._on_users(change)
        actor = find_thing(change.thing) if change.thing and change.level == self._level else None
        if not isinstance(actor, unreal.Actor):
            return None
        if lock := self._on_actor(change.thing, actor):
            return lock
        if isinstance(change, SetValue) and (change.slot == slots.ATTACHMENT or change.slot.endswith(_INHERITED)):
            return _through(
                self._on_attached(change.thing, actor), f"would follow {change.label}, to which it is attached"
            )
        return None

    def _on_actor(self, actor_id: str, actor: unreal.Actor) -> Lock | None:
        if actor_id not in self._own:
            self._own[actor_id] = self._locks.on_actor(actor, ignoring_tag=actor_id in self._tags_going)
        return self._own[actor_id]

    def _on_attached(self, actor_id: str, actor: unreal.Actor) -> Lock | None:
        if actor_id not in self._below:
            children = ((identity.remember(child), child) for child in actors.attached_to(actor))
            found = (self._on_actor(*child) or self._on_attached(*child) for child in children)
            self._below[actor_id] = next(filter(None, found), None)
        return self._below[actor_id]

    def _on_users(self, move: MoveAsset) -> Lock | None:
        asset = find_thing(move.thing)
        if asset is None or self._level not in map(assets.owner_of, move.referencers):
            return None
        users = references.holders({move.thing: asset})
        found = (self._on_actor(user.name, user.thing) for user in users if isinstance(user.thing, unreal.Actor))
        return _through(next(filter(None, found), None), f"moving {move.thing} would rewrite its reference")


def _through(lock: Lock | None, how: str) -> Lock | None:
    return lock and Lock(lock.name, lock.by, how)
