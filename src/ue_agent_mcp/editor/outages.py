"""What to tell the caller when the editor gives no answer."""

import os
from dataclasses import dataclass
from pathlib import Path

from ue_agent_mcp.editor.discovery import Bridge, is_bridge_file_locked, state_folder
from ue_agent_mcp.envelope import Json, Refusal

UPDATE_HINT = (
    "Replace the project's Plugins copy of UEAgentBridge with the one from this server's package, or upgrade "
    "ue-agent-mcp if the plugin is the newer, then restart the editor and the server."
)
_START_HINT = (
    "Ask the person to open the project in Unreal Editor with the UEAgentBridge plugin enabled; the server connects "
    "by itself. `ue-agent-mcp serve --mock` works without Unreal."
)
_LOOK_FIRST = "look at get_undo_history and the level before repeating the call"
_LOG_TAIL_BYTES, _LOG_TAIL_LINES, _LOG_LINE_CHARACTERS = 16_384, 12, 300


@dataclass(frozen=True)
class Request:
    """A call that may have reached the bridge."""

    id: str
    command: str
    mutating: bool


class NoBridge(Refusal):
    """Nothing listens for the project, so nothing was sent. Its editor may yet be starting."""

    def __init__(self, message: str) -> None:
        super().__init__("editor_unreachable", message, _START_HINT, retryable=True)


def unreachable(message: str, hint: str = _START_HINT) -> Refusal:
    return Refusal("editor_unreachable", message, hint, retryable=True)


def no_editor(folder: Path | None, crashed: list[Bridge]) -> Refusal:
    if folder and not folder.is_dir():
        return unreachable(f"There is no project at {folder}.", "Give --project a project's folder or its .uproject.")
    if folder and is_bridge_file_locked(folder):
        return unreachable(
            f"{state_folder(folder) / 'bridge.json'} cannot be read: another program holds it open, or it belongs to "
            "another user.",
            "Try again in a moment. If this lasts, ask the person to exclude the project's Saved folder from virus "
            "scans, backups and file sync, and to run the editor and this server as the same user.",
        )
    news = [f"The editor of {bridge.folder} crashed or was killed{_during(bridge)}." for bridge in crashed[:3]]
    return NoBridge(" ".join([f"No editor is running{f' for {folder}' if folder else ''}.", *news]))


def starting(folder: Path, pid: int) -> Refusal:
    return Refusal(
        "editor_busy",
        f"The editor of {folder} is starting (process {pid}), and its bridge is not up yet.",
        "Wait until get_editor_state says ready; a large project takes minutes. If the editor is already open, its "
        "UEAgentBridge plugin is off or has failed: the person can run `ue-agent-mcp doctor`.",
        retryable=True,
        state="starting",
    )


def several_editors(bridges: list[Bridge]) -> Refusal:
    folders = [str(bridge.folder) for bridge in bridges]
    return Refusal(
        "ambiguous",
        f"{len(folders)} editors are running: {', '.join(folders)}.",
        "Choose one with select_project (through run_query), or give the server --project.",
        allowed=folders,
    )


def silent(bridge: Bridge) -> Refusal:
    return Refusal(
        "editor_busy",
        f"The editor is running, but its bridge has stopped answering{_during(bridge)}.",
        "It is frozen, or inside a long engine call. Wait until get_editor_state says ready, then try again.",
        retryable=True,
        state="stalled",
    )


def unanswered(bridge: Bridge, request: Request) -> Refusal:
    if not request.mutating:
        return silent(bridge)
    return Refusal(
        "still_running",
        f"The editor took {request.command} and has stopped answering, so the command may still be running.",
        "Do not repeat it. Wait until get_editor_state says ready, then collect the result with get_job.",
        made_no_changes=False,
        job_id=request.id,
    )


def connection_lost(request: Request) -> Refusal:
    return Refusal(
        "editor_unreachable",
        f"The connection to the editor keeps dropping, so the outcome of {request.command} is unknown.",
        "When get_editor_state answers again, get_job says whether the command ran.",
        retryable=not request.mutating,
        made_no_changes=not request.mutating,
        job_id=request.id,
    )


def closed_during(request: Request) -> Refusal:
    return Refusal(
        "editor_unreachable",
        f"The editor or its bridge shut down before it answered {request.command}.",
        f"Once it is running again, {_LOOK_FIRST if request.mutating else 'repeat the call'}.",
        retryable=not request.mutating,
        made_no_changes=not request.mutating,
    )


def crashed_during(bridge: Bridge, request: Request) -> Refusal:
    running = bridge.running_command()
    if not running:
        message = f"The editor crashed or was killed before it answered {request.command}."
    elif running.get("job_id") == request.id:
        message = f"The editor crashed or was killed while it ran {request.command}."
    else:
        message = f"The editor crashed or was killed{_during(bridge)}, before it answered {request.command}."
    return Refusal(
        "editor_crashed",
        message,
        f"Ask the person to start the editor again. Unsaved work is lost, so {_LOOK_FIRST}.",
        made_no_changes=not request.mutating,
        command=running.get("command", request.command),
        log_tail=_log_tail(bridge.log_folder),
    )


def state_without_bridge(state: str, reason: Refusal) -> Json:
    """The `get_editor_state` data for an editor that cannot speak for itself."""
    return {
        "state": state,
        "ready": False,
        "queued_commands": 0,
        "playing": False if state in ("offline", "starting") else None,
        "seconds_since_tick": None,
        "jobs": [],
        "message": reason.message,
        "hint": reason.hint,
    }


def _during(bridge: Bridge) -> str:
    running = bridge.running_command()
    return f" while it ran {running['command']} for {running.get('agent')}" if running else ""


def _log_tail(folder: Path) -> list[str]:
    try:
        with max(folder.glob("*.log"), key=lambda path: path.stat().st_mtime).open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_TAIL_BYTES))
            lines = log.read().decode("utf-8-sig", errors="replace").splitlines()
    except (OSError, ValueError):
        return []
    return [line[:_LOG_LINE_CHARACTERS] for line in lines if line.strip()][-_LOG_TAIL_LINES:]
