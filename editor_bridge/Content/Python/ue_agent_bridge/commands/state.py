"""The editor's state, and jobs. These answer even while the editor is blocked."""

import os
import time
from typing import Annotated, Any

from ..version import BRIDGE_VERSION, PROTOCOL
from .arguments import CommandName, CommandParams, Cursor, Limit, page
from .context import Context
from .declare import CATALOG, Effect, Example, command, find_command
from .schema import Arg

JobId = Annotated[str, Arg(minLength=1, maxLength=100)]

# Clients give up on a call after 60 s.
_LONGEST_WAIT_SECONDS = 50
_A_JOB = [("start_job", {"command": "get_world_info"})]


@command(Effect.READ, Example(), listed=True, game_thread=False)
def get_editor_state(context: Context) -> dict[str, Any]:
    """Says at once whether the editor is free (`ready`), and if not, why: a dialog, a progress bar, a breakpoint, a
    running command. Call it first, and after any editor_busy."""
    return context.runtime.editor_state()


@command(Effect.READ, Example(), game_thread=False)
def ping(context: Context) -> dict[str, Any]:
    """Gives the bridge's and the engine's versions, how long the bridge has run, and which of the studio's own
    commands have loaded."""
    runtime = context.runtime
    return {
        "bridge_version": BRIDGE_VERSION,
        "protocol": PROTOCOL,
        "engine": runtime.project.engine_version,
        "project": str(runtime.project.file),
        "pid": os.getpid(),
        "uptime_seconds": round(time.monotonic() - runtime.started_at, 1),
        "studio_commands": sorted(name for name, found in CATALOG.items() if not found.is_built_in),
        "studio_problems": runtime.studio_problems,
        "settings_problems": runtime.settings.problems(),
    }


@command(Effect.CONTROL, Example({"command": "build_navigation"}), listed=True, destructive=True, game_thread=False)
def start_job(context: Context, command: CommandName, params: CommandParams | None = None) -> dict[str, Any]:
    """Runs any command in the background, and gives a job id for get_job. The job waits for as long as the editor is
    busy."""
    inherited = {"dry_run": context.dry_run or None, "expected_revision": context.expected_revision}
    options = {name: value for name, value in inherited.items() if value is not None and find_command(command).mutating}
    return context.runtime.start_job(command, {**(params or {}), **options}, context.caller)


@command(Effect.READ, Example({"job_id": "$job_id", "wait_seconds": 10}, setup=_A_JOB), listed=True, game_thread=False)
def get_job(
    context: Context,
    job_id: JobId,
    wait_seconds: Annotated[float, Arg("Wait this long for it to end.", minimum=0, maximum=60)] = 0,
) -> dict[str, Any]:
    """Gives a job's status and, once it has ended, its command's reply."""
    return context.runtime.job(job_id, min(wait_seconds, _LONGEST_WAIT_SECONDS))


@command(
    Effect.CONTROL,
    Example({"job_id": "$job_id"}, setup=[("start_job", {"command": "build_navigation"}), *_A_JOB]),
    game_thread=False,
)
def cancel_job(
    context: Context,
    job_id: JobId,
    wait_seconds: Annotated[
        float, Arg("If it is already running, wait this long for it to end.", minimum=0, maximum=60)
    ] = 0,
) -> dict[str, Any]:
    """Cancels a job that is still queued. A running command is never stopped."""
    if context.runtime.job(job_id, 0)["status"] == "running":
        context.runtime.job(job_id, min(wait_seconds, _LONGEST_WAIT_SECONDS))
    return context.runtime.cancel_job(job_id, context.dry_run)


@command(Effect.READ, Example(setup=_A_JOB), game_thread=False)
def list_jobs(context: Context, limit: Limit = 50, cursor: Cursor | None = None) -> dict[str, Any]:
    """Lists the recent jobs, newest first."""
    return page("jobs", context.runtime.jobs(), lambda job: job, limit, cursor)
