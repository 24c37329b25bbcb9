"""`ue-agent-mcp deny`"""

import argparse

from ue_agent_mcp.cli import answering


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    return answering.run(parser, arguments, approved=False)
