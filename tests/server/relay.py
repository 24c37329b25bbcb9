"""A stand-in for a bad network or another version of the bridge, between the server and the real bridge."""

import http.client
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from ue_agent_mcp.envelope import Json


class Relay(ThreadingHTTPServer):
    """Forwards each request. `rewrite(route, answer)` gives the answer to pass back, or None to drop the connection."""

    def __init__(self, bridge_port: int) -> None:
        super().__init__(("127.0.0.1", 0), _Forwarder)
        self.bridge_port = bridge_port
        self.rewrite: Callable[[str, Json], Json | None] = lambda route, answer: answer
        self.calls: list[Json] = []
        self.flowing = threading.Event()
        self.flowing.set()


class _Forwarder(BaseHTTPRequestHandler):
    server: Relay

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if body:
            self.server.calls.append(json.loads(body))
        headers = {name: self.headers[name] for name in ("Authorization", "Content-Type")}
        with suppress(OSError), closing(http.client.HTTPConnection("127.0.0.1", self.server.bridge_port)) as bridge:
            bridge.request(self.command, self.path, body or None, headers)
            response = bridge.getresponse()
            answer = self.server.rewrite(self.path.removeprefix("/v1/"), json.load(response))
            self.server.flowing.wait()
            if answer is not None:
                self.send_response(response.status)
                self.end_headers()
                self.wfile.write(json.dumps(answer).encode())

    do_POST = do_GET

    def log_message(self, format: str, *arguments: object) -> None:
        pass


@contextmanager
def relay_for(project: Path) -> Iterator[Relay]:
    """Points the project's discovery file at a relay."""
    file = project / "Saved" / "UEAgent" / "bridge.json"
    record = json.loads(file.read_bytes())
    with Relay(record["port"]) as relay:
        threading.Thread(target=relay.serve_forever, args=(0.02,), daemon=True).start()
        file.write_text(json.dumps({**record, "port": relay.server_port}))
        try:
            yield relay
        finally:
            relay.flowing.set()
            relay.shutdown()
