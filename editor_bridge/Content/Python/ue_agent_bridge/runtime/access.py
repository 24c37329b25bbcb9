"""Who may call what, by the connection and by the person's switches."""

from ..commands import Command
from ..commands.context import Caller
from ..errors import Refusal
from ..guards.controls import Switches

# By these an agent learns that it is revoked, and what became of its jobs.
_OPEN_TO_ALL = ("get_editor_state", "get_job", "list_jobs")


def obstacle(command: Command, caller: Caller, switches: Switches) -> Refusal | None:
    if caller.person or command.name in _OPEN_TO_ALL:
        return None
    return switches.obstacle(caller.agent, edits=command.mutating and command.name != "start_job")


def require(command: Command, caller: Caller, switches: Switches) -> None:
    if refusal := obstacle(command, caller, switches):
        raise refusal
    command.require_access(caller.read_only)
