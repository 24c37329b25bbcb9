"""Epic's toolsets, behind the bridge's guards. The server lets find_commands and run_command reach these."""

import json
import re
import time
from collections.abc import Generator
from typing import Annotated, Any

from ..changes import EditPackage
from ..engine import packages, toolsets
from ..engine.toolsets import Call, Tool
from ..errors import Refusal
from ..guards import toolset_rules
from ..guards.preconditions import ASSETS_SCANNED, NO_PLAY, PACKAGE_SNAPSHOT, engine_at_least, plugin
from . import unplanned
from .arguments import ConfirmToken, Cursor, Limit, Name, in_words, page
from .context import Context
from .declare import Effect, Example, command
from .schema import Arg

_NEEDS = [engine_at_least("5.8"), plugin("ToolsetRegistry")]
_MOST_SECONDS = 300
_Tool = Annotated[Name, Arg("Such as ActorTools.set_label, or its full name.")]
_Arguments = Annotated[dict[str, Any], Arg("An object may be an actor's id or label, or an asset's path.")]
_EFFECTS = {
    "read": "It only reads, going by its name.",
    "edit": "It runs as one undo step after a checkpoint, and the reply says how far it can be taken back.",
    "script": "It may reach past actors and assets, so it obeys the run_python setting, and may not be taken back.",
}


@command(Effect.READ, Example({"query": "actor label"}), needs=_NEEDS)
def find_toolset_tools(
    context: Context,
    query: Annotated[str, Arg("Words for the task. Omit to list all.", maxLength=500)] = "",
    limit: Limit = 40,
    cursor: Cursor | None = None,
) -> dict[str, Any]:
    """Searches only Epic's toolsets, which reach Control Rig, Niagara stacks, gameplay abilities and more."""
    stems = {re.sub(r"(?<=...)(ing|ed|es|e|s)$", "", word) for word in re.findall(r"\w{3,}", query.casefold())}

    def score(tool: Tool) -> int:
        name, description = tool.short_name.casefold(), tool.description[:300].casefold()
        return sum(3 if stem in name else 2 * (stem in description) for stem in stems - {"the", "and", "for"})

    usable = [tool for tool in toolsets.tools() if not toolset_rules.command_instead(tool)]
    found = sorted(filter(score, usable), key=lambda tool: (-score(tool), len(tool.name))) if query.strip() else usable
    return page("tools", found, _summary, limit, cursor)


def _summary(tool: Tool) -> dict[str, Any]:
    description = " ".join(tool.description.partition("\n\n")[0].split())[:300]
    return {"name": tool.name, "description": description, "kind": toolset_rules.kind_of(tool)}


@command(Effect.READ, Example({"tool": "ActorTools.set_label"}), needs=_NEEDS)
def describe_toolset_tool(context: Context, tool: _Tool) -> dict[str, Any]:
    """Shows the arguments of one of Epic's tools, and how it is guarded."""
    found = toolsets.resolve(tool)
    kind = toolset_rules.kind_of(found)
    guard = _EFFECTS.get(kind) or f"It is refused: use {toolset_rules.command_instead(found)}."
    description = f"{found.description.strip()} {guard}"
    return {"name": found.name, "description": description, "kind": kind, "input_schema": found.input_schema}


def _prepared(name: str, arguments: dict[str, Any] | None) -> tuple[Tool, str]:
    tool = toolsets.resolve(name)
    if instead := toolset_rules.command_instead(tool):
        message = f"{tool.short_name} cannot be guarded, and could lose the person's work."
        raise Refusal("unsupported", message, f"Use {instead}.")
    text = json.dumps(toolsets.checked_arguments(tool, arguments or {}), ensure_ascii=False)
    toolsets.require_no_closed_level(text)
    return tool, text


def _until_ended(context: Context, tool: Tool, call: Call) -> Generator[None, None, Any]:
    deadline = time.monotonic() + _MOST_SECONDS
    while not call.has_ended:
        if time.monotonic() > deadline:
            message = f"{tool.short_name} has not ended after {_MOST_SECONDS} s, and cannot be stopped."
            raise Refusal("engine_error", message, "Look at its result later, and do not run it again.")
        context.progress["message"] = f"{tool.short_name} is running."
        yield
    if failure := call.failure():
        raise failure
    return call.value()


@command(Effect.READ, Example({"tool": "ActorTools.get_label", "arguments": {"actor": "Crate"}}), needs=_NEEDS)
def query_toolset_tool(
    context: Context, tool: _Tool, arguments: _Arguments | None = None
) -> Generator[None, None, dict[str, Any]]:
    """Runs one of Epic's tools that only reads. run_query does the same when given the tool's name."""
    found, text = _prepared(tool, arguments)
    if toolset_rules.kind_of(found, text) != "read":
        raise Refusal("forbidden", f"{found.short_name} is not known to be a read.", "Run it with run_command instead.")
    unsaved = packages.dirty()
    call = Call(found, text)
    if dirtied := sorted(packages.dirty() - unsaved):
        context.warnings.append(f"It has marked {in_words(dirtied)} unsaved, which no rollback takes back.")
    return {"tool": found.name, "result": (yield from _until_ended(context, found, call))}


@command(
    Effect.EDIT,
    Example({"tool": "ActorTools.set_label", "arguments": {"actor": "Crate", "label": "Chest"}}),
    needs=[*_NEEDS, NO_PLAY, ASSETS_SCANNED, PACKAGE_SNAPSHOT],
    destructive=True,
)
def run_toolset_tool(
    context: Context, tool: _Tool, arguments: _Arguments | None = None, confirm_token: ConfirmToken | None = None
) -> dict[str, Any] | Generator[None, None, dict[str, Any]]:
    """Runs one of Epic's tools as one undo step after a checkpoint; `reversible` says how far it can be taken back.
    run_command does the same when given the tool's name."""
    found, text = _prepared(tool, arguments)
    _require_unlocked(context, text)
    is_script = toolset_rules.kind_of(found, text) == "script"
    if is_script:
        unplanned.require_scripts_on(context, f"{found.short_name} can do as much as one, so that goes for it too.")
        loss = f"This runs {found.name}, which may do what no rollback takes back, with:\n\n{text}"
        unplanned.ask_as_for_a_script(context, loss, text, confirm_token)
    if context.dry_run:
        return {"tool": found.name, "unchecked": True}
    calls: list[Call] = []

    def start() -> Refusal | None:
        calls.append(Call(found, text))
        return calls[0].failure()

    result = unplanned.run(context, found.short_name, f"{found.name} {text}", start)
    context.warnings.append(unplanned.UNSEEN)
    data = {"tool": found.name, **result.reply()}
    if calls[0].has_ended:
        return data | {"result": calls[0].value(), "reversible": _reach(result, is_script)}
    return _go_on(context, found, calls[0], data)


def _require_unlocked(context: Context, text: str) -> None:
    paths, placed = sorted(toolsets.named_packages(text)), toolsets.named_actors(text)
    for lock in filter(None, [*map(context.locks.on_path, paths), *map(context.locks.on_actor, placed)]):
        raise lock.refusal()


def _reach(result: unplanned.Result, is_script: bool) -> str:
    if is_script or result.has_blind_spots:
        return "partly"
    if any(isinstance(change, EditPackage) for change in result.changes):
        return "by_snapshot"
    return "by_value" if result.changes else "nothing_seen"


def _go_on(context: Context, tool: Tool, call: Call, data: dict[str, Any]) -> Generator[None, None, dict[str, Any]]:
    """The undo step has ended: held open, it would swallow the person's edits, from which the tool's cannot be told."""
    context.warnings.append(
        f"{tool.short_name} went on over later frames. Only restore_checkpoint with {data['checkpoint']} takes back"
        " what it did then."
    )
    try:
        value = yield from _until_ended(context, tool, call)
    except Refusal as refusal:
        refusal.made_no_changes = False
        refusal.details |= {"checkpoint": data["checkpoint"], "step": data["step"]}
        raise
    return data | {"result": value, "reversible": "by_checkpoint"}
