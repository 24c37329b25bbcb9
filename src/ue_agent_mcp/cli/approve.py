"""`ue-agent-mcp approve`"""

import argparse

from ue_agent_mcp.cli import answering


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    parser.add_argument("--for-session", action="store_true", help="for a script: also allow the session's later ones")
    return answering.run(parser, arguments, approved=True)
