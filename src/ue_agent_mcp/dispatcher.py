"""The path that every call takes, whether it comes from MCP, the command line or a test."""

import logging
from dataclasses import dataclass
from typing import Any

from ue_agent_mcp import own_commands
from ue_agent_mcp.arguments.calls import Call, prepare
from ue_agent_mcp.catalog import Catalog, built_in_catalog
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.envelope import Envelope, Refusal, success

DEFAULT_AGENT = "cli"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Dispatcher:
    editor: EditorClient
    read_only: bool = False
    checkpoints: bool = True

    async def call(self, name: str, arguments: Any, agent: str = DEFAULT_AGENT) -> Envelope:
        """Validates a call and has it answered. Every failure comes back as an envelope."""
        call = None
        try:
            call = await self._prepare(name, arguments)
            return await self._answer(call, agent)
        except Refusal as refusal:
            return refusal.envelope()
        except Exception as error:
            logger.exception("The server failed on %r", name)
            return Refusal(
                "engine_error",
                f"The server failed: {type(error).__name__}: {error}",
                "This is a bug in ue-agent-mcp; its traceback is on the server's standard error.",
                made_no_changes=call is None or not call.command.mutating,
            ).envelope()

    async def full_catalog(self) -> Catalog:
        """The built-in commands, and a studio's own if its editor is running."""
        return built_in_catalog().extended(await self.editor.commands())

    async def _prepare(self, name: str, arguments: Any) -> Call:
        try:
            return prepare(built_in_catalog(), name, arguments)
        except Refusal as refusal:
            if refusal.code != "unknown_command":
                raise
        return prepare(await self.full_catalog(), name, arguments)

    async def _answer(self, call: Call, agent: str) -> Envelope:
        if self.read_only and (write := call.first_write()):
            raise Refusal(
                "read_only",
                f"This server is read-only, and {write.name} is not a read.",
                "The person can allow edits by starting the server without --read-only.",
            )
        caller = {"agent": agent, "read_only": self.read_only, "checkpoints": self.checkpoints}
        match call.command.name:
            case "find_commands":
                return success(own_commands.find_commands(await self.full_catalog(), **call.params))
            case "describe_command":
                return success(own_commands.describe_command(await self.full_catalog(), **call.params))
            case "select_project":
                return success(own_commands.select_project(self.editor.selection, **call.params))
            case "get_editor_state":
                return await self.editor.state(call.command, call.params, caller)
            case "safety_check":
                subject = built_in_catalog().get(call.params.get("operation", ""))
                if subject and subject.runs_in_server:
                    return success(own_commands.safety_check(subject))
        return await self.editor.call(call.command, call.params, caller)
