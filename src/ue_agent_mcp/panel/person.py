"""Calls that the person makes to the editor."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ue_agent_mcp.dispatcher import Dispatcher
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.envelope import Envelope, Refusal
from ue_agent_mcp.panel.wording import PERSON

_JOB_WAIT_SECONDS = 20


@dataclass(frozen=True)
class Person:
    editor: EditorClient
    project: Path

    async def call(self, command: str, **params: Any) -> Envelope:
        """The reply, however long the command runs. Raises `Refusal`."""
        dispatcher = Dispatcher(self.editor, person=True)
        reply = await dispatcher.call(command, params, PERSON)
        error = reply["error"] or {}
        if error.get("code") == "still_running" and "job_id" in error and command not in ("get_job", "cancel_job"):
            reply = await self._collect(error["job_id"])
        if not reply["ok"]:
            raise Refusal(**reply["error"])
        return reply

    async def _collect(self, job_id: str) -> Envelope:
        while True:
            job = await self.call("get_job", job_id=job_id, wait_seconds=_JOB_WAIT_SECONDS)
            if reply := job["data"]["reply"]:
                return dict(reply)
