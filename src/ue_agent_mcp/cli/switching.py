"""What `pause`, `resume`, `revoke` and `allow` share."""

import argparse
from typing import Any

import anyio

from ue_agent_mcp import controls
from ue_agent_mcp.cli import add_project_option, for_terminal
from ue_agent_mcp.dispatcher import Dispatcher
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.envelope import Refusal


def for_all(parser: argparse.ArgumentParser, arguments: list[str], *, paused: bool) -> int:
    add_project_option(parser)
    return _run(parser, parser.parse_args(arguments).project, {"paused": paused})


def for_one(parser: argparse.ArgumentParser, arguments: list[str], switch: str) -> int:
    parser.add_argument("agent", help="the agent's name, as `activity` shows it")
    add_project_option(parser)
    options = parser.parse_args(arguments)
    return _run(parser, options.project, {switch: options.agent})


def _run(parser: argparse.ArgumentParser, project: str | None, change: dict[str, Any]) -> int:
    try:
        lines = anyio.run(_switch, project, change)
    except Refusal as refusal:
        parser.exit(1, f"{refusal.message} {refusal.hint}\n")
    print(*map(for_terminal, lines), sep="\n")
    return 0


async def _switch(project: str | None, change: dict[str, Any]) -> list[str]:
    async with EditorClient(project) as editor:
        now = await controls.change(editor, **change)
        state = (await Dispatcher(editor, person=True).call("get_editor_state", {}))["data"] or {}
    lines = ["Agents are paused: they can read, and change nothing." if now.paused else "Agents are not paused."]
    lines.append(f"Revoked: {', '.join(now.revoked)}." if now.revoked else "No agent is revoked.")
    known, name = state.get("agents", []), change.get("revoke", "").strip()
    if name and known and name.casefold() not in map(str.casefold, known):
        lines.append(f"Note: no agent named {name} has called this editor. These have: {', '.join(known)}.")
    if (name or now.paused) and (running := state.get("running_command")):
        lines.append(f"Note: {running} is running, and a running command is never stopped.")
    return lines
