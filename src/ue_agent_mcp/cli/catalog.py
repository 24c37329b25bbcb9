"""`ue-agent-mcp catalog`"""

import argparse
import json

from ue_agent_mcp.catalog import built_in_catalog


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    parser.add_argument("--json", action="store_true", help="print the full records, schemas included")
    commands = list(built_in_catalog())
    if parser.parse_args(arguments).json:
        print(json.dumps([command.public_record() for command in commands], indent=2))
        return 0
    width = max(len(command.name) for command in commands)
    for domain in dict.fromkeys(command.domain for command in commands):
        print(domain)
        for command in commands:
            if command.domain == domain:
                print(f"  {command.name:<{width}}  {command.effect:<9}  {command.summary}")
    return 0
