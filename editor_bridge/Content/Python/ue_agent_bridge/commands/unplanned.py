"""Running what has no plan, such as a script or one of Epic's tools. The guards judge it afterwards."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..changes import Change, SetValue
from ..engine import packages
from ..errors import Refusal
from ..guards.locks import Lock
from ..history import checkpoints
from ..history.census import Census, sorted_by_undo
from ..history.recorder import OpenStep
from ..history.report import listed_changes
from . import performing
from .context import Context

UNSEEN = (
    "A rollback covers what is in `changes`. It cannot cover what Python does not show (graphs, Blueprint variables,"
    " painting), settings, or files outside the project's packages."
)


@dataclass(frozen=True)
class Result:
    checkpoint: str
    step: int | None
    changes: list[Change]
    has_blind_spots: bool

    def reply(self) -> dict[str, Any]:
        return {"checkpoint": self.checkpoint, **listed_changes(self.changes), "step": self.step}


def require_scripts_on(context: Context, hint: str) -> None:
    if context.settings.run_python == "off":
        raise Refusal("forbidden", "The project's settings turn scripts off.", hint)


def ask_as_for_a_script(context: Context, loss: str, text: str, token: str | None) -> None:
    if context.settings.run_python == "ask":
        context.confirm(loss, text, token, for_session=True)


def run(context: Context, noun: str, text: str, action: Callable[[], Refusal | None]) -> Result:
    """One undo step after a checkpoint. `text` names what the action may touch, and the action returns its failure."""
    history = context.history
    census = Census(history.watcher, history.store, text)
    # The action may take a tag off, or delete the actor that has it.
    locked = context.locks.on_loaded_actors()
    name = f"Before {context.agent}'s {noun}"
    checkpoint = checkpoints.take(history.watcher, history.store, name, "script", context.agent, census.named_assets)
    history.store.blobs.has_grown = True
    census.copies_before = checkpoint.packages
    with history.step(context.command, context.agent) as step:
        failure, written = _run(context, step, census, action)
        context.warnings += census.blind_spots
        try:
            if failure:
                raise failure
            _judge(context, step, locked)
        except Refusal as refusal:
            refusal.details |= {"checkpoint": checkpoint.id}
            refusal.made_no_changes = not (written or census.is_beyond_repair)
            refusal.hint += f" What it was seen to change is taken back; {checkpoint.id} holds the state before it."
            raise
    return Result(checkpoint.id, step.number, step.recorded, bool(census.blind_spots))


def _run(
    context: Context, step: OpenStep, census: Census, action: Callable[[], Refusal | None]
) -> tuple[Refusal | None, list[str]]:
    """Also gives the packages that the action saved."""
    watcher, at_stake = context.history.watcher, census.at_stake()
    step.expect(at_stake)
    files = {change.package: watcher.file_of(change.package) for change in at_stake}
    signatures = {package: packages.signature_of(file) for package, file in files.items()}
    step.begin_undo_step()
    census.copy_actors()
    failure = action()
    context.history.undo.close_nested_steps()
    changes = census.changes()
    step.end_undo_step()
    written = [package for package, file in files.items() if packages.signature_of(file) != signatures[package]]
    step.adopt(sorted_by_undo(changes, watcher), written)
    return failure, written


def _judge(context: Context, step: OpenStep, locked: Mapping[str, Lock]) -> None:
    performing.count(context, step.recorded)
    context.locks.require_none(step.recorded, {change.thing for change in step.recorded} - locked.keys())
    for lock in filter(None, (locked.get(change.thing) for change in step.recorded)):
        raise lock.refusal()
    step.checkouts.claim(step.recorded)
    context.seen |= {change.key: change.after for change in step.recorded if isinstance(change, SetValue)}
