"""MCP prompts: the common routines, which clients offer to the person as slash commands."""

from collections.abc import Mapping
from dataclasses import dataclass

import mcp_types as types
from mcp import MCPError

from ue_agent_mcp.envelope import quote

_UNLISTED = "A command that is not among your tools runs through run_query (reads) or run_command."


@dataclass(frozen=True)
class _Routine:
    title: str
    description: str
    steps: str
    takes_task: bool = False


_ROUTINES = {
    "edit_in_session": _Routine(
        "Edit in a session",
        "Does a task in an agent session, so that all of it can be taken back at once.",
        """\
1. Call get_editor_state. If the editor is not ready, tell me why and stop.
2. Look before you edit: get_world_info, list_actors, get_properties. I may be working in the editor too.
3. Call begin_agent_session, with a name that says what the task is.
4. Edit. Preview anything wide or destructive with dry_run, and put related edits in one batch.
5. Read back what you changed.
6. Sum up from get_agent_session. Save nothing, and leave the session open until I say keep it or roll it back.""",
        takes_task=True,
    ),
    "review_session": _Routine(
        "Review the session",
        "Sums up what agents have done in the open session, and changes nothing.",
        """\
Review the open agent session, and change nothing.
1. Call get_agent_session, get_undo_history with details, and get_pending_edits.
2. Call rollback_agent_session with dry_run, to learn what a rollback would and would not take back.
3. Tell me what was created, changed, saved and deleted, by which agent, and what is still unsaved.""",
    ),
    "roll_back_session": _Routine(
        "Roll back the session",
        "Takes back the open session's work, and spares the person's edits.",
        """\
Take back the open agent session, and keep my own edits.
1. Call rollback_agent_session with dry_run. If anything would be unresolved, tell me and wait.
2. Otherwise call it for real, without include_user_edits.
3. Tell me the verdict, and name all that is in kept_user_edits, saved_on_disk and deleted_not_restored.""",
    ),
    "explain_busy_editor": _Routine(
        "Why is the editor not answering?",
        "Finds out what holds the editor up, and says what would free it.",
        """\
Find out why the editor does not take commands, and change nothing.
1. Call get_editor_state, which answers even while the editor is blocked.
2. For a dialog or a breakpoint, tell me what to close or resume. Only I can do that.
3. For a running command, call list_jobs and wait with get_job. Never send the command again.
4. If it is offline, tell me the reason that it gives, and offer launch_editor.
5. If it is idle, call safety_status and tell me its issues.""",
    ),
    "recover_after_crash": _Routine(
        "Recover after a crash",
        "Opens the editor again, and brings back the agent's work that a crash lost.",
        """\
The editor has crashed. Bring back the agent's lost work.
1. Call get_editor_state. If it is offline, call launch_editor, and wait with get_job if it is still running.
2. Tell me which command the crash interrupted, if a reply names one. Do not repeat that command unasked.
3. Call recover_work with dry_run, and list_checkpoints. Tell me what each would bring back.
4. Once I agree, call recover_work and read back the result. Save nothing.""",
    ),
    "run_headless": _Routine(
        "Run a task headless",
        "Opens the editor with no window, does a task, saves it and closes the editor.",
        """\
1. Call launch_editor with headless, and wait with get_job if it is still running.
2. If the reply says already_running, I may be working in that editor: stop and ask me.
3. Call begin_agent_session, do the task, and read back what you changed. Play needs a window, so it is not available.
4. If all is well, call save_pending_edits and end_agent_session. If not, call rollback_agent_session.
5. Call close_editor, without discard_unsaved, and tell me what was saved.""",
        takes_task=True,
    ),
}
_TASK = types.PromptArgument(name="task", description="What to do, in your own words.", required=True)


def list_prompts() -> types.ListPromptsResult:
    prompts = [
        types.Prompt(name=name, title=it.title, description=it.description, arguments=[_TASK] if it.takes_task else [])
        for name, it in _ROUTINES.items()
    ]
    return types.ListPromptsResult(prompts=prompts)


def get_prompt(name: str, arguments: Mapping[str, str]) -> types.GetPromptResult:
    routine = _ROUTINES.get(name)
    if routine is None:
        raise MCPError(types.INVALID_PARAMS, f"There is no prompt {quote(name)}. There are: {', '.join(_ROUTINES)}.")
    text = f"{routine.steps}\n{_UNLISTED}"
    if routine.takes_task:
        if not (task := arguments.get(_TASK.name, "").strip()):
            raise MCPError(types.INVALID_PARAMS, f"{name} needs the argument `task`: what to do in the editor.")
        text = f"Do this in the Unreal Editor: {task}\n\n{text}"
    message = types.PromptMessage(role="user", content=types.TextContent(type="text", text=text))
    return types.GetPromptResult(description=routine.description, messages=[message])
