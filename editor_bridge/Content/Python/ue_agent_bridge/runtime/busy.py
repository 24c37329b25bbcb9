"""What to tell an agent whose command the editor cannot start."""

from typing import Any

from ..errors import Refusal

NEEDS_THE_PERSON = ("dialog", "halted_at_breakpoint")

_OR_QUEUE = " Or use start_job, which waits."
_EXPLANATIONS = {
    "dialog": ("A dialog is open in the editor.", "Ask the person to answer it, then try again."),
    "halted_at_breakpoint": (
        "The editor is halted at a Blueprint breakpoint.",
        "Ask the person to resume or stop, then try again.",
    ),
    "slow_task": ("The editor is showing a progress bar.", "Wait for it to end; get_editor_state says when."),
    "running_command": ("The editor is running {running_command}.", "Wait for it to end; get_editor_state says when."),
    "starting": ("The editor is still starting.", "Try again in a few seconds."),
    "stalled": (
        "The editor has not ticked for {seconds_since_tick:.0f} s.",
        "It may be loading or saving, or showing a file picker. If this lasts, ask the person to look for a dialog.",
    ),
    "mid_gesture": ("The person is in the middle of an edit, such as a drag.", "Try again in a moment."),
    "idle": ("{queued_commands} commands are waiting for the editor.", "Try again in a moment."),
}


def busy_refusal(state: dict[str, Any]) -> Refusal:
    cause = "mid_gesture" if state["state"] == "idle" and state["person_editing"] else state["state"]
    message, hint = _EXPLANATIONS[cause]
    return Refusal(
        "editor_busy",
        message.format(**state) + " This command did not run, and will not.",
        hint + _OR_QUEUE,
        retryable=True,
        state=state["state"],
    )
