"""`ue-agent-mcp activity`"""

import argparse
import json
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

import anyio

from ue_agent_mcp.cli import add_project_option
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.envelope import Json, Refusal
from ue_agent_mcp.panel import wording
from ue_agent_mcp.panel.person import Person

_LONGEST_PAGE = 1000


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    add_project_option(parser)
    parser.add_argument("--agent", help="only this agent's steps; your own are those of `person`")
    parser.add_argument("--session", help="only this session's, by id or name")
    parser.add_argument("--target", help="only those on an actor or asset whose name holds this text")
    parser.add_argument("--limit", type=_count, default=20, help="how many of the newest steps (default: 20)")
    parser.add_argument("--changes", type=_count, default=4, help="how many changes of each, up to 200 (default: 4)")
    parser.add_argument("--json", action="store_true", help="print get_activity's steps instead")
    options = parser.parse_args(arguments)
    try:
        steps, total = anyio.run(_read, options)
    except Refusal as refusal:
        choices = "".join(f"\n  {wording.who(choice)}" for choice in refusal.details.get("allowed", ()))
        parser.exit(1, f"{refusal.message}{choices}\n")
    if options.json:
        print(json.dumps(steps, indent=2))
    elif not steps:
        print("No step matches." if options.agent or options.session or options.target else "No steps yet.")
    else:
        print("\n".join(_lines([wording.step(step) for step in steps], total)))
    return 0


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text)):
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)


async def _read(options: argparse.Namespace) -> tuple[list[Json], int]:
    filters = {name: getattr(options, name) for name in ("agent", "session", "target", "changes")}
    steps: list[Json] = []
    cursor = None
    async with EditorClient(options.project) as editor:
        person = Person(editor, editor.selection.locate().folder)
        while True:
            limit = min(options.limit - len(steps), _LONGEST_PAGE)
            data = (await person.call("get_activity", **filters, limit=limit, cursor=cursor))["data"]
            steps += data["steps"]
            if not (cursor := data["next_cursor"]) or len(steps) == options.limit:
                return steps, data["total"]


def _lines(steps: list[Json], total: int) -> Iterator[str]:
    """Oldest first, so that the newest ends up beside the prompt."""
    if total > len(steps):
        yield f"{wording.counted(total - len(steps), 'earlier step')} left out; --limit shows more."
    who_width, number_width = max(len(step["who"]) for step in steps), len(str(steps[0]["step"]))
    indent = " " * (number_width + 15)
    for (day, _, name), run in groupby(reversed(steps), key=_heading):
        yield f"\n{day}, " + (f"session “{name}”" if name else "outside a session")
        for step in run:
            state = f"  [{step['state_name'].lower()}]" if step["state_name"] else ""
            when = _local(step).strftime("%H:%M:%S")
            yield f"  {step['step']:>{number_width}}  {when}  {step['who']:<{who_width}}  {step['headline']}{state}"
            yield from (f"{indent} {_change(change)}" for change in step["changes"])
            if step["unlisted"]:
                yield f"{indent} and {step['unlisted']:,} more"


def _local(step: Json) -> datetime:
    return datetime.fromisoformat(step["at"]).astimezone()


def _heading(step: Json) -> tuple[str, str | None, str | None]:
    return _local(step).date().isoformat(), step["session"], step["session_name"]


def _change(change: Json) -> str:
    if change["property"] is None:
        return f"{change['path']}: {change['note']}"
    return f"{change['path']}, {change['property']}: {change['before']['text']} -> {change['after']['text']}"
