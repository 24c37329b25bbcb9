"""`ue-agent-mcp uninstall`"""

import argparse

from ue_agent_mcp.setup.options import add_options, chosen_clients, chosen_project, exit_code_of, no_project
from ue_agent_mcp.setup.uninstall import uninstall


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    add_options(parser, default_clients="all")
    parser.add_argument("--dry-run", action="store_true", help="show the changes, and make none")
    options = parser.parse_args(arguments)

    def command() -> int:
        project, clients = chosen_project(options), chosen_clients(options)
        if project is None and clients is None:
            raise no_project()
        return uninstall(project, clients, dry_run=options.dry_run)

    return exit_code_of(command)
