"""Real tasks, each played through a real MCP client and rolled back."""

import pytest

from bridge.support import Person, View
from ue_agent_mcp import approvals
from ue_agent_mcp.stdio_client import envelope_of

MOST_CALLS = 15


class Task:
    """Set the scene through `person` or `editor`, then `begin`, `call` the tools, and `roll_back`."""

    def __init__(self, editor, client, tools):
        self.editor, self.person = editor, Person(editor)
        self._client, self._tools = client, tools
        self.calls = 0
        self.result = None

    @property
    def now(self):
        return View(self.editor.dump()["state"])

    @property
    def disk(self):
        return View(self.editor.dump()["disk"])

    async def reply(self, command, /, **params):
        """As an agent would: a command that is no tool goes through run_command."""
        self.calls += 1
        assert self.calls <= MOST_CALLS and command != "run_python"
        tool = (command, params) if command in self._tools else ("run_command", {"command": command, "params": params})
        self.result = await self._client.call_tool(*tool)
        return envelope_of(self.result)

    async def call(self, command, /, **params):
        """The command's data. The person approves whatever it asks, which takes a second call."""
        reply = await self.reply(command, **params)
        if token := (reply["error"] or {}).get("confirm_token"):
            approvals.answer(self.editor.project, token, approved=True)
            reply = await self.reply(command, **params, confirm_token=token)
        assert reply["ok"], reply["error"]
        return reply["data"]

    async def begin(self, name):
        self._before = self.editor.dump()
        assert (await self.call("get_editor_state"))["ready"]
        await self.call("begin_agent_session", name=name)

    async def roll_back(self):
        report = await self.call("rollback_agent_session")
        assert report["verdict"] == "pass", report
        after = self.editor.dump()
        assert after["state"] == self._before["state"]
        assert after["disk"] == self._before["disk"]


@pytest.fixture
def mcp_era():
    return "modern"


@pytest.fixture
async def task(mock_editor, mcp_client):
    return Task(mock_editor, mcp_client, {tool.name for tool in (await mcp_client.list_tools()).tools})
