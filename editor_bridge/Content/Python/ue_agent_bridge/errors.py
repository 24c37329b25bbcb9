"""The one error that reaches an agent."""

import difflib
import sys
from collections.abc import Iterable
from typing import Any

MAX_ALLOWED = 25
HELD_FILE_HINT = (
    "Try again in a moment. If this lasts, ask the person to close that program, or to exclude the project from "
    "virus scans, backups and file sync."
)


class Refusal(Exception):
    """Why a command did not run, and the way out. `details` become further fields of the envelope's `error`."""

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
        self.details = details

    def as_json(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "message": self.message,
            "hint": self.hint,
            "retryable": self.retryable,
            "made_no_changes": self.made_no_changes,
            **self.details,
        }


def engine_error(message: str, *, made_no_changes: bool = True) -> Refusal:
    return Refusal(
        "engine_error", message, "The editor's Output Log may give the reason.", made_no_changes=made_no_changes
    )


def as_refusal(error: Exception) -> Refusal:
    """Plain data for any failure: a traceback would keep engine objects alive."""
    if isinstance(error, Refusal):
        return error
    if sys.platform == "win32" and isinstance(error, PermissionError):
        message = f"{error.filename2 or error.filename} is held open by another program, or access to it is denied."
        return Refusal("engine_error", message, HELD_FILE_HINT, retryable=True)
    if isinstance(error, OSError):
        return Refusal(
            "engine_error",
            f"A file could not be read or written: {error}",
            "Free some disk space, or make the project's Saved folder writable, then try again.",
        )
    return engine_error(f"{type(error).__name__}: {error}")


def near_matches(wanted: str, candidates: Iterable[str]) -> list[str]:
    """The close matches, or all the candidates if they are few and none is close."""
    known = sorted(set(candidates))
    return close_matches(wanted, known) or (known if len(known) <= MAX_ALLOWED else [])


def close_matches(wanted: str, candidates: Iterable[str], limit: int = 8) -> list[str]:
    """The candidates that someone who typed `wanted` may have meant."""
    by_folded = {candidate.casefold(): candidate for candidate in candidates}
    folded = wanted.casefold()[:200]
    close = difflib.get_close_matches(folded, by_folded, n=limit, cutoff=0.6)
    containing = [name for name in by_folded if folded and folded in name]
    return [by_folded[name] for name in dict.fromkeys(close + containing)][:limit]
