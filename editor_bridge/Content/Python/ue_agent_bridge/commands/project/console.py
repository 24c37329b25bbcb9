"""The editor's console and its variables."""

import re
from collections.abc import Generator
from typing import Annotated, Any

import unreal

from ...engine import editor, game, logs
from ...errors import Refusal
from ...guards import preconditions
from ...guards.locks import Lock
from ...history import checkpoints
from ...log_text import shown
from ..arguments import ConfirmToken, in_words, page
from ..context import Context
from ..declare import Effect, Example, command
from ..schema import Arg

# Whole lines, since an option can make such a command write a file.
_HARMLESS = re.compile(
    r"dump(cvars|ccmds)( [\w.]+)?|dump(selection|bpclasses)|obj list( class=\w+)?|log list( \w+)?"
    r"|list(textures|staticmeshes|skeletalmeshes)|stat (fps|unit|gpu|game|rhi|memory|scenerendering|none)"
)
# These would get past a guard, and have a command that does not.
_HAS_ITS_OWN = {
    r"(.*\W)?py\b|python": "run_python",
    r"defer\b|exec\b": "run_console_command, with the command itself",
    r"(quit|exit|quit_editor|close_slate_mainframe)\b": "close_editor",
    r"transaction\b": "undo or redo",
    r"map (load|new)\b": "open_level or create_level",
    r"obj savepackage\b": "save_assets or save_level",
    r"automation\b(?!\.)": "run_automation_tests",
}


def _variable(name: str) -> str | None:
    """The engine gives empty text for a name that is no variable, too."""
    return unreal.SystemLibrary.get_console_variable_string_value(name) or None


@command(Effect.READ, Example({"names": ["r.ScreenPercentage", "t.MaxFPS"]}))
def get_console_variables(
    context: Context, names: Annotated[list[Annotated[str, Arg(maxLength=200)]], Arg(minItems=1, maxItems=200)]
) -> dict[str, Any]:
    """Reads console variables (cvars), such as rendering and scalability settings, as text."""
    values = {name: _variable(name.strip()) for name in names}
    if unknown := [name for name, value in values.items() if value is None]:
        context.warnings.append(
            f"No variable, or an empty one: {', '.join(unknown)}. The console command `DumpCVars r.Shadow` lists those"
            " with a prefix."
        )
    return {"values": values}


@command(Effect.PERMANENT, Example({"command": "r.ScreenPercentage 50"}), destructive=True)
def run_console_command(
    context: Context,
    command: Annotated[str, Arg("One command, as typed in the editor.", minLength=1, maxLength=2000)],
    confirm_token: ConfirmToken | None = None,
) -> Generator[None, None, dict[str, Any]]:
    """Runs a console command, or sets a console variable (cvar), and gives what it logged. Known listings, `stat fps`
    and reading a variable are free. Anything else needs the person's approval, and no rollback covers it."""
    line = _checked(command)
    name, _, rest = line.partition(" ")
    variable = name.removesuffix("?")
    before = _variable(variable) if len(variable) <= 200 else None
    is_free = (before is not None and rest.strip() in ("", "?")) or _HARMLESS.fullmatch(_folded(line))
    history, data = context.history, dict[str, Any]()
    takes_checkpoint = not is_free and before is None and not editor.is_playing()
    if takes_checkpoint:
        preconditions.require([preconditions.PACKAGE_SNAPSHOT], history.watcher.facts)
    if not is_free:
        now = f" It is {before} now." if before else ""
        if before is None and (locked := context.overriding(_locks(context), "a console command could change it")):
            now = f"\n\nLocked now: {in_words(locked)}."
        context.confirm(
            f"This runs a console command, which no lock or rollback covers: {line}{now}", line, confirm_token
        )
    if context.dry_run:
        return {"output": []}
    if takes_checkpoint:
        title = f"Before {context.agent}'s console command"
        data["checkpoint"] = checkpoints.take(history.watcher, history.store, title, "script", context.agent).id
        history.store.blobs.has_grown = True
        history.watcher.own_events()
    mark = logs.Mark()
    unreal.SystemLibrary.execute_console_command(game.world() or editor.world(), line)
    yield  # some commands answer a frame later
    lines = editor.insist(lambda: [shown(entry.as_line()) for entry in mark.entries() if entry.category != "Cmd"])
    if before is not None:
        data |= {"before": before, "after": editor.insist(lambda: _variable(variable))}
    elif not lines:
        context.warnings.append("It logged nothing. The engine does not tell Python whether it knew the command.")
    return {"output": page("lines", lines, str, 1000, None)["lines"], "total": len(lines), **data}


def _locks(context: Context) -> list[Lock]:
    """Play hides the level's actors."""
    actors = {} if editor.is_playing() else context.locks.on_loaded_actors()
    return [*(Lock(glob.text, "settings") for glob in context.locks.globs), *actors.values()]


def _folded(line: str) -> str:
    return " ".join(line.lower().split())


def _checked(command: str) -> str:
    line = command.strip().replace("\t", " ")
    if not line or "|" in line or not line.isprintable():
        raise Refusal(
            "invalid_arguments",
            "The command is blank, or holds a | or a line break, after which the console would run another.",
            "Send one command in each call.",
        )
    for pattern, instead in _HAS_ITS_OWN.items():
        if re.match(pattern, _folded(line)):
            raise Refusal("forbidden", f"{line[:80]!r} is not run from the console.", f"Use {instead}.")
    return line
