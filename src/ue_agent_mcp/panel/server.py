"""The panel's HTTP server: the page's files for anyone on this computer, and all else for the key's holder."""

import hmac
import json
import os
import socket
from importlib.resources import files
from pathlib import Path

import uvicorn
from pydantic import ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.editor.process import is_running
from ue_agent_mcp.envelope import Json, Refusal
from ue_agent_mcp.panel import views
from ue_agent_mcp.panel.actions import ACTIONS
from ue_agent_mcp.panel.person import Person
from ue_agent_mcp.panel.registry import Address

MAX_BODY_BYTES = 2**20
_SHUTDOWN_SECONDS = 2
_EDITOR_CHECK_SECONDS = 1
# Not `mimetypes`, which on Windows asks a registry that often calls a script plain text.
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_TIMELINE_FILTERS = ("agent", "session", "target", "cursor", "limit", "changes")


class Panel:
    """An ASGI application."""

    def __init__(self, person: Person, address: Address) -> None:
        self._person = person
        self._authorization = f"Bearer {address.key}".encode()
        self._hosts = [f"{name}:{address.port}" for name in ("127.0.0.1", "localhost")]
        static = files(__package__) / "static"
        self._files = {f"/{file.name}": file for file in static.iterdir() if _extension(file.name) in _MEDIA_TYPES}
        self._files["/"] = static / "index.html"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._respond(Request(scope, receive))
        except ClientDisconnect:
            return
        response.headers.update(_HEADERS)
        await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response:
        path, headers = request.scope["path"], request.headers
        # A web page that has pointed its own name at this computer still sends that name.
        if headers.get("host") not in self._hosts:
            return _error(403, "forbidden", "The panel answers only at 127.0.0.1.")
        if request.method == "GET" and (file := self._files.get(path)):
            return Response(file.read_bytes(), media_type=_MEDIA_TYPES[_extension(file.name)])
        own_origin = f"http://{headers['host']}"
        is_from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_from_elsewhere or headers.get("origin", own_origin) != own_origin:
            return _error(403, "forbidden", "The panel takes no requests from other sites.")
        if not hmac.compare_digest(headers.get("authorization", "").encode("latin-1"), self._authorization):
            return _error(401, "forbidden", "This needs the panel's key. `ue-agent-mcp panel` opens the page with it.")
        try:
            return await self._serve(request, path.removeprefix("/api/"))
        except Refusal as refusal:
            return _json(200, {"error": refusal.envelope()["error"]})

    async def _serve(self, request: Request, name: str) -> Response:
        person, query = self._person, request.query_params
        match request.method, name:
            case "GET", "hello":
                data: Json = {"pid": os.getpid()}
            case "GET", "status":
                data = await views.status(person)
            case "GET", "timeline":
                data = await views.timeline(person, **{key: query[key] for key in _TIMELINE_FILTERS if query.get(key)})
            case "GET", "trash":
                data = await views.trash(person, query.get("cursor") or None)
            case "GET", "checkpoints":
                data = await views.checkpoints(person, query.get("cursor") or None)
            case "POST", _ if name in ACTIONS:
                return await self._act(request, name)
            case _:
                return _error(404, "not_found", "The panel has no such address.")
        return _json(200, data)

    async def _act(self, request: Request, name: str) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                return _error(413, "limit_exceeded", f"A request holds at most {MAX_BODY_BYTES:,} bytes.")
        try:
            action = ACTIONS[name].model_validate_json(body)
        except ValidationError as error:
            first = error.errors()[0]
            return _error(400, "invalid_arguments", f"{'.'.join(map(str, first['loc'])) or name}: {first['msg']}.")
        return _json(200, await action.run(self._person))


def _extension(name: str) -> str:
    return name.rpartition(".")[2]


def _json(status: int, data: Json) -> Response:
    return Response(json.dumps(data), status, media_type="application/json")


def _error(status: int, code: str, message: str) -> Response:
    return _json(status, {"error": {"code": code, "message": message, "made_no_changes": True}})


async def serve(listener: socket.socket, project: Path, address: Address, editor_pid: int | None) -> None:
    """Serves until it is interrupted, or the process `editor_pid` has ended."""

    async def stop_if_the_editor_has() -> None:
        if editor_pid is not None and not is_running(editor_pid):
            server.should_exit = True

    async with EditorClient(project) as editor:
        settings = uvicorn.Config(
            Panel(Person(editor, project), address),
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            log_config=None,  # its own needs a console, which a panel started from the editor's menu lacks
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            callback_notify=stop_if_the_editor_has,
            timeout_notify=_EDITOR_CHECK_SECONDS,
        )
        server = uvicorn.Server(settings)
        await server.serve([listener])
