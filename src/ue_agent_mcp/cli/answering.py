"""What `approve` and `deny` share."""

import argparse
from pathlib import Path

from ue_agent_mcp import approvals
from ue_agent_mcp.cli import for_terminal
from ue_agent_mcp.editor.discovery import project_folder, registered_bridges
from ue_agent_mcp.envelope import Refusal


def run(parser: argparse.ArgumentParser, arguments: list[str], *, approved: bool) -> int:
    parser.add_argument("token", nargs="?", help="the confirm_token that the agent was given (omit to list them)")
    parser.add_argument("--project", help="the project's folder or .uproject (default: whichever editor was asked)")
    parser.set_defaults(for_session=False)
    options = parser.parse_args(arguments)
    projects = [project_folder(options.project)] if options.project else [b.folder for b in registered_bridges()]
    try:
        if options.token is None:
            return _list(projects)
        token = options.token.strip().strip("\"'`").lower()
        project = next((project for project in projects if approvals.find(project, token)), None)
        if project is None:
            raise approvals.unknown_token(token)
        request = approvals.answer(project, token, approved=approved, for_session=options.for_session)
    except Refusal as refusal:
        parser.exit(1, f"{refusal.message} {refusal.hint}\n")
    print(_told(request))
    if options.for_session:
        print("Approved, and so are this agent's other scripts until the session ends.")
    else:
        print("Approved. The agent has 5 minutes to do it, once." if approved else "Denied.")
    return 0


def _list(projects: list[Path]) -> int:
    requests = [request for project in projects for request in approvals.waiting(project)]
    for request in requests:
        print(f"{request.token}  {_told(request)}")
    print("Nothing was answered. Run this again with a token." if requests else "No request is waiting.")
    return 0


def _told(request: approvals.Request) -> str:
    return "\n    ".join(map(for_terminal, f"{for_terminal(request.agent)} asked: {request.loss}".split("\n")))
