"""`ue-agent-mcp pause`"""

import argparse

from ue_agent_mcp.cli import switching


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    return switching.for_all(parser, arguments, paused=True)
