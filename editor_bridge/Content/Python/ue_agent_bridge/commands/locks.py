"""Locking actors against agents, and asking the person to unlock them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import unreal

from ..changes import SetValue, planning
from ..engine import slots
from ..guards.locks import TAG, TAGS_SLOT, is_the_tag
from ..guards.preconditions import NO_PLAY
from .arguments import ActorNames, ConfirmToken, Cursor, Limit, Where, chosen_actors, in_words, page
from .context import Context
from .declare import Effect, Example, Plan, command

_LOCK_CRATE = ("lock_actors", {"actors": ["Crate"]})


def _retag(chosen: Sequence[unreal.Actor], *, locked: bool) -> list[SetValue]:
    changes = []
    for actor in chosen:
        tags = slots.read(actor, TAGS_SLOT)
        if any(map(is_the_tag, tags)) != locked:
            others = [tag for tag in tags if not is_the_tag(tag)]
            changes += planning.set_values(actor, {"tags": [*others, TAG] if locked else others})
    return changes


@command(Effect.EDIT, Example(_LOCK_CRATE[1]), needs=[NO_PLAY], in_batch=True)
def lock_actors(context: Context, actors: ActorNames | None = None, where: Where | None = None) -> Plan:
    """Protects actors from every agent, by the tag AgentLocked. Unlocking needs the person's approval."""
    chosen = chosen_actors(context, actors, where)
    return Plan(_retag(chosen, locked=True), lambda _: {"matched": len(chosen)})


@command(Effect.PERMANENT, Example(_LOCK_CRATE[1], setup=[_LOCK_CRATE]), needs=[NO_PLAY], destructive=True)
def unlock_actors(
    context: Context,
    actors: ActorNames | None = None,
    where: Where | None = None,
    confirm_token: ConfirmToken | None = None,
) -> Plan:
    """Takes the tag AgentLocked off actors. Needs confirmation. Other locks are for the person alone to lift."""
    chosen = chosen_actors(context, actors, where)
    for lock in filter(None, (context.locks.on_actor(actor, ignoring_tag=True) for actor in chosen)):
        raise lock.refusal()
    changes = _retag(chosen, locked=False)
    ids = sorted(change.thing for change in changes)
    loss = f"This unlocks {in_words([change.label for change in changes])}, for any agent to change or delete."
    confirm = partial(context.confirm, loss, ids, confirm_token) if changes else None
    return Plan(changes, lambda _: {"matched": len(chosen)}, confirm, unlocks=frozenset(ids))


@command(Effect.READ, Example(setup=[_LOCK_CRATE]), needs=[NO_PLAY])
def list_locks(context: Context, limit: Limit = 100, cursor: Cursor | None = None) -> dict[str, Any]:
    """Lists what no agent may change: the locked paths, and the open level's locked actors."""
    locks = context.last_known_locks
    rows = [{"id": actor, "label": lock.name, "by": lock.by} for actor, lock in locks.on_loaded_actors().items()]
    return {"paths": [glob.text for glob in locks.globs], **page("actors", rows, dict, limit, cursor)}
