"""The real bridge on a mock editor in the test's own process, so that a test decides when each frame runs."""

import json
import select
import socket
import textwrap
import uuid
from http.client import HTTPConnection

from ue_agent_mcp.mock_editor.editor import Editor


class InProcess:
    """Calls go over HTTP but not through the server, so their arguments must be in canonical form."""

    def __init__(self, project, editor_class=Editor, **options):
        self.project = project
        self.state_folder = project / "Saved" / "UEAgent"
        self.editor = editor_class(project, **options)

    def __enter__(self):
        self.editor.start()
        self._bridge = json.loads((self.state_folder / "bridge.json").read_bytes())
        self._connection = HTTPConnection("127.0.0.1", self._bridge["port"], timeout=30)
        self._connection.connect()
        self._connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._running = (self.state_folder / "running.json").open("rb", buffering=0)
        self.tick(3)
        return self

    def __exit__(self, *error):
        self._connection.close()
        self._running.close()
        self.editor.shutdown()

    def tick(self, frames=1):
        for _ in range(frames):
            self.editor.tick()

    def call(self, command, /, agent="pytest", **params):
        """Runs frames until the command answers, and gives its envelope."""
        body = {"request_id": uuid.uuid4().hex, "instance": self._bridge["instance"], "agent": agent}
        self._connection.request(
            "POST",
            "/v1/call",
            json.dumps({**body, "command": command, "params": params}).encode(),
            {"Authorization": f"Bearer {self._bridge['token']}"},
        )
        while not select.select([self._connection.sock], [], [], 0.001)[0]:
            self.editor.tick()
        return json.loads(self._connection.getresponse().read())

    def ok(self, command, /, **params):
        __tracebackhide__ = True
        reply = self.call(command, **params)
        assert reply["ok"], reply["error"]
        return reply["data"]

    def refused(self, command, /, **params):
        __tracebackhide__ = True
        reply = self.call(command, **params)
        assert not reply["ok"], reply["data"]
        return reply["error"]

    def python(self, code):
        """Runs code as the person, and then a frame."""
        result = self.editor.run_python(textwrap.dedent(code))
        self.tick(2)
        return result

    def dump(self):
        return self.editor.dump()

    def running_command(self):
        self._running.seek(0)
        return json.loads(self._running.read())["command"]
