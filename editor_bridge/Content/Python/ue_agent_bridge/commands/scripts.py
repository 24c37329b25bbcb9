"""An agent's own Python, for what no command does."""

from typing import Annotated, Any

from ..engine import scripts
from ..errors import Refusal
from ..guards.preconditions import ASSETS_SCANNED, NO_PLAY, PACKAGE_SNAPSHOT
from . import unplanned
from .arguments import ConfirmToken
from .context import Context
from .declare import Effect, Example, command
from .schema import Arg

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
    unplanned.require_scripts_on(context, "find_commands may have a command for it.")
    scripts.compiled(code)
    loss = f"This runs a script, which can do all that you can:\n\n{code}"
    unplanned.ask_as_for_a_script(context, loss, code, confirm_token)
    if context.dry_run:
        return {"output": "", "unchecked": True}
    printed: dict[str, str] = {}

    def run() -> Refusal | None:
        outcome = scripts.run(code)
        printed["output"] = outcome.output
        if not outcome.problem:
            return None
        where = f" on line {outcome.line}" if outcome.line else ""
        message = f"The script raised{where}: {outcome.problem}"
        return Refusal("engine_error", message, "Correct it.", line=outcome.line, traceback=outcome.traceback)

    try:
        result = unplanned.run(context, "script", code, run)
    except Refusal as refusal:
        refusal.details |= printed
        raise
    context.warnings.append(unplanned.UNSEEN)
    return printed | result.reply()
