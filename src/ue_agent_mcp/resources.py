"""MCP resources: the replies of reads that a person may want to attach to a conversation."""

import mcp_types as types
from mcp import MCPError

from ue_agent_mcp.dispatcher import Dispatcher
from ue_agent_mcp.envelope import quote, render

_JSON = "application/json"
_NOT_FOUND_IN_HANDSHAKE_ERA = -32002
_FIRST_STATELESS_VERSION = "2026-07-28"

# Each resource, with the command whose envelope it holds.
_RESOURCES = {
    "get_editor_state": types.Resource(
        uri="ue-agent://editor/state",
        name="editor_state",
        title="The editor's state",
        description="Whether the editor is running and free, and if not, why. The reply of get_editor_state.",
        mime_type=_JSON,
    ),
    "get_agent_session": types.Resource(
        uri="ue-agent://session",
        name="agent_session",
        title="The open agent session",
        description="What agents have created, changed, saved and deleted in it. The reply of get_agent_session.",
        mime_type=_JSON,
    ),
}


def list_resources() -> types.ListResourcesResult:
    return types.ListResourcesResult(resources=list(_RESOURCES.values()))


async def read_resource(uri: str, dispatcher: Dispatcher, agent: str, version: str) -> types.ReadResourceResult:
    """A refusal, such as `no_session`, is content too: it says what the state is."""
    for command, resource in _RESOURCES.items():
        if resource.uri == uri:
            text = render(await dispatcher.call(command, {}, agent))
            return types.ReadResourceResult(contents=[types.TextResourceContents(uri=uri, mime_type=_JSON, text=text)])
    code = types.INVALID_PARAMS if version >= _FIRST_STATELESS_VERSION else _NOT_FOUND_IN_HANDSHAKE_ERA
    known = ", ".join(resource.uri for resource in _RESOURCES.values())
    raise MCPError(code, f"There is no resource {quote(uri)}. There are: {known}.", {"uri": uri})
