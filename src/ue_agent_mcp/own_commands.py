"""The commands that the server answers itself. Their records are in `own_records`."""

import json
import re
from collections.abc import Iterable

from ue_agent_mcp import command_search
from ue_agent_mcp.catalog import Catalog, Command
from ue_agent_mcp.editor.selection import ProjectSelection, running_bridges
from ue_agent_mcp.envelope import MAX_REPLY_CHARACTERS, Json, Refusal, quote
from ue_agent_mcp.own_records import DEFAULT_PAGE, OWN_RECORDS

_PAGE_CHARACTERS = MAX_REPLY_CHARACTERS - 2000


def find_commands(catalog: Catalog, query: str = "", limit: int = DEFAULT_PAGE, cursor: str = "") -> Json:
    if not re.fullmatch(r"[0-9]{0,9}", cursor):
        raise Refusal(
            "invalid_arguments",
            f"find_commands: {quote(cursor)} is not a cursor.",
            "Pass the next_cursor of the previous page, or none for the first.",
        )
    found = command_search.ranked(catalog, query) if query.strip() else list(catalog)
    start = int(cursor or 0)
    page = [_entry(command) for command in found[start : start + limit]]
    if len(json.dumps(page)) > _PAGE_CHARACTERS:
        page = [{"name": entry["name"]} for entry in page]
    while len(json.dumps(page)) > _PAGE_CHARACTERS:
        del page[len(page) // 2 :]
    end = start + len(page)
    return {"commands": page, "total": len(found), "next_cursor": str(end) if end < len(found) else None}


def name_clashes(studio_commands: Iterable[str]) -> list[str]:
    """The bridge refuses a studio's command that has one of its own names, but it does not know the server's."""
    return [
        f"The studio's command {name} never runs, since a built-in command has that name."
        for name in studio_commands
        if name in OWN_RECORDS
    ]


def describe_command(catalog: Catalog, command: str) -> Json:
    return catalog.require(command).public_record()


def select_project(selection: ProjectSelection, project: str | None = None) -> Json:
    if project is not None:
        selection.choose(project)
    return {
        "project": selection.folder and str(selection.folder),
        "editors": [{"project": str(bridge.folder), "pid": bridge.pid} for bridge in running_bridges()],
    }


def safety_check(command: Command) -> Json:
    """The `safety_check` answer for one of the server's own commands, of which the bridge knows nothing."""
    if command.mutating:
        message = f"{command.name} has no guards of its own. Check the command that it is to run."
    else:
        message = f"{command.name} changes nothing in the editor."
    return {
        "operation": command.name,
        "registered": True,
        "mutating": command.mutating,
        "verdict": "safe",
        "guards": [
            {"guard": guard, "message": message, "status": "pass"} for guard in ("pie_active", "garbage_collecting")
        ],
        "preconditions": [],
    }


def safety_check_of_process(command: Command, obstacle: Refusal | None) -> Json:
    """`obstacle` is what refuses its dry run."""
    answer = safety_check(command)
    guards = [{**guard, "message": f"{command.name} leaves a running editor as it is."} for guard in answer["guards"]]
    precondition = {
        "check": "The project, its engine and all else that it needs can be found."
        + (f" {obstacle.message}" if obstacle else ""),
        "remedy": obstacle.hint if obstacle else "None is needed.",
        "priority": "critical",
        "source": "The .uproject's EngineAssociation, or `engine` in Config/UEAgent.toml.",
        "status": "fail" if obstacle else "pass",
    }
    return {**answer, "verdict": "unsafe" if obstacle else "safe", "guards": guards, "preconditions": [precondition]}


def _entry(command: Command) -> Json:
    return {
        "name": command.name,
        "summary": command.summary,
        "domain": command.domain,
        "mutating": command.mutating,
        "listed": command.listed,
    }
