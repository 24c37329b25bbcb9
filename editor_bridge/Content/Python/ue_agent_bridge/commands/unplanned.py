"""Running what has no plan, such as a script or one of Epic's tools. The guards judge it afterwards."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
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


def ask_as_for_a_script(context: Context, loss: str, text: str, token: str | None, preface: str = "") -> None:
    if context.settings.run_python == "ask":
        context.confirm(loss, text, token, for_session=True, preface=preface)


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
    way_back, attempt = f"{checkpoint.id} holds the state before it.", _Attempt(census)
    try:
        with history.step(context.command, context.agent) as step:
            failure = attempt.perform(context, step, action)
            context.warnings += census.blind_spots
            if failure:
                raise failure
            _judge(context, step, locked)
    except Refusal as refusal:
        if attempt.has_begun:
            refusal.details |= {"checkpoint": checkpoint.id}
            refusal.made_no_changes &= not (attempt.written() or census.is_beyond_repair)
            refusal.hint += f" What it was seen to change is taken back; {way_back}"
            if not (attempt.is_recorded or attempt.has_left_nothing()):
                refusal.made_no_changes = False
                _note_uncovered(context, f"What it changed could not be read, and some may be left. {way_back}")
        raise
    finally:
        if census.is_beyond_repair:
            _note_uncovered(context, " ".join([*dict.fromkeys(census.blind_spots), way_back]))
    return Result(checkpoint.id, step.number, step.recorded, bool(census.blind_spots))


class _Attempt:
    def __init__(self, census: Census) -> None:
        self._census = census
        self._files: dict[str, tuple[Path, packages.Signature]] = {}
        self.has_begun = self.is_recorded = False

    def perform(self, context: Context, step: OpenStep, action: Callable[[], Refusal | None]) -> Refusal | None:
        watcher, at_stake = context.history.watcher, self._census.at_stake()
        step.expect(at_stake)
        files = {change.package: watcher.file_of(change.package) for change in at_stake}
        self._files = {package: (file, packages.signature_of(file)) for package, file in files.items()}
        step.begin_undo_step()
        self._census.copy_actors()
        self.has_begun = True
        failure = action()
        context.history.undo.close_nested_steps()
        changes = self._census.changes()
        step.end_undo_step()
        step.adopt(sorted_by_undo(changes, watcher), self.written())
        self.is_recorded = True
        return failure

    def written(self) -> list[str]:
        """The packages that the action saved."""
        return [package for package, (file, was) in self._files.items() if packages.signature_of(file) != was]

    def has_left_nothing(self) -> bool:
        """With no record, only the editor's undo takes it back, and that misses an edit with no modify()."""
        with suppress(Exception):
            return not self._census.changes()
        return False


def _note_uncovered(context: Context, reason: str) -> None:
    """So that the session's rollback does not pass in silence."""
    journal = context.history.journal
    if journal.session:
        journal.note({"t": "uncovered", "session": journal.session.id, "command": context.command, "reason": reason})


def _judge(context: Context, step: OpenStep, locked: Mapping[str, Lock]) -> None:
    performing.count(context, step.recorded)
    context.locks.require_none(step.recorded, {change.thing for change in step.recorded} - locked.keys())
    for lock in filter(None, (locked.get(change.thing) for change in step.recorded)):
        raise lock.refusal()
    step.checkouts.claim(step.recorded)
    context.seen |= {change.key: change.after for change in step.recorded if isinstance(change, SetValue)}
