"""Many commands as one step."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, TypedDict

from ..changes import Change
from ..engine import source_control
from ..errors import Refusal, as_refusal
from ..guards import checkout, preconditions
from ..history.recorder import OpenStep
from ..history.report import listed_changes
from . import performing
from .arguments import CommandName, CommandParams
from .context import Context
from .declare import CATALOG, EDIT_OPTIONS, Command, Effect, Example, Plan, command, find_command
from .schema import Arg

MAX_COMMANDS = 1000
# Beyond this many commands, each result is cut to what names the thing made.
_MOST_FULL_RESULTS = 20


class _Named(TypedDict):
    command: CommandName


class Call(_Named, total=False):
    params: CommandParams


@command(
    Effect.EDIT,
    Example(
        {
            "commands": [
                {"command": "spawn_actor", "params": {"source": "PointLight", "label": "Fill"}},
                {
                    "command": "set_properties",
                    "params": {"targets": ["Fill"], "values": {"light_component.intensity": 9}},
                },
                {"command": "delete_actors", "params": {"actors": ["Lamp"]}},
            ]
        }
    ),
    needs=[preconditions.NO_PLAY],
    listed=True,
    destructive=True,
)
def batch(context: Context, commands: Annotated[list[Call], Arg(minItems=1, maxItems=MAX_COMMANDS)]) -> dict[str, Any]:
    """Runs edits and reads in order, as one undo step, all or nothing. A later one may name what an earlier one made.
    Commands that write files or span frames are refused."""
    calls = [(index, _admitted(context, index, call), call.get("params", {})) for index, call in enumerate(commands)]
    # An asset made inside an undo step would be destroyed by Ctrl+Z while the editor still lists it.
    calls.sort(key=lambda call: not call[1].makes_asset)
    foreseen = _foresee(context, calls) if source_control.is_enabled() else []
    changes: list[Change] = []
    if context.dry_run:
        results = {index: _preview(context, index, found, params, changes) for index, found, params in calls}
        return _reply(results, changes, None)
    if any(found.mutating for _, found, _ in calls):
        performing.checkpoint_if_due(context)
    with context.history.step(context.command, context.agent) as step:
        step.checkouts.claim_ahead(foreseen)
        results = {index: _run(context, index, found, params, step) for index, found, params in calls}
        return _reply(results, step.recorded, step.number)


def _blame(error: Exception, index: int, name: str) -> Refusal:
    refusal = as_refusal(error)
    refusal.message = f"commands[{index}] ({name}): {refusal.message}"
    refusal.details["index"] = index
    return refusal


def _admitted(context: Context, index: int, call: Call) -> Command:
    try:
        found = find_command(call["command"])
        found.require_access(context.caller.read_only)
        if not found.in_batch:
            raise Refusal(
                "validation",
                "It writes files, spans frames or steers the history, so it cannot be part of one undo step.",
                "Call it on its own, before or after the batch.",
                allowed=[name for name, other in CATALOG.items() if other.in_batch and other.mutating],
            )
        if own_options := [name for name in EDIT_OPTIONS if call.get("params", {}).get(name, False) is not False]:
            raise Refusal("invalid_arguments", f"It has its own {own_options[0]}.", "Give that to the batch instead.")
        preconditions.require(found.needs, context.history.watcher.facts)
    except Refusal as refusal:
        raise _blame(refusal, index, call["command"]) from None
    return found


def _foresee(context: Context, calls: Sequence[tuple[int, Command, Mapping[str, Any]]]) -> list[Change]:
    """What the commands would change as things stand, so that source control is asked once, and before any edit."""
    scratch = replace(context, dry_run=True, warnings=[], seen={}, written=set())
    plans: dict[tuple[int, str], Sequence[Change]] = {}
    for index, found, params in calls:
        # What `where` selects may depend on the earlier commands. A refusal comes again in its turn.
        with suppress(Refusal):
            if found.mutating and "where" not in params and isinstance(plan := found.call(scratch, params), Plan):
                plans[index, found.name] = plan.changes
    foreseen = [change for changes in plans.values() for change in changes]
    checkout.targets(foreseen)
    for (index, name), changes in plans.items():
        try:
            checkout.require_writable(changes)
        except Refusal as refusal:
            raise _blame(refusal, index, name) from None
    return foreseen


def _run(context: Context, index: int, found: Command, params: Mapping[str, Any], step: OpenStep) -> dict[str, Any]:
    try:
        result = found.call(context, params)
        if isinstance(result, Plan):
            performing.check(context, result)
            applied = performing.apply(context, result, step)
            result = {**result.describe(applied), "change_count": len(applied)}
    except Exception as error:
        raise _blame(error, index, found.name) from None
    return {"command": found.name, **result}


def _preview(
    context: Context, index: int, found: Command, params: Mapping[str, Any], earlier: list[Change]
) -> dict[str, Any]:
    """The engine does not show the earlier commands' work, so a command that names any of it cannot be checked."""
    touched = {name.casefold() for change in earlier for name in _names(change)}
    spelled = json.dumps(params, ensure_ascii=False).casefold()
    unchecked = {"command": found.name, "unchecked": True}
    depends = ("where" in params and bool(earlier)) or any(name in spelled for name in touched)
    try:
        result = found.call(context, params)
        if isinstance(result, Plan):
            performing.check(context, result)
            if any(change.thing in touched for change in result.changes) or (depends and "where" in params):
                return unchecked
            earlier += result.changes
            result = {**result.describe(result.changes), "change_count": len(result.changes)}
    except Refusal as refusal:
        if depends and refusal.code in ("not_found", "ambiguous"):
            return unchecked
        raise _blame(refusal, index, found.name) from None
    return {"command": found.name, **result, **({"unchecked": True} if depends and _uses(params, touched) else {})}


def _uses(params: Mapping[str, Any], touched: set[str]) -> bool:
    named = [params.get(key, []) for key in ("actor", "actors", "target", "targets", "asset_path")]
    return any(name.casefold() in touched for item in named for name in ([item] if isinstance(item, str) else item))


def _names(change: Change) -> list[str]:
    shown = change.describe()
    new_label = shown["after"] if shown.get("property") == "label" else ""
    return [name for name in (change.thing, change.label, change.label.rpartition("/")[2], new_label) if name]


def _reply(results: dict[int, dict[str, Any]], changes: list[Change], step: int | None) -> dict[str, Any]:
    ordered = [results[index] for index in sorted(results)]
    if len(ordered) > _MOST_FULL_RESULTS:
        ordered = [_brief(result) for result in ordered]
    return {"results": ordered, **listed_changes(changes), "step": step}


def _brief(result: dict[str, Any]) -> dict[str, Any]:
    if "change_count" not in result:
        return result
    actor = result.get("actor")
    return {"actor": {"id": actor["id"]}} if actor else {"change_count": result["change_count"]}
