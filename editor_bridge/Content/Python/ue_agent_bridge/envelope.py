"""The shape of every reply, and its size cap."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from .errors import Refusal

Envelope = dict[str, Any]

# Clients refuse results of over 40,000 characters; the rest is room for the server's own warnings.
MAX_CHARACTERS = 36_000
MAX_WARNINGS = 20
_SHORTEST_CUT = 200


def success(revision: int, data: dict[str, Any], warnings: Sequence[str] = ()) -> Envelope:
    return fit({"ok": True, "revision": revision, "data": data, "error": None}, warnings)


def failure(revision: int | None, refusal: Refusal, warnings: Sequence[str] = ()) -> Envelope:
    return fit({"ok": False, "revision": revision, "data": None, "error": refusal.as_json()}, warnings)


def size_of(value: Any) -> int:
    return len(json.dumps(value))


def fit(envelope: Envelope, warnings: Sequence[str]) -> Envelope:
    """Adds the warnings, and halves the bulkiest list or text until the reply fits, saying what was cut."""
    notes = list(dict.fromkeys(warnings))
    if len(notes) > MAX_WARNINGS:
        notes[MAX_WARNINGS:] = [f"{len(notes) - MAX_WARNINGS} more warnings are left out."]
    if notes:
        envelope["warnings"] = notes
    if size_of(envelope) <= MAX_CHARACTERS:
        return envelope
    envelope = dict(json.loads(json.dumps(envelope)))
    cut: dict[str, int] = {}
    while size_of(envelope) > MAX_CHARACTERS:
        path, holder, key = max(_cuttable(envelope, ""), key=lambda found: size_of(found[1][found[2]]))
        value = holder[key]
        cut.setdefault(path, len(value))
        half = len(value) // 2
        holder[key] = dict(list(value.items())[:half]) if isinstance(value, dict) else value[:half]
    told = ", ".join(f"{path} (of {length})" for path, length in list(cut.items())[:10])
    envelope.setdefault("warnings", []).append(f"The reply was too long, so it holds only the start of: {told}.")
    return envelope


def _cuttable(holder: Any, path: str) -> Iterator[tuple[str, Any, Any]]:
    """Lists, long texts and large tables, but not the records that hold them."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        inner = f"{path}.{key}".lstrip(".")
        if isinstance(value, str):
            if len(value) > _SHORTEST_CUT:
                yield inner, holder, key
        elif isinstance(value, list | dict):
            if len(value) > (1 if isinstance(value, list) else 30):
                yield inner, holder, key
            else:
                yield from _cuttable(value, inner)
