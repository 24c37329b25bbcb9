"""`ue-agent-mcp demo`"""

import argparse

import anyio


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    parser.parse_args(arguments)
    from ue_agent_mcp.demo import run_demo  # the SDK takes a second to import, which --help is spared

    return 0 if anyio.run(run_demo) else 1
