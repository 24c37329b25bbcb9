"""`ue-agent-mcp allow`"""

import argparse

from ue_agent_mcp.cli import switching


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    return switching.for_one(parser, arguments, "allow")
