"""`python -m ue_agent_mcp.mock_editor`: the mock editor without the rest of the command line.

Given a .uproject first, it stands in for the engine's executable and takes the engine's flags.
"""

import argparse
import io
import sys
from pathlib import Path

from . import main
from .process import run_as_executable


def _switch(text: str) -> tuple[str, bool]:
    name, _, value = text.partition("=")
    if value.lower() not in ("true", "false"):
        raise argparse.ArgumentTypeError(f"write NAME=true or NAME=false, not {text!r}")
    return name, value.lower() == "true"


if __name__ == "__main__":
    # It shares the server's standard error, which is UTF-8 whatever the code page.
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.argv[1:] and sys.argv[1].endswith(".uproject") and not sys.argv[1].startswith("-"):
        sys.exit(run_as_executable(Path(sys.argv[1]), sys.argv[2:]))
    parser = argparse.ArgumentParser(prog="python -m ue_agent_mcp.mock_editor", description="Run the mock editor.")
    parser.add_argument("--project", type=Path, required=True, help="an empty or missing folder, or a mock project")
    parser.add_argument("--engine", default="5.6", help="5.6, 5.7 or 5.8")
    parser.add_argument("--fps", type=float, default=60)
    parser.add_argument("--actors", type=int, default=0, help="filler actors for a new project")
    parser.add_argument("--switch", type=_switch, action="append", default=[], metavar="NAME=true|false")
    given = parser.parse_args()
    sys.exit(main(given.project, given.engine, given.fps, given.actors, dict(given.switch)))
