"""An agent's own Python, for what no command does."""

from collections.abc import Mapping
from typing import Annotated, Any

from ..changes import SetValue
from ..engine import packages, scripts
from ..errors import Refusal
from ..guards.locks import Lock
from ..guards.preconditions import ASSETS_SCANNED, NO_PLAY, PACKAGE_SNAPSHOT
from ..history import checkpoints
from ..history.census import Census, sorted_by_undo
from ..history.recorder import OpenStep
from ..history.report import listed_changes
from . import performing
from .arguments import ConfirmToken
from .context import Context
from .declare import Effect, Example, command
from .schema import Arg

_UNSEEN = (
    "A rollback covers what is in `changes`. It cannot cover what Python does not show (graphs, Blueprint variables,"
    " painting), settings, or files outside the project's packages."
)
_EXAMPLE = """\
for actor in unreal.get_editor_subsystem(unreal.EditorActorSubsystem).get_all_level_actors():
    if actor.get_actor_label() == "Crate":
        actor.modify()
        actor.set_actor_location(unreal.Vector(0, 0, 300), False, False)
        print(actor.get_actor_location().z)
"""


@command(
    Effect.EDIT,
    Example({"code": _EXAMPLE}),
    needs=[NO_PLAY, ASSETS_SCANNED, PACKAGE_SNAPSHOT],
    listed=True,
    destructive=True,
)
def run_python(
    context: Context,
    code: Annotated[str, Arg("`unreal` is imported. Print what you want back.", minLength=1, maxLength=100_000)],
    confirm_token: ConfirmToken | None = None,
) -> dict[str, Any]:
    """Runs a Python script in the editor, as one undo step after a checkpoint. The last resort: try find_commands
    first. The person is usually asked. A script that raises is taken back."""
    if context.settings.run_python == "off":
        raise Refusal(
            "forbidden", "The project's settings turn scripts off.", "find_commands may have a command for it."
        )
    scripts.compiled(code)
    if context.settings.run_python == "ask":
        context.confirm(
            f"This runs a script, which can do all that you can:\n\n{code}", code, confirm_token, for_session=True
        )
    if context.dry_run:
        return {"output": "", "unchecked": True}
    history = context.history
    census = Census(history.watcher, history.store, code)
    # The script may take a tag off, or delete the actor that has it.
    locked = context.locks.on_loaded_actors()
    name = f"Before {context.agent}'s script"
    checkpoint = checkpoints.take(history.watcher, history.store, name, "script", context.agent, census.named_assets)
    history.store.blobs.has_grown = True
    with history.step(context.command, context.agent) as step:
        outcome, written = _run(context, step, census, code)
        context.warnings += census.blind_spots
        try:
            _judge(context, step, locked, outcome)
        except Refusal as refusal:
            refusal.details |= {"output": outcome.output, "checkpoint": checkpoint.id}
            refusal.made_no_changes = not (written or census.is_beyond_repair)
            refusal.hint += f" What it was seen to change is taken back; {checkpoint.id} holds the state before it."
            raise
    context.warnings.append(_UNSEEN)
    return {"output": outcome.output, "checkpoint": checkpoint.id, **listed_changes(step.recorded), "step": step.number}


def _run(context: Context, step: OpenStep, census: Census, code: str) -> tuple[scripts.Outcome, list[str]]:
    """Also gives the packages that the script saved."""
    watcher, at_stake = context.history.watcher, census.at_stake()
    step.expect(at_stake)
    files = {change.package: watcher.file_of(change.package) for change in at_stake}
    signatures = {package: packages.signature_of(file) for package, file in files.items()}
    step.begin_undo_step()
    census.copy_actors()
    outcome = scripts.run(code)
    context.history.undo.close_nested_steps()
    changes = census.changes()
    step.end_undo_step()
    written = [package for package, file in files.items() if packages.signature_of(file) != signatures[package]]
    step.adopt(sorted_by_undo(changes, watcher), written)
    return outcome, written


def _judge(context: Context, step: OpenStep, locked: Mapping[str, Lock], outcome: scripts.Outcome) -> None:
    """The guards of a plan, after the fact."""
    if outcome.problem:
        where = f" on line {outcome.line}" if outcome.line else ""
        message = f"The script raised{where}: {outcome.problem}"
        raise Refusal("engine_error", message, "Correct it.", line=outcome.line, traceback=outcome.traceback)
    performing.count(context, step.recorded)
    context.locks.require_none(step.recorded, {change.thing for change in step.recorded} - locked.keys())
    for lock in filter(None, (locked.get(change.thing) for change in step.recorded)):
        raise lock.refusal()
    step.checkouts.claim(step.recorded)
    context.seen |= {change.key: change.after for change in step.recorded if isinstance(change, SetValue)}
