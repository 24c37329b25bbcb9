"""Whether it is safe to act now, and what this editor can do."""

import time
from typing import Annotated, Any

from ..engine import editor
from ..guards.preconditions import (
    ASSETS_SCANNED,
    LEVEL_NAMED,
    LEVEL_SAVED,
    LIVE_EDITOR,
    NO_PLAY,
    NOTHING_UNSAVED,
    Facts,
    Precondition,
)
from .arguments import Name
from .beyond_reach import CANNOT
from .context import Context
from .declare import CATALOG, Effect, Example, canonical_name, command
from .schema import Arg

_CONDITIONS = (NO_PLAY, ASSETS_SCANNED, LEVEL_SAVED, LEVEL_NAMED, NOTHING_UNSAVED, LIVE_EDITOR)
_PLUGINS = {"niagara": "Niagara", "pcg": "PCG", "sequencer": "SequencerScripting", "remote_control": "RemoteControl"}


def _guard(name: str, fault: str | None, otherwise: str) -> dict[str, str]:
    return {"guard": name, "message": fault or otherwise, "status": "fail" if fault else "pass"}


def _evaluated(precondition: Precondition, facts: Facts) -> dict[str, str]:
    return {
        "check": precondition.check,
        "remedy": precondition.remedy,
        "priority": precondition.priority,
        "source": precondition.source,
        "status": "fail" if precondition.fault(facts) else "pass",
    }


def _blocked(state: dict[str, Any], *, edits: bool = True) -> str | None:
    if edits and state["person_editing"]:
        return "The person is in the middle of an edit, such as a drag."
    return None if state["ready"] else f"The editor is not free: its state is {state['state']}."


@command(Effect.READ, Example({"operation": "open_level"}), listed=True, game_thread=False)
def safety_check(
    context: Context, operation: Annotated[Name, Arg("A command, or an engine Class.function.")]
) -> dict[str, Any]:
    """Says whether a command may run now, by the checks that guard the real run. To check its arguments too, call it
    with dry_run."""
    found = CATALOG.get(canonical_name(operation))
    facts, state = context.runtime.recent_facts(), context.runtime.editor_state()
    # What is not in the catalog is judged as an edit.
    needs = found.needs if found else [NO_PLAY]
    mutating = found.mutating if found else True
    edits = found is None or found.needs_write_access
    stopped = context.runtime.controls.read().obstacle(context.agent, edits=mutating)
    guards = [
        _guard(
            "pie_active",
            NO_PLAY.fault(facts) if NO_PLAY in needs else None,
            "Play is running, which this does not mind." if facts.playing else "Play is not running.",
        ),
        _guard("garbage_collecting", None, "Commands start only on a tick, and none comes during garbage collection."),
        _guard(
            "editor_free",
            _blocked(state, edits=mutating) if not found or found.game_thread else None,
            "It can start now.",
        ),
        _guard(
            "read_only",
            "This connection is read-only." if context.caller.read_only and edits else None,
            "This connection may run it.",
        ),
        _guard("paused", stopped.message if stopped else None, "The person has not stopped it."),
    ]
    preconditions = [_evaluated(precondition, facts) for precondition in needs]
    if found is None:
        context.warnings.append(f"{operation!r} is not a command, so only the guards for any edit were checked.")
    return {
        "operation": found.name if found else operation,
        "registered": found is not None,
        "mutating": mutating,
        "verdict": "unsafe" if any(check["status"] == "fail" for check in guards + preconditions) else "safe",
        "guards": guards,
        "preconditions": preconditions,
        "knowledge_available": None,  # the server has the index, and fills this in
        "seconds_since_checked": round(time.monotonic() - facts.seen_at, 2),
    }


@command(Effect.READ, Example(), game_thread=False)
def safety_status(context: Context) -> dict[str, Any]:
    """Gives the conditions that make edits unsafe now. What the engine cannot tell is null."""
    facts, state = context.runtime.recent_facts(), context.runtime.editor_state()
    paused = "The person has paused all agents." if state["paused"] else None
    issues = [issue for issue in (NO_PLAY.fault(facts), ASSETS_SCANNED.fault(facts), _blocked(state), paused) if issue]
    return {
        "pie_active": facts.playing,
        # No tick comes during garbage collection, so only an editor that ticks is known not to be in one.
        "gc_running": False if state["ready"] else None,
        "world_partition": {"enabled": facts.partitioned, "initialized": None, "world": facts.level},
        "blueprints_compiling": None,
        "compiling_blueprints": None,
        "knowledge": None,  # the server has the index, and fills this in
        "conditions": {
            **{condition.name: not condition.fault(facts) for condition in _CONDITIONS},
            "level_partitioned": facts.partitioned,
        },
        "verdict": "unsafe" if issues else "safe",
        "issues": issues,
        "seconds_since_checked": round(time.monotonic() - facts.seen_at, 2),
    }


@command(Effect.READ, Example())
def get_capabilities(context: Context) -> dict[str, Any]:
    """Says which of the engine's optional subsystems this editor has, and what no command can do."""
    plugins = editor.enabled_plugins()
    provider = editor.source_control_provider()
    subsystems = {name: plugin in plugins for name, plugin in _PLUGINS.items()}
    subsystems |= {"landscape": editor.has_class("LandscapeProxy"), "source_control": provider is not None}
    return {
        "engine": context.runtime.project.engine_version,
        "headless": editor.is_headless(),
        "subsystems": subsystems,
        "source_control_provider": provider,
        "cannot": CANNOT,
    }
