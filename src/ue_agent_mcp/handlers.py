"""Commands whose work needs no game thread, so the server does it: alone, or around a call to the bridge."""

from collections.abc import Awaitable, Callable
from pkgutil import resolve_name

from ue_agent_mcp.arguments.calls import Call
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.envelope import Envelope, Json

Handler = Callable[[EditorClient, Call, Json], Awaitable[Envelope]]
"""It is given the editor, the valid call and the caller's fields, and may raise `Refusal`."""
Wrapper = Callable[[EditorClient, Call, Json, Callable[[], Awaitable[Envelope]]], Awaitable[Envelope]]
"""It is also given a function that answers the call in the ordinary way, and adds to that answer."""

# By name, so that the server's start does not pay for their imports.
_HANDLERS: dict[str, str] = {
    "check_script": "script_checks.commands:check_script",
    "describe_api": "knowledge.commands:describe_api",
    "get_logs": "log_file:get_logs",
    "knowledge_status": "knowledge.commands:knowledge_status",
    "search_api": "knowledge.commands:search_api",
}
_WRAPPERS: dict[str, str] = {
    "safety_check": "knowledge.safety:safety_check",
    "safety_status": "knowledge.safety:safety_status",
}


def find_wrapper(command: str) -> Wrapper | None:
    return resolve_name(f"ue_agent_mcp.{_WRAPPERS[command]}") if command in _WRAPPERS else None


def find(command: str) -> Handler | None:
    return resolve_name(f"ue_agent_mcp.{_HANDLERS[command]}") if command in _HANDLERS else None
