"""The command-line options that the set-up commands share."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from ue_agent_mcp.setup import uproject
from ue_agent_mcp.setup.clients import CLIENTS, Client
from ue_agent_mcp.setup.problem import Problem


def add_options(parser: argparse.ArgumentParser, *, default_clients: str, no_client: str | None = None) -> None:
    parser.add_argument("--project", help="the project's folder or .uproject (default: the one you are in)")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--client",
        action="extend",
        nargs="+",
        choices=CLIENTS,
        type=_client_name,
        metavar="NAME",
        help=f"{', '.join(CLIENTS)}; may be repeated (default: {default_clients})",
    )
    if no_client:
        choice.add_argument("--no-client", dest="client", action="store_const", const=[], help=no_client)


def _client_name(text: str) -> str:
    """Also takes a client's title, such as "VS Code"."""
    names = {_letters(spelling): client.name for client in CLIENTS.values() for spelling in (client.name, client.title)}
    return names.get(_letters(text), text)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def chosen_project(options: argparse.Namespace) -> Path | None:
    return uproject.around_working_folder() if options.project is None else uproject.locate(options.project)


def chosen_clients(options: argparse.Namespace) -> list[Client] | None:
    return None if options.client is None else [CLIENTS[name] for name in dict.fromkeys(options.client)]


def no_project() -> Problem:
    return Problem(
        "There is no Unreal project in this folder or above it.", "Give --project a .uproject or its folder."
    )


def exit_code_of(command: Callable[[], int]) -> int:
    try:
        return command()
    except (Problem, OSError) as problem:
        print(problem, file=sys.stderr)
        return 1
