"""`ue-agent-mcp mock`"""

import argparse

from ue_agent_mcp import mock_editor
from ue_agent_mcp.editor.discovery import project_folder


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    parser.add_argument("--project", required=True, help="an empty or missing folder, or a project that the mock made")
    parser.add_argument("--engine", default="5.6", choices=("5.6", "5.7", "5.8"), help="default: 5.6")
    parser.add_argument("--fps", type=float, default=60, help="the frame rate (default: 60)")
    parser.add_argument("--actors", type=int, default=0, help="how many filler actors a new project gets")
    parser.add_argument(
        "--switch",
        type=_switch,
        action="append",
        default=[],
        metavar="NAME=true|false",
        help="choose an engine behaviour that is unverified; may be repeated",
    )
    options = parser.parse_args(arguments)
    if not 0 < options.fps < float("inf") or options.actors < 0:
        parser.error("--fps must be above 0, and --actors at least 0")
    project = project_folder(options.project)
    return mock_editor.main(project, options.engine, options.fps, options.actors, dict(options.switch))


def _switch(text: str) -> tuple[str, bool]:
    name, _, value = text.partition("=")
    if value.lower() not in ("true", "false"):
        raise argparse.ArgumentTypeError(f"expected NAME=true or NAME=false, not {text!r}")
    return name, value.lower() == "true"
