"""The HTTP listener: loopback only, behind a token, closed to browsers."""

import hmac
import json
import os
import secrets
import selectors
import socket
import socketserver
import threading
import uuid
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

from .. import envelope
from ..commands import catalog_document
from ..commands.context import PERSON, Caller
from ..errors import Refusal
from ..runtime.desk import Desk
from ..version import BRIDGE_VERSION, PROTOCOL

_IDLE_SECONDS = 300
_CALL_FIELDS = {"request_id": str, "instance": str, "command": str, "params": dict, "agent": str}
_SEE_PROTOCOL = "Call the editor through ue-agent-mcp, or see its docs/protocol.md."


class _Rejected(Exception):
    def __init__(self, status: HTTPStatus, code: str, message: str) -> None:
        self.status = status
        self.refusal = Refusal(code, message, _SEE_PROTOCOL)


class Listener(socketserver.ThreadingTCPServer):
    # The interpreter joins every other thread at shutdown, which would hang the editor.
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, desk: Desk) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.desk = desk
        self.port: int = self.server_address[1]
        self.token = secrets.token_urlsafe(32)
        self.instance = uuid.uuid4().hex
        self.catalog = catalog_document()
        self.connections: set[socket.socket] = set()
        self._stopping = False
        self._thread = threading.Thread(target=self._accept, name="ue-agent-bridge", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def _accept(self) -> None:
        while not self._stopping:
            self.handle_request()

    def stop(self) -> None:
        self._stopping = True
        # A connection wakes the accepting thread at once, where `serve_forever` would have to poll.
        with suppress(OSError):
            socket.create_connection(("127.0.0.1", self.port), timeout=1).close()
        self._thread.join(2)
        self.server_close()
        for connection in list(self.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RD)

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A dropped connection is no news, and logging from this thread is unsafe."""

    def hello(self) -> dict[str, Any]:
        return {
            "protocol": PROTOCOL,
            "instance": self.instance,
            "project": str(self.desk.project.file),
            "pid": os.getpid(),
            "engine": self.desk.project.engine_version,
            "bridge_version": BRIDGE_VERSION,
            "catalog_hash": self.catalog["hash"],
        }


class _Handler(BaseHTTPRequestHandler):
    server: Listener
    protocol_version = "HTTP/1.1"
    timeout = _IDLE_SECONDS
    # Headers and body in two small writes would wait 40 ms for a delayed acknowledgement.
    disable_nagle_algorithm = True
    wbufsize = -1

    def handle(self) -> None:
        self.server.connections.add(self.connection)
        try:
            super().handle()
        finally:
            self.server.connections.discard(self.connection)

    def log_message(self, format: str, *args: Any) -> None:
        """The editor logs stderr as errors."""

    def do_GET(self) -> None:
        self._serve()

    def do_POST(self) -> None:
        self._serve()

    def _serve(self) -> None:
        try:
            self._authenticate()
            status, reply = HTTPStatus.OK, self._route()
        except _Rejected as rejected:
            # The body may be unread, and would be taken for the next request.
            self.close_connection = True
            status, reply = rejected.status, envelope.failure(None, rejected.refusal)
        if reply is None:
            self.close_connection = True
            return
        body = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)

    def _authenticate(self) -> None:
        own_hosts = (f"127.0.0.1:{self.server.port}", f"localhost:{self.server.port}")
        if "Origin" in self.headers or self.headers.get("Host", "").lower() not in own_hosts:
            raise _Rejected(HTTPStatus.FORBIDDEN, "forbidden", "The bridge takes no requests from web pages.")
        offered = self.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(offered, f"Bearer {self.server.token}".encode()):
            raise _Rejected(HTTPStatus.UNAUTHORIZED, "forbidden", "The request lacks the token from bridge.json.")

    def _route(self) -> dict[str, Any] | None:
        route = (self.command, self.path)
        if route == ("GET", "/v1/hello"):
            return self.server.hello()
        if route == ("GET", "/v1/catalog"):
            return {"commands": self.server.catalog["commands"]}
        if route == ("POST", "/v1/call"):
            return self._call(self._read_call())
        raise _Rejected(HTTPStatus.NOT_FOUND, "not_found", "The bridge has no such route.")

    def _read_call(self) -> dict[str, Any]:
        length = self.headers.get("Content-Length", "")
        if not (length.isascii() and length.isdigit()):
            raise _Rejected(HTTPStatus.BAD_REQUEST, "invalid_arguments", "The request has no Content-Length.")
        most = self.server.desk.settings.last_understood().max_request_mb
        if len(length) > 10 or int(length) > most * 2**20:
            message = f"A call may have at most {most:g} MiB, by max_request_mb in Config/UEAgent.toml."
            raise _Rejected(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "limit_exceeded", message)
        try:
            call = json.loads(self.rfile.read(int(length)))
        except (ValueError, RecursionError):
            call = None
        if not isinstance(call, dict) or not all(isinstance(call.get(key), kind) for key, kind in _CALL_FIELDS.items()):
            message = f"A call is a JSON object with {', '.join(_CALL_FIELDS)}."
            raise _Rejected(HTTPStatus.BAD_REQUEST, "invalid_arguments", message)
        if not 0 < len(call["request_id"]) <= 64:
            raise _Rejected(HTTPStatus.BAD_REQUEST, "invalid_arguments", "A request id has 1 to 64 characters.")
        if call["instance"] != self.server.instance:
            raise _Rejected(HTTPStatus.CONFLICT, "editor_unreachable", "The call was meant for an earlier editor.")
        return call

    def _call(self, call: dict[str, Any]) -> dict[str, Any] | None:
        agent = call["agent"].strip()[:100]
        # The history must not show an agent's work as the person's.
        agent += " (agent)" if agent.casefold() == PERSON.agent else ""
        caller = Caller(agent, call.get("read_only") is True, call.get("checkpoints") is not False)
        caller = replace(caller, script_check=check) if isinstance(check := call.get("script_check"), dict) else caller
        caller = PERSON if call.get("person") is True else caller
        return self.server.desk.call(call["request_id"], call["command"], call["params"], caller, self._has_left)

    def _has_left(self) -> bool:
        """A caller sends nothing while it waits, so a readable socket is one that has closed."""
        with selectors.DefaultSelector() as selector:
            selector.register(self.connection, selectors.EVENT_READ)
            return bool(selector.select(0))
