"""`ue-agent-mcp doctor`"""

import argparse
from pathlib import Path

from ue_agent_mcp.editor.discovery import registered_bridges
from ue_agent_mcp.editor.selection import running_bridges
from ue_agent_mcp.setup import uproject
from ue_agent_mcp.setup.options import add_options, chosen_clients, chosen_project, exit_code_of
from ue_agent_mcp.setup.problem import Problem


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    add_options(parser, default_clients="all that have an entry", no_client="start this program instead of an entry")
    options = parser.parse_args(arguments)
    from ue_agent_mcp.setup.doctor import doctor  # the SDK takes a second to import, which --help is spared

    return exit_code_of(lambda: doctor(chosen_project(options) or _project_of_the_editor(), chosen_clients(options)))


def _project_of_the_editor() -> Path | None:
    running = running_bridges()
    if len(running) > 1:
        raise Problem(
            f"Several editors are running: {', '.join(str(bridge.folder) for bridge in running)}.",
            "Give --project the one to check. An agent whose entry names no project chooses with select_project.",
        )
    bridges = running or registered_bridges()  # one that crashed is worth explaining too
    return uproject.locate(bridges[0].folder) if len(bridges) == 1 else None
