"""`ue-agent-mcp install`"""

import argparse

from ue_agent_mcp.setup.install import install
from ue_agent_mcp.setup.options import add_options, chosen_clients, chosen_project, exit_code_of, no_project


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    add_options(parser, default_clients="those found here", no_client="only the plugin, as for the .mcpb bundle")
    parser.add_argument("--user", action="store_true", help="write each client's user-wide file, not the project's")
    parser.add_argument("--dry-run", action="store_true", help="show the changes, and make none")
    options = parser.parse_args(arguments)

    def command() -> int:
        project = chosen_project(options)
        if project is None:
            raise no_project()
        return install(project, chosen_clients(options), user_wide=options.user, dry_run=options.dry_run)

    return exit_code_of(command)
