"""Small steps that several server tests share."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import anyio

from ue_agent_mcp.dispatcher import Dispatcher
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.envelope import Envelope
from ue_agent_mcp.testing import MockEditor

CUBE = "/Engine/BasicShapes/Cube"


def call_once(project: Path | None, command: str, /, **params: Any) -> Envelope:
    """One call from a new server."""

    async def call() -> Envelope:
        async with EditorClient(project) as editor:
            return await Dispatcher(editor).call(command, params)

    return anyio.run(call)


def labels(editor: MockEditor) -> list[str]:
    """The open level's actor labels, from the engine."""
    return editor.python("""
        import unreal
        actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem).get_all_level_actors()
        result = [actor.get_actor_label() for actor in actors]
    """)


def wait_until(condition: Callable[[], object]) -> None:
    """The test's own time limit ends a wait that is in vain."""
    while not condition():
        time.sleep(0.02)
