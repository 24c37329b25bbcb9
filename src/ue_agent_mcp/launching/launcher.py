"""`launch_editor` and `close_editor`, called directly or through `start_job`."""

import copy
from pathlib import Path

import anyio

from ue_agent_mcp import controls
from ue_agent_mcp.catalog import built_in_catalog
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.editor.discovery import Bridge, project_folder, read_bridge
from ue_agent_mcp.editor.process import is_running
from ue_agent_mcp.envelope import Envelope, Json, Refusal, quote, success
from ue_agent_mcp.launching.job_files import ProcessJob
from ue_agent_mcp.launching.jobs import CLOSE, LAUNCH, ProcessJobs, outcome, output_file, still_running
from ue_agent_mcp.launching.plan import plan_launch
from ue_agent_mcp.launching.spawn import spawn_detached

ANSWER_WITHIN_SECONDS = 25.0


async def launch(editor: EditorClient, params: Json, agent: str, *, as_job: bool) -> Envelope:
    deadline = anyio.current_time() + ANSWER_WITHIN_SECONDS
    project = _project_to_launch(editor, params.get("project"))
    # A client of its own, so that the server turns to this project only once nothing has refused.
    controls.require_access(project, agent)
    async with EditorClient(project) as client:
        jobs = ProcessJobs(client, project)
        job = await _begin_launch(jobs, params, agent)
        if not params.get("dry_run"):
            editor.selection.folder = project
        if as_job:
            jobs.files.add(job)
            return success({"changes": [], "step": None, **job.summary()})
        return await _reply_by(deadline, jobs, job)


async def obstacle(editor: EditorClient) -> Refusal | None:
    """What would refuse `launch_editor` now."""
    try:
        await launch(editor, {"dry_run": True}, "", as_job=False)
    except Refusal as refusal:
        return refusal
    return None


async def close(editor: EditorClient, params: Json, caller: Json) -> Envelope:
    """The bridge judges the request. If it agrees it goes without a reply, and the process's end is the answer."""
    deadline = anyio.current_time() + ANSWER_WITHIN_SECONDS
    bridge, jobs = await _about_to_close(editor)
    try:
        reply = await editor.call(built_in_catalog().require(CLOSE), params, caller)
    except Refusal as refusal:
        reply = refusal.envelope()
    if params.get("dry_run") or not _may_be_quitting(reply):
        return reply
    job = ProcessJob(CLOSE, caller["agent"], bridge.pid)
    if held := reply["error"].get("job_id"):
        job.job_id, job.held_by_bridge = held, True
    jobs.files.add(job)
    return await _reply_by(deadline, jobs, job)


async def start_closing(editor: EditorClient, params: Json, caller: Json) -> Envelope:
    """`start_job` for `close_editor`: the bridge queues it, and a file under the same id outlasts the bridge."""
    bridge, jobs = await _about_to_close(editor)
    job = ProcessJob(CLOSE, caller["agent"], bridge.pid)
    try:
        reply = await editor.call(built_in_catalog().require("start_job"), params, caller)
        if not reply["ok"] or params.get("dry_run") or params.get("params", {}).get("dry_run"):
            return reply
        job.job_id, job.held_by_bridge = reply["data"]["job_id"], True
    except Refusal as refusal:
        if refusal.made_no_changes or read_bridge(bridge.folder) == bridge:
            raise
        reply = success({"changes": [], "step": None, **job.summary()})  # it quit faster than it could answer
    jobs.files.add(job)
    return reply


async def _about_to_close(editor: EditorClient) -> tuple[Bridge, ProcessJobs]:
    bridge = editor.selection.locate()
    jobs = ProcessJobs(editor, bridge.folder)
    await jobs.launch_under_way()  # settles a launch that nobody has collected, which would later look like a crash
    return bridge, jobs


def _may_be_quitting(reply: Envelope) -> bool:
    lost = ("editor_unreachable", "editor_crashed", "still_running")
    return not reply["ok"] and reply["error"]["code"] in lost and not reply["error"]["made_no_changes"]


async def _reply_by(deadline: float, jobs: ProcessJobs, job: ProcessJob) -> Envelope:
    await jobs.wait(job, deadline - anyio.current_time())
    if job.reply is None:
        doing = "starting" if job.command == LAUNCH else "closing"
        raise still_running(job, f"The editor is still {doing}, and goes on.")
    return job.reply


def _project_to_launch(editor: EditorClient, project: str | None) -> Path:
    if project is None:
        try:
            return editor.selection.folder or editor.selection.locate().folder
        except Refusal:
            raise Refusal(
                "invalid_arguments",
                "launch_editor does not know which project to open.",
                "Pass `project`: its folder or .uproject. The person can also give the server --project.",
            ) from None
    if not project.isprintable():
        raise Refusal("invalid_arguments", f"{quote(project)} is not a path.", "Give a project's folder or .uproject.")
    trial = copy.copy(editor.selection)
    try:
        trial.choose(project)
    except Refusal as refusal:
        if refusal.code != "not_found":  # which only says that its editor is not running
            raise
        return project_folder(project)
    assert trial.folder
    return trial.folder


async def _begin_launch(jobs: ProcessJobs, params: Json, agent: str) -> ProcessJob:
    """A new job, the one that is under way, or one that has ended because there is nothing to start."""
    project, dry_run = jobs.files.project, params.get("dry_run", False)
    under_way = await jobs.launch_under_way()
    state = await jobs.editor_state()
    if params.get("expected_revision", state["revision"]) != state["revision"]:
        raise Refusal(
            "revision_conflict",
            f"The editor is not at revision {params['expected_revision']}.",
            "Leave expected_revision out: an editor that is not running has no revision.",
        )
    if under_way and not dry_run:
        return under_way
    job = ProcessJob(LAUNCH, agent, 0, {"project": str(project), **({"dry_run": True} if dry_run else {})})
    if under_way or state["data"]["state"] != "offline":
        bridge = read_bridge(project)
        pid = under_way.pid if under_way else bridge.pid if bridge and bridge.is_running else None
        if pid is None:  # the person has opened it, and it has no bridge yet
            raise Refusal("editor_busy", state["data"]["message"], state["data"]["hint"], retryable=True)
        if "headless" in params:
            job.warnings.append("The editor was running already, so `headless` had no effect.")
        now = "starting" if under_way else state["data"]["state"]
        job.end({**outcome(job, pid=pid, already_running=True, state=now), "revision": state["revision"]})
        return job
    plan = plan_launch(project, params.get("headless", False))
    job.details |= {"already_running": False, **plan.details()}
    if dry_run:
        job.end(outcome(job, pid=None))
        return job
    try:
        with jobs.files.launching_alone():
            # Another call may have launched while this one waited for the state.
            for other in jobs.files.newest_first():
                if other.command == LAUNCH and other.reply is None and is_running(other.pid):
                    return other
            job.pid, job.warnings = spawn_detached(plan.command_line, project, output_file(project))
            jobs.files.add(job)
    except OSError as error:
        raise Refusal(
            "engine_error",
            f"{plan.program[0]} could not be started: {error}",
            "Ask the person to check that it is the editor's executable, and that the project's folder is writable.",
        ) from None
    return job
