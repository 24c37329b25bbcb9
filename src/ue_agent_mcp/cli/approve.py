"""`ue-agent-mcp approve`"""

import argparse

from ue_agent_mcp.approvals import answer


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    return answer(parser, arguments, approved=True)
