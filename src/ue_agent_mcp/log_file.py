"""`get_logs`. It reads the editor's log file, so it needs no editor that answers."""

import json
import os
import re
import runpy
import zlib
from pathlib import Path
from types import SimpleNamespace
from typing import BinaryIO

import anyio.to_thread

from ue_agent_mcp import controls
from ue_agent_mcp.arguments.calls import Call
from ue_agent_mcp.bridge_files import plugin_folder
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.editor.discovery import read_bridge, registered_bridges
from ue_agent_mcp.envelope import Envelope, Json, Refusal, near_matches, quote, success
from ue_agent_mcp.own_records import DEFAULT_LOG_ENTRIES

# One reader of the format, for the bridge and the server.
log_text = SimpleNamespace(**runpy.run_path(str(plugin_folder() / "Content/Python/ue_agent_bridge/log_text.py")))

MOST_BYTES = 16 << 20
_PAGE_CHARACTERS = 30_000
_SEAL_BYTES = 512
# A seal, where the stretch starts, and for a later page where it ends and how many entries were given.
_CURSOR = re.compile(r"([0-9a-f]{8})-([0-9]{1,15})(?:-([0-9]{1,15})-([0-9]{1,9}))?")


async def get_logs(editor: EditorClient, call: Call, caller: Json) -> Envelope:
    project = editor.selection.folder or _only_project(editor)
    if not caller.get("person"):
        controls.require_access(project, caller["agent"], edits=False)
    return await anyio.to_thread.run_sync(lambda: read_log(*_log_of(project), call.params))


def _only_project(editor: EditorClient) -> Path:
    """That of the one running editor, or else of the one that has crashed."""
    try:
        return editor.selection.locate().folder
    except Refusal:
        if len(known := registered_bridges()) != 1:
            raise
        return known[0].folder


def _log_of(project: Path) -> tuple[Path, bool]:
    """The file, and whether its last line may still be under way."""
    bridge = read_bridge(project)
    if bridge and bridge.log_file and bridge.log_file.is_file():
        return bridge.log_file, bridge.is_running
    folder = project / "Saved" / "Logs"
    own = (file for uproject in project.glob("*.uproject") for file in _named_after(uproject.stem, folder))
    if newest := max(own, key=lambda file: file.stat().st_mtime, default=None):
        return newest, bool(bridge and bridge.is_running)
    raise Refusal("not_found", f"{folder} holds no log of an editor.", "The editor writes one once it is started.")


def _named_after(name: str, folder: Path) -> list[Path]:
    pattern = re.compile(rf"{re.escape(name)}(_\d+)?", re.IGNORECASE)
    return [file for file in folder.glob("*.log") if pattern.fullmatch(file.stem)]


def read_log(file: Path, is_growing: bool, params: Json) -> Envelope:
    warnings: list[str] = []
    try:
        with file.open("rb") as log:
            start, end, given = _stretch(log, params.get("cursor", "").strip(), warnings)
            if end - start > MOST_BYTES:
                warnings.append(f"Only the last {MOST_BYTES >> 20} MB of {file.name} were read.")
                log.seek(end - MOST_BYTES)
                start = log.tell() + len(log.readline(MOST_BYTES))
            log.seek(start)
            data = log.read(max(0, end - start))
            data = data[: data.rfind(b"\n") + 1] if is_growing else data
            end = start + len(data)
            seal = _seal(log, end)
    except OSError as error:
        raise Refusal("engine_error", f"{file} could not be read: {error}", "Try again.", retryable=True) from None
    if b"\0" in data[:100]:
        raise Refusal(
            "validation", f"{file.name} is not UTF-8 text, as the editor writes it.", "Start the editor anew."
        )
    groups = _chosen(data, params, warnings)
    page = _newest(groups[: max(0, len(groups) - given)], params.get("limit", DEFAULT_LOG_ENTRIES))
    given += len(page)
    reply = success(
        {
            "entries": page,
            "total": len(groups),
            "next_cursor": f"{seal}-{start}-{end}-{given}" if given < len(groups) else None,
            "end_cursor": f"{seal}-{end}",
            "file": file.name,
        }
    )
    return {**reply, "warnings": warnings} if warnings else reply


def _stretch(log: BinaryIO, cursor: str, warnings: list[str]) -> tuple[int, int, int]:
    size = log.seek(0, os.SEEK_END)
    if not cursor:
        return 0, size, 0
    match = _CURSOR.fullmatch(cursor)
    if not match or (match[3] and int(match[2]) > int(match[3])):
        hint = "Pass a reply's end_cursor or next_cursor as it is."
        raise Refusal("invalid_arguments", f"get_logs: {quote(cursor)} is not a cursor.", hint)
    sealed_at = int(match[3] or match[2])
    if sealed_at > size or _seal(log, sealed_at) != match[1]:
        warnings.append("The cursor is from an earlier run of the editor, so this is the whole of the new log.")
        return 0, size, 0
    return int(match[2]), int(match[3] or size), int(match[4] or 0)


def _seal(log: BinaryIO, offset: int) -> str:
    """Each run of the editor starts a new file under the same name. The bytes before an offset tell them apart."""
    start = log.seek(max(0, offset - _SEAL_BYTES))
    return f"{zlib.crc32(log.read(offset - start)):08x}"


def _chosen(data: bytes, params: Json, warnings: list[str]) -> list[Json]:
    entries = log_text.parse(data)
    if category := params.get("category", "").strip(" :").lower():
        known = {entry.category.lower(): entry.category for entry in entries}
        entries = [entry for entry in entries if entry.category.lower() in (category, f"log{category}")]
        if not entries and (near := near_matches(category, known)):
            warnings.append(f"No entry has that category. Similar ones: {', '.join(known[name] for name in near)}.")
    severity, text = params.get("severity", "verbose"), params.get("text", "").casefold()
    groups: list[Json] = log_text.grouped(
        e for e in entries if e.is_at_least(severity) and text in e.message.casefold()
    )
    return groups


def _newest(groups: list[Json], limit: int) -> list[Json]:
    page: list[Json] = []
    size = 0
    for group in reversed(groups[-limit:]):
        size += len(json.dumps(group, ensure_ascii=False))
        if size > _PAGE_CHARACTERS:
            break
        page.append(group)
    return page[::-1]
