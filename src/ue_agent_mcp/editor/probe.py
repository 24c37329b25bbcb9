"""Tells from the editor's windows what holds it up, which the bridge cannot. It only looks, and answers no dialog."""

from collections.abc import Callable

from ue_agent_mcp.editor.windows import Window, windows_of
from ue_agent_mcp.envelope import Json, quote

NATIVE_DIALOG_CLASS = "#32770"
SLATE_CLASS = "UnrealWindow"

# Three frames of an editor in the background.
_FRAMES_STOPPED_SECONDS = 1.0
_NOT_RUN = " This command did not run, and will not."
_HINT = "Ask the person to answer it, then try again."


class WindowProbe:
    def __init__(self, list_windows: Callable[[int], list[Window]] = windows_of) -> None:
        self._list_windows = list_windows

    def refine(self, pid: int, state: Json) -> Json:
        """`get_editor_state` data, with what the windows add. While frames advance they are not looked at."""
        if not _frames_have_stopped(state):
            return state
        windows = self._list_windows(pid)
        if native := next(filter(_is_modal_native_dialog, windows), None):
            return _held_by(native, "system_dialog", state)
        # A floating asset editor looks just like a Slate dialog, so only the bridge's ticks can say that one is open.
        # Slate keeps it in front of the editor's other windows.
        if state["state"] == "dialog" and (slate := next(filter(_may_be_slate_dialog, windows), None)):
            return _held_by(slate, "dialog", state)
        return state


def explain_busy(probe: WindowProbe, pid: int, error: Json) -> Json:
    """The fields to replace in an `editor_busy` error, if a dialog is its cause."""
    if error["code"] != "editor_busy" or error.get("state") not in ("stalled", "dialog", "starting", "running_command"):
        return {}
    bare = {"state": error["state"], "seconds_since_tick": None}
    refined = probe.refine(pid, bare)
    if refined == bare:
        return {}
    outcome = _NOT_RUN if error["message"].endswith(_NOT_RUN) else ""
    return {
        "state": refined["state"],
        "dialog": refined["dialog"],
        "message": _sentence(refined["state"], refined["dialog"]) + outcome,
        # The bridge's hint for a dialog is already right, and names start_job.
        "hint": error["hint"] if error["state"] == "dialog" else _HINT,
    }


def _frames_have_stopped(state: Json) -> bool:
    silence = state["seconds_since_tick"]
    return state["state"] == "dialog" or silence is None or silence >= _FRAMES_STOPPED_SECONDS


def _is_modal_native_dialog(window: Window) -> bool:
    return window.class_name == NATIVE_DIALOG_CLASS and not window.owner_takes_input


def _may_be_slate_dialog(window: Window) -> bool:
    """The main window has no owner. Menus, tooltips and progress bars have no caption."""
    return window.class_name == SLATE_CLASS and window.is_owned and window.has_caption


def _held_by(window: Window, name: str, state: Json) -> Json:
    title = window.title or None
    return {**state, "state": name, "ready": False, "dialog": title, "message": _sentence(name, title), "hint": _HINT}


def _sentence(state: str, title: str | None) -> str:
    kind = "A system dialog" if state == "system_dialog" else "A dialog"
    return f"{kind} is open in the editor{f': {quote(title)}' if title else ''}."
