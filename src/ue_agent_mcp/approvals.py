"""The person's answer to an agent's request for a permanent operation. No MCP tool reaches this."""

import argparse
import json
import re
import time
from pathlib import Path

from ue_agent_mcp.editor.discovery import project_folder, registered_bridges, state_folder

FORMAT = 1


def answer(parser: argparse.ArgumentParser, arguments: list[str], *, approved: bool) -> int:
    """It works through files, so the editor may be busy."""
    parser.add_argument("token", help="the confirm_token that the agent was given")
    parser.add_argument("--project", help="the project's folder or .uproject (default: whichever editor was asked)")
    options = parser.parse_args(arguments)
    token = options.token.strip().strip("\"'`").lower()
    folders = [project_folder(options.project)] if options.project else [b.folder for b in registered_bridges()]
    file = _find_request(token, folders)
    if file is None:
        parser.exit(1, f"No request has the token {token!r}. It may be used up, or the editor may have restarted.\n")
    request = json.loads(file.read_bytes())
    if request["format"] > FORMAT:
        parser.exit(1, "The editor's bridge is newer than this program. Update ue-agent-mcp.\n")
    if time.time() > request["expires_at"]:
        parser.exit(1, "That request has expired. The agent can ask again.\n")
    partial = file.with_suffix(".partial")
    partial.write_text(json.dumps({"format": FORMAT, "approved": approved, "at": time.time()}))
    partial.replace(file.with_suffix(".answer"))
    # The agent chooses these words, so they must not be able to steer the terminal.
    print("".join(c if c.isprintable() else " " for c in f"{request['agent']} asked: {request['loss']}"))
    print("Approved. The agent has 5 minutes to do it, once." if approved else "Denied.")
    return 0


def _find_request(token: str, projects: list[Path]) -> Path | None:
    if not re.fullmatch(r"[0-9a-f]{1,64}", token):
        return None
    files = (state_folder(project) / "approvals" / f"{token}.json" for project in projects)
    return next((file for file in files if file.is_file()), None)
