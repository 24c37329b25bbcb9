"""The self-test: the bridge's assumptions and the catalog's examples, tried in this editor on a scratch level.

It is the person's command, so it is in no catalog.
"""

import platform
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from ...engine import editor
from ...errors import Refusal, as_refusal
from ...guards.preconditions import ASSETS_SCANNED, LEVEL_NAMED, NO_PLAY, NOTHING_UNSAVED, Facts
from ...storage import findings
from ...version import BRIDGE_VERSION
from ..context import Context
from ..declare import CATALOG, Command, Effect, Example, personal_command
from .probes import BY_HAND, PROBES
from .stage import Stage, expect, scratch_stage


@personal_command(Effect.CONTROL, Example(), needs=[NO_PLAY, LEVEL_NAMED, NOTHING_UNSAVED, ASSETS_SCANNED])
def selftest(context: Context) -> dict[str, Any]:
    """Tries each assumption about the engine, and each reversible command with its undo."""
    if editor.source_control_provider():
        raise Refusal(
            "validation",
            "Source control is on, and would be left with the self-test's scratch files marked for add.",
            "Disable it in the editor's Revision Control menu while the self-test runs.",
        )
    project, history = context.runtime.project, context.history
    try:
        with scratch_stage(context) as stage:
            probes = [_outcome(stage, probe.__name__, probe.__doc__ or "", probe) for probe in PROBES]
            examples = [
                _outcome(stage, found.name, "Its example runs, and undo takes it back.", partial(_try_example, found))
                for found in CATALOG.values()
                if found.effect is Effect.EDIT
                and found.is_built_in
                and found.example.in_selftest
                and _is_offered(found, history.watcher.facts)
            ]
    finally:
        history.watcher.observe(by_agent=True)
    failed = [row["name"] for row in probes if row["status"] == "fail"]
    findings.write(project.state_folder, project.engine_version, failed)
    history.watcher.set_failed_probes(failed)
    for row in probes:
        dependants = [found.name for found in CATALOG.values() if row["name"] in (need.name for need in found.needs)]
        row["switched_off"] = sorted(dependants) if row["problem"] else []
    return {
        "engine": project.engine_version,
        "bridge_version": BRIDGE_VERSION,
        "system": f"{platform.system()} {platform.release()}, Python {platform.python_version()}",
        "probes": probes,
        "examples": examples,
        "by_hand": BY_HAND,
    }


def _is_offered(found: Command, facts: Facts) -> bool:
    """Whether this editor has the version, the plugins and the window that the example needs."""
    commands = [found, *(CATALOG[name] for name, _ in found.example.setup)]
    needs = (need for command in commands for need in command.needs)
    return not any(need.fault(facts) for need in needs if need.name.startswith(("engine_", "plugin_", "live_editor")))


def _outcome(stage: Stage, name: str, claim: str, attempt: Callable[[Stage], None]) -> dict[str, Any]:
    started, problem = time.monotonic(), None
    try:
        stage.reset()
        started = time.monotonic()
        attempt(stage)
    except Exception as error:
        problem = as_refusal(error).message
    seconds = round(time.monotonic() - started, 2)
    return {
        "name": name,
        "claim": claim,
        "status": "fail" if problem else "pass",
        "problem": problem,
        "seconds": seconds,
    }


def _try_example(found: Command, stage: Stage) -> None:
    for name, params in found.example.setup:
        stage.run(name, **stage.adapted(params))
    before = stage.state()
    stage.run(found.name, **stage.adapted(found.example.params))
    expect(stage.state() != before, "The example changed nothing.")
    stage.run("undo")
    stage.expect_state(before, "after undo")
