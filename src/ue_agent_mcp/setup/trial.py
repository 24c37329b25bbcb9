"""Starts an entry the way a client does, and asks the editor through it."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO, cast

import anyio
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp_types import Implementation

from ue_agent_mcp import __version__
from ue_agent_mcp.envelope import Envelope
from ue_agent_mcp.setup.launcher import Launch
from ue_agent_mcp.stdio_client import envelope_of

TRIAL_SECONDS = 60
# The last needs the game thread, so it completes the round trip.
COMMANDS = ("get_editor_state", "ping", "get_world_info")


@dataclass
class Trial:
    server: Implementation | None = None
    replies: dict[str, Envelope] = field(default_factory=dict)
    failure: str | None = None


def try_launch(launch: Launch, working_folder: Path) -> Trial:
    return anyio.run(_try_launch, launch, working_folder)


async def _try_launch(launch: Launch, working_folder: Path) -> Trial:
    trial = Trial()
    server = StdioServerParameters(
        command=launch.command, args=launch.arguments, env=launch.environment, cwd=working_folder
    )
    identity = Implementation(name="doctor", version=__version__)
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
        transport = stdio_client(server, cast(TextIO, errors))  # on Windows it is a wrapper
        try:
            with anyio.fail_after(TRIAL_SECONDS):
                async with Client(transport, mode="legacy", client_info=identity) as client:
                    trial.server = client.server_info
                    for command in COMMANDS:
                        reply = await client.call_tool("run_query", {"command": command})
                        trial.replies[command] = envelope_of(reply)
        except Exception as error:  # whatever a foreign process makes the SDK raise is the finding
            errors.seek(0)
            trial.failure = " ".join(errors.read().strip().splitlines()[-3:]) or _describe(error)
    return trial


def _describe(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return f"no answer in {TRIAL_SECONDS} s" if isinstance(error, TimeoutError) else str(error) or repr(error)
