"""A pytest plugin with a mock editor and clients on it. docs/testing.md shows its use.

Enable it in the top `conftest.py` with `pytest_plugins = ["ue_agent_mcp.testing"]`.
"""

import json
import textwrap
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest
from anyio.from_thread import BlockingPortal, start_blocking_portal

from ue_agent_mcp.dispatcher import Dispatcher
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.envelope import Envelope, Json, render
from ue_agent_mcp.mock_process import MockEditorError, MockProcess

if TYPE_CHECKING:
    from mcp import Client

__all__ = ["Agent", "MockEditor", "MockEditorError"]

AGENT_NAME = "pytest"


@dataclass(frozen=True)
class Agent:
    """Makes blocking calls through the server's own validation and editor client, from any thread."""

    name: str
    dispatcher: Dispatcher
    portal: BlockingPortal

    def call(self, command: str, /, **params: Any) -> Envelope:
        """The command's envelope."""
        envelope: Envelope = json.loads(render(self.portal.call(self.dispatcher.call, command, params, self.name)))
        return envelope

    def ok(self, command: str, /, **params: Any) -> Json:
        """The command's `data`. Fails the test if it is refused."""
        __tracebackhide__ = True
        envelope = self.call(command, **params)
        if not envelope["ok"]:
            raise AssertionError(f"{command} failed: {json.dumps(envelope['error'], indent=2)}")
        data: Json = envelope["data"]
        return data

    def refused(self, command: str, /, **params: Any) -> Json:
        """The command's `error`. Fails the test if it succeeds."""
        __tracebackhide__ = True
        envelope = self.call(command, **params)
        if envelope["ok"]:
            raise AssertionError(f"{command} was not refused: {json.dumps(envelope['data'], indent=2)}")
        error: Json = envelope["error"]
        return error


class MockEditor(MockProcess):
    """A mock editor process with both its users: the console is the person, and `call` is an agent."""

    def __init__(self, project: Path, agent: Agent, **options: Any) -> None:
        super().__init__(project, **options)
        self._agent = agent
        self.call, self.ok, self.refused = agent.call, agent.ok, agent.refused

    def agent(self, name: str, *, read_only: bool = False, checkpoints: bool = True) -> Agent:
        """Another agent on the same editor."""
        dispatcher = replace(self._agent.dispatcher, read_only=read_only, checkpoints=checkpoints)
        return replace(self._agent, name=name, dispatcher=dispatcher)

    def python(self, code: str) -> Any:
        """Runs code as the person, and returns its variable `result`. The code may be indented."""
        return super().python(textwrap.dedent(code))


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "mock_editor(engine, fps, actors, switches): how the mock editor starts")


@pytest.fixture
def ue_agent_home(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Path:
    """An empty `UE_AGENT_HOME`, so that a test neither sees real editors nor shows them its own."""
    home = tmp_path_factory.mktemp("ue-agent-home")
    monkeypatch.setenv("UE_AGENT_HOME", str(home))
    return home


@pytest.fixture
def start_mock_editor(ue_agent_home: Path, tmp_path: Path) -> Iterator[Callable[..., MockEditor]]:
    """`start_mock_editor(name="MockProject", **options)` starts one more editor, with the marker's options."""
    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())

        def start(name: str = "MockProject", **options: Any) -> MockEditor:
            project = tmp_path / name
            client = stack.enter_context(portal.wrap_async_context_manager(EditorClient(project)))
            return stack.enter_context(MockEditor(project, Agent(AGENT_NAME, Dispatcher(client), portal), **options))

        yield start


@pytest.fixture
def mock_editor(request: pytest.FixtureRequest, start_mock_editor: Callable[..., MockEditor]) -> MockEditor:
    """A mock editor on a new starter project. Options come from `mock_editor` markers, then an indirect parameter."""
    options: Json = {}
    for marker in reversed(list(request.node.iter_markers("mock_editor"))):
        options.update(marker.kwargs)
    return start_mock_editor(**options | getattr(request, "param", {}))


@pytest.fixture(params=["modern", "legacy"])
def mcp_era(request: pytest.FixtureRequest) -> str:
    """Runs a test in both protocol eras. Override it, or parametrize it, to keep to one."""
    return str(request.param)


@pytest.fixture
async def mcp_client(mock_editor: MockEditor, mcp_era: str, ue_agent_home: Path) -> AsyncIterator["Client"]:
    """A real MCP client, over stdio, on a server process for `mock_editor`. Mark the test `anyio`."""
    from ue_agent_mcp.stdio_client import connect  # importing the SDK takes a second, which other tests are spared

    environment = {"UE_AGENT_HOME": str(ue_agent_home)}
    flags = ("--project", mock_editor.project)
    async with connect(*flags, name=AGENT_NAME, legacy=mcp_era == "legacy", environment=environment) as client:
        yield client
