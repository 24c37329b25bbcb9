"""`ue-agent-mcp key`"""

import argparse
import sys

from ue_agent_mcp.agent_keys import KeyFileError, key_for, remove_key, stored_keys


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    parser.add_argument("agent", nargs="?", help="whose key to print, making it if need be (default: list the agents)")
    parser.add_argument("--remove", action="store_true", help="remove the key; a running server refuses it at once")
    options = parser.parse_args(arguments)
    if options.agent is None:
        if options.remove:
            parser.error("--remove needs an agent's name")
        return _list_agents()
    try:
        if options.remove:
            remove_key(options.agent)
        else:
            print(key_for(options.agent).key)
    except KeyFileError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _list_agents() -> int:
    keys, problems = stored_keys()
    for key in keys:
        print(f"{key.agent}\t{key.file}")
    for problem in problems:
        print(problem, file=sys.stderr)
    if not keys and not problems:
        print("No agent has a key. `ue-agent-mcp key NAME` makes one.", file=sys.stderr)
    return 1 if problems else 0
