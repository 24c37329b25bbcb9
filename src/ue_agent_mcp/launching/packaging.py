"""`package_game`: the Unreal Automation Tool as a process of its own. It reads the saved files, and needs no editor."""

import re
import sys
from contextlib import suppress
from pathlib import Path

import anyio

from ue_agent_mcp import controls
from ue_agent_mcp.catalog import built_in_catalog
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.editor.discovery import state_folder
from ue_agent_mcp.editor.process import is_running
from ue_agent_mcp.envelope import Envelope, Json, Refusal, quote, success
from ue_agent_mcp.launching.job_files import ProcessJob
from ue_agent_mcp.launching.jobs import PACKAGE, ProcessJobs, outcome, still_running
from ue_agent_mcp.launching.launcher import ANSWER_WITHIN_SECONDS
from ue_agent_mcp.launching.plan import project_and_engine
from ue_agent_mcp.launching.spawn import spawn_detached

RUN_UAT = "Engine/Build/BatchFiles/RunUAT." + ("bat" if sys.platform == "win32" else "sh")
THIS_PLATFORM = {"win32": "Win64", "darwin": "Mac"}.get(sys.platform, "Linux")
# The editor's own binaries are in use, so they are not built.
_FLAGS = "-build -cook -stage -pak -package -archive -nocompileeditor -skipbuildeditor -noP4 -unattended -utf8output"


async def package(editor: EditorClient, params: Json, caller: Json, *, as_job: bool) -> Envelope:
    deadline = anyio.current_time() + ANSWER_WITHIN_SECONDS
    project = editor.selection.folder or editor.selection.locate().folder
    if not caller.get("person"):
        controls.require_access(project, caller["agent"])
    jobs = ProcessJobs(editor, project)
    job = ProcessJob(PACKAGE, caller["agent"], 0, _plan(project, params))
    await _look_at_editor(editor, job, params, caller)
    await _require_no_other(jobs)
    if params.get("dry_run"):
        job.end(outcome(job, pid=None, dry_run=True))
        if as_job:
            jobs.files.add(job)
    else:
        _start(jobs, job)
    if as_job:
        return success({"changes": [], "step": None, **job.summary()})
    await jobs.wait(job, deadline - anyio.current_time())
    if job.reply is None:
        raise still_running(job, "Packaging goes on, and can take an hour.")
    return job.reply


def _plan(project: Path, params: Json) -> Json:
    file, engine = project_and_engine(project)
    if not (engine / RUN_UAT).is_file():
        raise Refusal("not_found", f"{engine} has no {RUN_UAT}.", "Ask the person to repair the engine's installation.")
    platform, configuration = params.get("platform", THIS_PLATFORM), params.get("configuration", "Development")
    output = state_folder(project) / "packaged" / f"{platform}-{configuration}"
    levels = [_level(project, name) for name in params.get("levels", ())]
    command_line = [
        str(engine / RUN_UAT),
        "BuildCookRun",
        f"-project={file}",
        f"-platform={platform}",
        f"-clientconfig={configuration}",
        f"-archivedirectory={output}",
        *([f"-map={'+'.join(levels)}"] if levels else []),
        *_FLAGS.split(),
    ]
    # cmd.exe reads a batch file's arguments as commands, however they are quoted.
    if RUN_UAT.endswith(".bat") and (sign := re.search(r'[&|<>^%!"]', " ".join(command_line))):
        hint = "Ask the person to package from the editor, or to rename the folder."
        raise Refusal("validation", f"The project's or the engine's path has a {sign[0]}, which RunUAT misreads.", hint)
    log = state_folder(project) / "packaging.log"
    return {"output": str(output), "log": str(log), "command_line": command_line}


def _level(project: Path, name: str) -> str:
    match = re.fullmatch(r"(?:[\w./]+')?/Game/([\w/-]+)(?:\.[\w-]+)?'?", name.strip())
    if not (match and project.joinpath("Content", *f"{match[1]}.umap".split("/")).is_file()):
        raise Refusal("not_found", f"{quote(name)} is no saved level of the project.", "Give one like /Game/Maps/Main.")
    return f"/Game/{match[1]}"


async def _look_at_editor(editor: EditorClient, job: ProcessJob, params: Json, caller: Json) -> None:
    revision = None
    with suppress(Refusal):
        info = await editor.call(built_in_catalog().require("get_world_info"), {}, caller)
        revision = info["revision"]
        if not info["ok"]:
            job.warnings.append("The editor is busy, and could not say whether it has unsaved work.")
        elif unsaved := info["data"]["unsaved"]:
            job.warnings.append(f"The package lacks the unsaved changes in {', '.join(unsaved[:10])}.")
    if params.get("expected_revision", revision) != revision:
        message = f"The editor is not at revision {params['expected_revision']}."
        raise Refusal("revision_conflict", message, "Read what you depend on again, then retry with the new revision.")


async def _require_no_other(jobs: ProcessJobs) -> None:
    """Also settles one that nobody has collected, whose log the next would overwrite."""
    for job in jobs.files.newest_first():
        if job.command == PACKAGE and (await jobs.refreshed(job)).reply is None:
            raise _one_at_a_time(job)


def _one_at_a_time(job: ProcessJob) -> Refusal:
    hint = f"Wait for it with get_job, whose job_id is {job.job_id}."
    return Refusal("conflict", "The game is being packaged already.", hint, retryable=True)


def _start(jobs: ProcessJobs, job: ProcessJob) -> None:
    command_line = job.details["command_line"]
    try:
        with jobs.files.launching_alone():
            for other in jobs.files.newest_first():
                if other.command == PACKAGE and other.reply is None and is_running(other.pid):
                    raise _one_at_a_time(other)
            job.pid, is_tied = spawn_detached(command_line, jobs.files.project, Path(job.details["log"]))
            job.warnings += ["Windows may end the packaging when the MCP client exits."] if is_tied else []
            jobs.files.add(job)
    except OSError as error:
        hint = "Ask the person to check the engine's installation, and that the project's folder is writable."
        raise Refusal("engine_error", f"{command_line[0]} could not be started: {error}", hint) from None
