"""A real MCP client on a server process of this installation, for the demo and for tests."""

import json
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp_types import CallToolResult, Implementation, TextContent

from ue_agent_mcp import __version__
from ue_agent_mcp.envelope import Envelope


def connect(*flags: str | Path, name: str, legacy: bool = False, environment: dict[str, str] | None = None) -> Client:
    """A client called `name`. Entering it starts `ue-agent-mcp serve` with `flags`."""
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "ue_agent_mcp", "serve", *map(str, flags)], env=environment
    )
    identity = Implementation(name=name, version=__version__)
    return Client(server, mode="legacy" if legacy else "auto", client_info=identity)


def envelope_of(result: CallToolResult) -> Envelope:
    """The envelope in a tool result's first text block."""
    envelope: Envelope = json.loads(next(block.text for block in result.content if isinstance(block, TextContent)))
    return envelope
