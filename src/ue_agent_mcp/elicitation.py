"""Puts a request for approval to the person in their own client, where it can show a prompt.

Only a ticked box approves, since some clients accept an empty form unasked. Nothing denies, since others decline
without showing anything.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anyio
import mcp_types as types
from mcp import MCPError
from mcp.server.context import ServerRequestContext
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from ue_agent_mcp import approvals
from ue_agent_mcp.dispatcher import Dispatcher
from ue_agent_mcp.envelope import Envelope, Json, Refusal, with_warning

# The call must end before its client gives up, at 60 s.
PROMPT_SECONDS = 45.0
_POLL_SECONDS = 0.2
_KEY = "approve-"
_NO_APPROVAL = (
    "The client's prompt gave no approval. Some clients never show it, so do not take this for the person's answer."
)


def can_prompt(context: ServerRequestContext[Any]) -> bool:
    capabilities = context.session.client_capabilities
    offered = capabilities.elicitation if capabilities else None
    return offered is not None and (offered.form is not None or offered.url is None)


@dataclass(frozen=True)
class PromptingCall:
    context: ServerRequestContext[Any]
    params: types.CallToolRequestParams
    dispatcher: Dispatcher
    agent: str

    async def run(self) -> Envelope | types.InputRequiredResult:
        # In the stateless era, the client repeats the call with the person's answer.
        for key, result in (self.params.input_responses or {}).items():
            if key.startswith(_KEY) and isinstance(result, types.ElicitResult):
                return await self._after_prompt(key.removeprefix(_KEY), result)
        envelope = await self._call(wait_seconds=0)
        token, project = (envelope["error"] or {}).get("confirm_token"), self.dispatcher.editor.selection.folder
        request = approvals.find(project, token) if token and project and approvals.is_waiting(project, token) else None
        if request is None or project is None:
            return envelope
        if self.context.protocol_version in MODERN_PROTOCOL_VERSIONS:
            return types.InputRequiredResult(input_requests={_KEY + request.token: _form(request)})
        with anyio.move_on_after(PROMPT_SECONDS) as patience:
            answer = await self._prompt(project, request)
        if patience.cancelled_caught:
            return with_warning(envelope, _NO_APPROVAL)
        return await self._after_prompt(request.token, answer)

    async def _call(self, **approval: Any) -> Envelope:
        return await self.dispatcher.call(self.params.name, self.params.arguments, self.agent, approval)

    async def _prompt(self, project: Path, request: approvals.Request) -> types.ElicitResult | None:
        """None if the prompt fails, or the person answers elsewhere."""
        form, result = _form(request).params, None
        assert isinstance(form, types.ElicitRequestFormParams)
        async with anyio.create_task_group() as tasks:

            async def watch_other_routes() -> None:
                while approvals.is_waiting(project, request.token):
                    await anyio.sleep(_POLL_SECONDS)
                tasks.cancel_scope.cancel()

            tasks.start_soon(watch_other_routes)
            with suppress(MCPError, ValidationError):
                result = await self.context.session.elicit_form(
                    form.message, form.requested_schema, self.context.request_id
                )
            tasks.cancel_scope.cancel()
        return result

    async def _after_prompt(self, token: str, result: types.ElicitResult | None) -> Envelope:
        ticked = (result.content or {}) if result and result.action == "accept" else {}
        project = self.dispatcher.editor.selection.folder
        # An answer that the person has given elsewhere stands.
        if ticked.get("approve") is True and project and approvals.is_waiting(project, token):
            try:
                approvals.answer(project, token, approved=True, for_session=ticked.get("for_session") is True)
            except Refusal as refusal:
                return refusal.envelope()
        envelope = await self._call(confirm_token=token)
        return (
            with_warning(envelope, _NO_APPROVAL)
            if (envelope["error"] or {}).get("confirm_token") == token
            else envelope
        )


def _form(request: approvals.Request) -> types.ElicitRequest:
    boxes: Json = {"approve": {"type": "boolean", "title": "Yes, do this", "default": False}}
    if request.can_allow_for_session:
        boxes["for_session"] = {
            "type": "boolean",
            "title": "Allow its later scripts in this session too",
            "default": False,
        }
    return types.ElicitRequest(
        params=types.ElicitRequestFormParams(
            message=f"{request.agent} asks for your approval in the Unreal Editor.\n\n{request.loss}",
            requested_schema={"type": "object", "properties": boxes, "required": ["approve"]},
        )
    )
