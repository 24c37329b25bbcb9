"""What the page shows. All but `status` need the editor's game thread."""

from pathlib import Path
from typing import Any

from ue_agent_mcp import approvals, controls
from ue_agent_mcp.editor.discovery import state_folder
from ue_agent_mcp.envelope import Json
from ue_agent_mcp.panel import wording
from ue_agent_mcp.panel.person import Person
from ue_agent_mcp.panel.values import one_line, visible

PAGE_STEPS = 50
PAGE_ITEMS = 6
# The game thread takes about 3 µs over each change on a page, so a page of huge steps is refreshed less often.
_CHANGES_READ_A_SECOND = 10_000
_OWN_READS = ("get_activity", "list_trash", "list_checkpoints")

# For each state of the editor: its name, and what the person should know or do.
_STATES = {
    "idle": ("Editor ready", None),
    "running_command": ("Working", None),
    "starting": ("Editor starting", "The editor is starting. A large project takes some minutes."),
    "dialog": ("Waiting for you", "A dialog is open in the editor. Agents wait until you answer it."),
    "system_dialog": ("Waiting for you", "A system dialog is open in the editor. Agents wait until you answer it."),
    "halted_at_breakpoint": ("Waiting for you", "The editor is halted at a breakpoint. Agents wait until you resume."),
    "slow_task": ("Editor busy", "The editor is showing a progress bar. Agents wait until it ends."),
    "stalled": ("Editor not responding", "The editor may be loading or saving, or a file picker may be open."),
    "offline": ("Editor closed", "Open the project in Unreal Editor, and this page connects by itself."),
}


async def status(person: Person) -> Json:
    state = (await person.call("get_editor_state"))["data"]
    if state["state"] == "running_command" and state.get("running_command") in _OWN_READS:
        state |= {"state": "idle", "running_command": None}
    current = controls.read(person.project)
    name, advice = _STATES.get(state["state"], ("Editor busy", state.get("message")))
    if command := state.get("running_command"):
        name = f"{name}: {wording.plain_name(command).lower()}"
    elif state["state"] == "idle" and state["playing"]:
        name = "Playing in the editor"
    return {
        "project": _project_name(person.project),
        "state": state["state"],
        "state_name": name,
        "advice": advice and _with_detail(advice, state),
        "paused": current.paused,
        "revoked": sorted(current.revoked),
        "agents": [agent for agent in state.get("agents", ()) if agent != wording.PERSON],
        "approvals": list(map(_approval, approvals.waiting(person.project))),
        "jobs": list(map(_job, state["jobs"])),
        "marks": _marks(person.project),
    }


def _project_name(project: Path) -> str:
    return next((file.stem for file in project.glob("*.uproject")), project.name)


def _with_detail(advice: str, state: Json) -> str:
    if state.get("dialog"):
        return f"{advice} Its title is “{one_line(state['dialog'])}”."
    return f"The editor crashed, or was ended by force. {advice}" if "crashed" in state.get("message", "") else advice


def _approval(request: approvals.Request) -> Json:
    return {
        "token": request.token,
        "who": wording.who(request.agent),
        "action": wording.plain_name(request.command),
        "loss": visible(request.loss),
        "expires_at": request.expires_at,
        "can_allow_for_session": request.can_allow_for_session,
    }


def _job(job: Json) -> Json:
    return {
        "job_id": job["job_id"],
        "title": wording.plain_name(job["command"]),
        "who": wording.who(job["agent"]),
        "status": job["status"],
        "seconds": job["seconds"],
        "progress": job.get("progress"),
    }


def _marks(project: Path) -> Json:
    """For each list, a text that changes whenever the list does. They come from files, at no cost to the editor.

    The revision would not do: every click in the editor raises it, and beginning a session does not.
    """
    folder = state_folder(project)
    journal = max(folder.glob("journal/*.log"), default=folder)
    return {
        "timeline": _mark(journal) + _mark(folder / "trash"),
        "trash": _mark(folder / "trash"),
        "checkpoints": _mark(folder / "checkpoints"),
    }


def _mark(path: Path) -> str:
    try:
        found = path.stat()
    except OSError:
        return ""
    return f"{found.st_size}@{found.st_mtime_ns};"


async def timeline(person: Person, **filters: Any) -> Json:
    data = (await person.call("get_activity", **{"limit": PAGE_STEPS, **filters}))["data"]
    sessions = [{**s, "name": one_line(s["name"]), "who": wording.who(s["agent"])} for s in data["sessions"]]
    rest = sum(step["change_count"] for step in data["steps"]) / _CHANGES_READ_A_SECOND
    return {**data, "steps": list(map(wording.step, data["steps"])), "sessions": sessions, "rest_seconds": rest}


async def trash(person: Person, cursor: str | None = None) -> Json:
    data = (await person.call("list_trash", limit=PAGE_ITEMS, cursor=cursor))["data"]
    rows = [
        {"id": i["item"], "name": wording.short_name(i["name"]), "path": one_line(i["name"]), "at": i["deleted_at"]}
        for i in data["items"]
    ]
    return {"rows": rows, "total": data["total"], "next_cursor": data["next_cursor"]}


async def checkpoints(person: Person, cursor: str | None = None) -> Json:
    data = (await person.call("list_checkpoints", limit=PAGE_ITEMS, cursor=cursor))["data"]
    rows = [
        {"id": c["checkpoint"], "name": one_line(c["name"]), "automatic": c["automatic"], "at": c["at"]}
        for c in data["checkpoints"]
    ]
    return {"rows": rows, "total": data["total"], "next_cursor": data["next_cursor"]}
