"""Follows launches, closings and packagings, and answers the job commands for them.

Nothing runs in the background: a job's status is read from the process and the bridge whenever someone asks.
"""

import os
from contextlib import suppress
from pathlib import Path

import anyio
import anyio.to_thread

from ue_agent_mcp.catalog import built_in_catalog
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.editor.discovery import read_bridge, state_folder
from ue_agent_mcp.editor.process import is_running
from ue_agent_mcp.envelope import Envelope, Json, Refusal, success, with_warning
from ue_agent_mcp.launching import uat_output
from ue_agent_mcp.launching.job_files import JobFiles, ProcessJob

LAUNCH, CLOSE, PACKAGE = "launch_editor", "close_editor", "package_game"
# The first start of a large project compiles shaders for most of an hour.
GIVE_UP_SECONDS = 3600.0
_LONGEST_WAIT_SECONDS = 48.0  # with one last look, short of the 60 s after which clients give up
_POLL_SECONDS = 0.1
_DEFAULT_PAGE = 50
# The bridge tells each agent of an earlier crash once, so looking under the agent's name would swallow the news.
_ONLOOKER = {"agent": "ue-agent-mcp", "read_only": True}


class ProcessJobs:
    """The jobs of one project. `editor` is a client on that project."""

    def __init__(self, editor: EditorClient, project: Path) -> None:
        self._editor = editor
        self.files = JobFiles(project)

    async def editor_state(self) -> Envelope:
        return await self._editor.state(built_in_catalog().require("get_editor_state"), {}, _ONLOOKER)

    async def launch_under_way(self) -> ProcessJob | None:
        for job in self.files.newest_first():
            if job.command == LAUNCH and (await self.refreshed(job)).reply is None:
                return job
        return None

    async def refreshed(self, job: ProcessJob) -> ProcessJob:
        if job.reply is None:
            looks = {LAUNCH: self._look_at_launch, CLOSE: self._look_at_closing, PACKAGE: self._look_at_packaging}
            await looks[job.command](job)
            if job.reply is not None:
                self.files.save(job)
        return job

    async def wait(self, job: ProcessJob, seconds: float) -> None:
        deadline = anyio.current_time() + min(seconds, _LONGEST_WAIT_SECONDS)
        while (await self.refreshed(job)).reply is None and anyio.current_time() < deadline:
            await anyio.sleep(_POLL_SECONDS * (5 if job.command == PACKAGE else 1))

    async def get_job(self, job: ProcessJob, wait_seconds: float) -> Envelope:
        await self.wait(job, wait_seconds)
        return success({**job.summary(), "reply": job.reply})

    async def cancel_job(self, job: ProcessJob, params: Json, caller: Json) -> Envelope:
        if (await self.refreshed(job)).status == "queued":
            reply = await self._editor.call(built_in_catalog().require("cancel_job"), params, caller)
            await self.refreshed(job)
            return reply
        await self.wait(job, params.get("wait_seconds", 0))
        if job.reply is None:
            raise still_running(job, f"{job.command} has started, and a running command is never stopped.")
        raise Refusal("validation", "The job has already ended.", "get_job gives its reply.")

    async def list_jobs(self, params: Json, caller: Json) -> Envelope:
        """The bridge's jobs and then these, which are older than any that a running editor holds."""
        own = [await self.refreshed(job) for job in self.files.newest_first()]
        cursor = params.get("cursor", "").strip() or "0"
        try:
            reply = await self._editor.call(built_in_catalog().require("list_jobs"), params, caller)
            own = [job for job in own if not (job.held_by_bridge and is_running(job.pid))]
        except Refusal as refusal:
            if not own:
                raise
            reply = with_warning(success({"jobs": [], "total": 0}), f"{refusal.message} Its own jobs are not listed.")
        if not reply["ok"] or not own:
            return reply
        if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
            raise Refusal("invalid_arguments", "list_jobs: that is not a cursor.", "Pass a reply's next_cursor.")
        start, page, total = int(cursor), reply["data"]["jobs"], reply["data"]["total"] + len(own)
        if not reply["data"].get("next_cursor"):
            rest = own[max(0, start - reply["data"]["total"]) :]
            page = [*page, *(job.summary() for job in rest)][: params.get("limit", _DEFAULT_PAGE)]
        end = start + len(page)
        return {**reply, "data": {"jobs": page, "total": total, "next_cursor": str(end) if end < total else None}}

    async def _look_at_launch(self, job: ProcessJob) -> None:
        # The bridge's process counts too: a start script may hand over to the editor and end.
        bridge = read_bridge(self.files.project)
        if bridge and bridge.is_running:
            try:
                state = await self.editor_state()
            except Refusal as refusal:
                job.end({**refusal.envelope(), "warnings": ["The editor has started, and is left running."]})
                return
            if state["revision"] is not None and state["ok"] and state["data"]["state"] != "starting":
                job.end({**outcome(job, pid=bridge.pid, state=state["data"]["state"]), "revision": state["revision"]})
                return
        if not is_running(job.pid) and not (bridge and bridge.is_running and job.seconds < GIVE_UP_SECONDS):
            job.end(self._failure(job, "editor_crashed", "The editor ended before it was seen to be ready."))
        elif job.seconds > GIVE_UP_SECONDS:
            message = f"The editor (process {job.pid}) is left running, but its bridge has never answered."
            job.end(self._failure(job, "editor_unreachable", message))

    async def _look_at_closing(self, job: ProcessJob) -> None:
        if not is_running(job.pid):
            bridge = read_bridge(self.files.project)
            if bridge and bridge.pid == job.pid:  # a clean shutdown removes the file
                job.end(self._failure(job, "editor_crashed", "The editor has ended, but by a crash or by force."))
            else:
                job.end(outcome(job, closed=True))
            return
        job.status = "running"
        if job.held_by_bridge:
            with suppress(Refusal):  # it falls silent as it quits
                get_job = built_in_catalog().require("get_job")
                held = (await self._editor.call(get_job, {"job_id": job.job_id}, _ONLOOKER))["data"] or {}
                if held.get("status") in ("failed", "cancelled"):
                    job.end(held["reply"], held["status"])
                elif held.get("status") == "queued":
                    job.status = "queued"
        if job.status == "running" and job.seconds > GIVE_UP_SECONDS:
            job.end(self._failure(job, "engine_error", f"The editor (process {job.pid}) has not ended."))

    async def _look_at_packaging(self, job: ProcessJob) -> None:
        log, is_alive = Path(job.details["log"]), is_running(job.pid)
        report = await anyio.to_thread.run_sync(lambda: uat_output.read(log, only_recent=is_alive))
        job.progress = report.progress()
        if is_alive and report.exit_code is None:  # after a restart of the computer, the id may be another program's
            return
        report = await anyio.to_thread.run_sync(uat_output.read, log) if is_alive else report
        errors = {"errors": list(report.errors.values())[: uat_output.MOST_ERRORS], "error_count": len(report.errors)}
        if report.exit_code == 0 and any(file.is_file() for file in Path(job.details["output"]).rglob("*")):
            job.end(outcome(job, **errors))
            return
        cause = {None: "was cut short", 0: "left no game"}.get(report.exit_code, f"failed ({report.reason})")
        refusal = Refusal(
            "engine_error",
            f"Packaging {cause} in its {report.stage} stage.",
            f"The first of error.errors tends to cause the rest. All that it printed is in {log}.",
            made_no_changes=False,
            exit_code=report.exit_code,
            log_tail=_tail(log, job.started_at),
        ).envelope()
        job.end({**refusal, "error": refusal["error"] | errors})

    def _failure(self, job: ProcessJob, code: str, message: str) -> Envelope:
        project = self.files.project
        logs = [output_file(project), *(project / "Saved" / "Logs").glob("*.log")]
        return Refusal(
            code,
            message,
            "error.log_tail and the project's Saved/Logs may say why. Tell the person before you launch it again.",
            made_no_changes=False,
            log_tail=[line for log in logs for line in _tail(log, job.started_at)][-24:],
        ).envelope()


def output_file(project: Path) -> Path:
    """Takes what the editor prints, which is all there is of a failure before its log is open."""
    return state_folder(project) / "launch.log"


def outcome(job: ProcessJob, **data: object) -> Envelope:
    reply = success({"changes": [], "step": None, "pid": job.pid, **job.details, **data})
    return {**reply, "warnings": job.warnings} if job.warnings else reply


def still_running(job: ProcessJob, message: str) -> Refusal:
    hint = "Do not send it again. Collect its reply with get_job."
    return Refusal("still_running", message, hint, made_no_changes=False, job_id=job.job_id)


def _tail(log: Path, since: float) -> list[str]:
    try:
        if log.stat().st_mtime < since - 2:  # some file systems keep even seconds only
            return []
        with log.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - 8192))
            lines = file.read().decode("utf-8-sig", errors="replace").splitlines()
    except OSError:
        return []
    return [line[:300] for line in lines if line.strip()][-12:]
