"""`ue-agent-mcp selftest`"""

import argparse
import re
import sys
import textwrap
from pathlib import Path

import anyio

from ue_agent_mcp import __version__
from ue_agent_mcp.catalog import Command, built_in_catalog
from ue_agent_mcp.cli import add_project_option
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.editor.discovery import state_folder
from ue_agent_mcp.envelope import Envelope, Json, Refusal

# The bridge takes it like a command, but no catalog lists it, so no agent can run it.
SELFTEST = Command("selftest", "", "", False, {}, "control", mutating=True, reversible=False, destructive=False)
CALLER = {"agent": "selftest"}


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    add_project_option(parser)
    parser.add_argument("--report", type=Path, help="where to write the report (default: in Saved/UEAgent)")
    options = parser.parse_args(arguments)
    print("Testing in a scratch level. This clears the editor's undo history, and may take minutes.", flush=True)
    try:
        reply, project = anyio.run(_run_in_editor, options.project)
    except Refusal as refusal:
        reply, project = refusal.envelope(), Path()
    if not reply["ok"]:
        print(f"{reply['error']['message']} {reply['error']['hint']}", file=sys.stderr)
        return 1
    text = without_paths(_table(reply["data"]), project)
    print(f"\n{text}")
    report = options.report or state_folder(project) / "selftest-report.txt"
    try:
        report.write_text(text, "utf-8")
    except OSError as error:
        print(f"The report could not be written: {error}", file=sys.stderr)
        return 1
    print(f"The report, to attach to a bug: {report}")
    return int(any(row["problem"] for row in reply["data"]["probes"] + reply["data"]["examples"]))


async def _run_in_editor(project: str | None) -> tuple[Envelope, Path]:
    async with EditorClient(project) as editor:
        reply = await editor.call(SELFTEST, {}, CALLER)
        job_id = None if reply["ok"] else reply["error"].get("job_id")
        while job_id:
            reply = await editor.call(
                built_in_catalog().require("get_job"), {"job_id": job_id, "wait_seconds": 20}, CALLER
            )
            if not reply["ok"] or reply["data"]["reply"]:
                reply, job_id = reply["data"]["reply"] if reply["ok"] else reply, None
        return reply, editor.selection.locate().folder


def _table(data: Json) -> str:
    lines = [f"ue-agent-mcp {__version__}, bridge {data['bridge_version']}, Unreal {data['engine']}, {data['system']}"]
    for title, rows in (("Assumptions", data["probes"]), ("Each command's example, then undo", data["examples"])):
        lines += ["", title]
        for row in rows:
            lines.append(
                f"  {row['status'].upper() if row['problem'] else 'pass'}  {row['name']:<26}{row['seconds']:>6.2f} s"
            )
            notes = [f"Expected: {row['claim']}", row["problem"]] if row["problem"] else []
            notes += [f"Switched off: {', '.join(row['switched_off'])}"] if row.get("switched_off") else []
            lines += [textwrap.fill(note, 110, initial_indent=" " * 8, subsequent_indent=" " * 10) for note in notes]
    return "\n".join([*lines, "", "To check by hand", *(f"  - {check}" for check in data["by_hand"]), ""])


def without_paths(text: str, project: Path) -> str:
    """The engine's messages may quote files, whose paths hold the names of the user and the project."""
    for folder, name in ((project, "<project>"), (Path.home(), "<home>")):
        pattern = r"[\\/]+".join(re.escape(part.strip("\\/")).replace(r"\ ", r"\s+") for part in folder.parts)
        text = re.sub(pattern, name, text, flags=re.IGNORECASE) if len(folder.parts) > 1 else text
    return text
