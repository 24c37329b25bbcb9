"""Streamable HTTP, on loopback only and behind a key for each agent."""

import socket
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Any

import uvicorn
from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.context import ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from ue_agent_mcp.agent_keys import agent_with_key
from ue_agent_mcp.arguments.size import LARGEST_REQUEST_MB
from ue_agent_mcp.dispatcher import Dispatcher
from ue_agent_mcp.loopback import HOST
from ue_agent_mcp.server import server_for

PATH = "/mcp"
_SHUTDOWN_SECONDS = 2
_OWN_NAMES = [f"{name}{port}" for name in (HOST, "localhost") for port in ("", ":*")]
# A web page that has pointed its own name at this computer still sends that name.
_NO_REBINDING = TransportSecuritySettings(
    allowed_hosts=_OWN_NAMES, allowed_origins=[f"http://{name}" for name in _OWN_NAMES]
)


def url_of(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}{PATH}"


async def serve_http(listener: socket.socket, new_dispatcher: Callable[[], Dispatcher]) -> None:
    """Serves until it is interrupted. Each agent has a dispatcher, so one's `select_project` never moves another."""
    dispatchers: dict[str, Dispatcher] = {}

    def identify(context: ServerRequestContext[Any]) -> tuple[Dispatcher, str]:
        assert context.request is not None
        agent = context.request.user.username
        if agent not in dispatchers:
            dispatchers[agent] = new_dispatcher()
            editors.push_async_exit(dispatchers[agent].editor)
        return dispatchers[agent], agent

    # Twice the limit of a call, so that one which is too big is told so in an envelope.
    sessions = StreamableHTTPSessionManager(
        server_for(identify), security_settings=_NO_REBINDING, max_request_body_size=LARGEST_REQUEST_MB * 2**20
    )

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        handle = await _admit(Request(scope)) or sessions.handle_request
        await handle(scope, receive, send)

    settings = uvicorn.Config(
        application,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        log_level="warning",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    async with AsyncExitStack() as editors, sessions.run():
        await uvicorn.Server(settings).serve([listener])


async def _admit(request: Request) -> Response | None:
    """A refusal, or None once the request carries its agent."""
    if refusal := await TransportSecurityMiddleware(_NO_REBINDING).validate_request(request):
        return refusal
    # Before the key is asked for, so that a client which looks for OAuth learns that there is none.
    if request.scope["path"].rstrip("/") != PATH:
        return PlainTextResponse(f"The MCP server is at {PATH}.", 404)
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    agent = agent_with_key(key.strip()) if scheme.lower() == "bearer" else None
    if agent is None:
        help_text = "Send the header `Authorization: Bearer KEY`. `ue-agent-mcp key NAME` prints an agent's key."
        body = {"error": "invalid_token", "error_description": help_text}
        return JSONResponse(body, 401, {"WWW-Authenticate": 'Bearer realm="ue-agent"'})
    # The SDK ties each MCP session to this user, so one agent cannot continue another's.
    request.scope["user"] = AuthenticatedUser(AccessToken(token=key, client_id=agent, scopes=[]))
    return None
