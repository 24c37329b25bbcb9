"""The one shape in which every command answers."""

import json
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from typing import Any

Json = dict[str, Any]
Envelope = dict[str, Any]

MAX_REPLY_CHARACTERS = 40_000

# Ever tighter (items in a list or object, characters in a text), tried until a reply fits.
_CUTS = ((1000, 20_000), (200, 4000), (50, 1000), (20, 300), (5, 100))


class Refusal(Exception):
    """A failure that the server itself reports. `details` become further fields of the envelope's `error`."""

    def __init__(
        self,
        code: str,
        message: str,
        hint: str,
        *,
        retryable: bool = False,
        made_no_changes: bool = True,
        **details: Any,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.hint = hint
        self.retryable = retryable
        self.made_no_changes = made_no_changes
        self.details = {key: value for key, value in details.items() if value or value == 0}

    def envelope(self) -> Envelope:
        error = {
            "code": self.code,
            "message": self.message,
            "hint": self.hint,
            "retryable": self.retryable,
            "made_no_changes": self.made_no_changes,
            **self.details,
        }
        return {"ok": False, "revision": None, "data": None, "error": error}


def success(data: Json) -> Envelope:
    """An answer that the server gives without an editor."""
    return {"ok": True, "revision": None, "data": data, "error": None}


def with_warning(envelope: Envelope, warning: str) -> Envelope:
    return {**envelope, "warnings": [*(envelope.get("warnings") or ()), warning]}


def near_matches(name: str, choices: Iterable[str]) -> list[str]:
    """The choices that `name` may be a slip for, likeliest first."""
    name, choices = name[:100].lower(), list(choices)
    containing = [choice for choice in choices if len(name) > 2 and name in choice]
    return list(dict.fromkeys(get_close_matches(name, choices, n=5) + containing))[:8]


def quote(value: Any) -> str:
    """A caller's value, short enough to repeat in a message."""
    text = json.dumps(value, ensure_ascii=False, default=repr)
    return text if len(text) <= 80 else f"{text[:77]}..."


def render(envelope: Envelope) -> str:
    """The envelope as JSON within the size cap. The bridge pages its own replies, so a cut here is a last resort."""
    text = _compact(envelope)
    if len(text) <= MAX_REPLY_CHARACTERS:
        return text
    note = (
        f"This reply had {len(text):,} characters and was cut to fit {MAX_REPLY_CHARACTERS:,}: lists, objects and "
        "texts in it may be incomplete, and a next_cursor skips what was cut. `ok` is still true to what happened. "
        "To read the rest, ask for less at a time; do not repeat an edit."
    )
    for items, characters in _CUTS:
        cut = {key: _cut(value, items, characters) for key, value in envelope.items()}
        text = _compact(with_warning(cut, note))
        if len(text) <= MAX_REPLY_CHARACTERS:
            return text
    error = envelope["error"] and {
        key: _cut(value, *_CUTS[-1]) for key, value in envelope["error"].items() if not isinstance(value, dict | list)
    }
    data: Json | None = {} if envelope["ok"] else None
    bare = {"ok": envelope["ok"], "revision": envelope["revision"], "data": data, "error": error}
    return _compact(with_warning(bare, note))


def _compact(envelope: Envelope) -> str:
    # A lone surrogate, which a Windows file name can hold, cannot be written as UTF-8.
    return json.dumps(envelope, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()


def _cut(value: Any, items: int, characters: int) -> Any:
    if isinstance(value, str) and len(value) > characters:
        return f"{value[:characters]}..."
    if isinstance(value, list):
        return [_cut(item, items, characters) for item in value[:items]]
    if isinstance(value, dict):
        # An object of a few fields is a record, whose fields all matter.
        return {key: _cut(item, items, characters) for key, item in islice(value.items(), max(items, 20))}
    return value
