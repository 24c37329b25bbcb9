"""`check_script`, and the check that goes with each `run_python`."""

from functools import partial

import anyio.to_thread

from ue_agent_mcp.arguments.calls import Call
from ue_agent_mcp.catalog import built_in_catalog
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.envelope import Envelope, Json, Refusal, success
from ue_agent_mcp.knowledge import library
from ue_agent_mcp.knowledge.sources import current_index
from ue_agent_mcp.script_checks.checker import check
from ue_agent_mcp.script_checks.findings import KINDS, MOST_FINDINGS, Finding

# The call itself may take 25 s more, and clients give up at 60.
_RUN_PATIENCE_SECONDS = 8.0


async def check_script(editor: EditorClient, call: Call, caller: Json) -> Envelope:
    report, obstacle = await _report(editor, call.params["code"], caller, library.PATIENCE_SECONDS)
    warning = obstacle and f"Engine names and arguments were not checked. {obstacle.message} {obstacle.hint}"
    return success(report) | ({"warnings": [warning]} if warning else {})


async def before_running(editor: EditorClient, code: str, caller: Json) -> tuple[Json, list[str]]:
    """The report for the person, and the warnings that the editor gave on the way, which it gives only once."""
    warnings: list[str] = []
    if current_index(editor.selection.folder) is None:
        # Building the index may need the editor, and a busy one must still be refused promptly.
        state = await editor.state(built_in_catalog().require("get_editor_state"), {}, caller)
        warnings = state.get("warnings", [])
        if not (state["ok"] and state["data"]["ready"]):
            return await _report_without_index(code), warnings
    report, _ = await _report(editor, code, caller, _RUN_PATIENCE_SECONDS)
    return report, warnings


async def _report(editor: EditorClient, code: str, caller: Json, patience: float) -> tuple[Json, Refusal | None]:
    try:
        return _as_json(await library.consult(editor, caller, partial(check, code), patience), api_checked=True), None
    except Refusal as obstacle:
        return await _report_without_index(code), obstacle


async def _report_without_index(code: str) -> Json:
    return _as_json(await anyio.to_thread.run_sync(check, code, None), api_checked=False)


def _as_json(findings: list[Finding], *, api_checked: bool) -> Json:
    """Of too many, each message is kept once before any is repeated, and traps first, so that a flood hides none."""
    first = set({finding.message: finding for finding in reversed(findings)}.values())
    kept = sorted(findings, key=lambda finding: (finding not in first, KINDS.index(finding.kind)))[:MOST_FINDINGS]
    return {
        "problems": [finding._asdict() for finding in sorted(kept)],
        "total": len(findings),
        "api_checked": api_checked,
    }
