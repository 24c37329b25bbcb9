"""Commands whose work needs no game thread, so the server does it: alone, or around a call to the bridge."""

from collections.abc import Awaitable, Callable
from pkgutil import resolve_name

from ue_agent_mcp.arguments.calls import Call
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.envelope import Envelope, Json

Handler = Callable[[EditorClient, Call, Json], Awaitable[Envelope]]
"""It is given the editor, the valid call and the caller's fields, and may raise `Refusal`."""

# By name, so that the server's start does not pay for their imports.
_HANDLERS: dict[str, str] = {
    "get_logs": "log_file:get_logs",
}


def find(command: str) -> Handler | None:
    return resolve_name(f"ue_agent_mcp.{_HANDLERS[command]}") if command in _HANDLERS else None
