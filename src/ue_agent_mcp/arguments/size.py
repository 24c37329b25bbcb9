"""Refuses input that is too big, too deep or not JSON, before anything walks it recursively."""

import math
from typing import Any

from ue_agent_mcp.envelope import Refusal

MAX_DEPTH = 32
MAX_VALUES = 500_000
MAX_REQUEST_BYTES = 8 * 1024 * 1024
_MAX_INTEGER = 2**64


def too_big(what: str) -> Refusal:
    return Refusal(
        "limit_exceeded", f"The arguments {what}.", "Send less in one call, or select actors with `where` instead."
    )


def check_size(arguments: Any) -> None:
    level, values, characters = [arguments], 0, 0
    for _ in range(MAX_DEPTH):
        below: list[Any] = []
        for value in level:
            if isinstance(value, str):
                characters += len(value)
            elif isinstance(value, dict):
                below += value
                below += value.values()
            elif isinstance(value, list | tuple):
                below += value
            elif isinstance(value, int) and abs(value) > _MAX_INTEGER:
                raise Refusal("invalid_arguments", "A whole number does not fit in 64 bits.", "Send a smaller one.")
        values += len(below)
        if values > MAX_VALUES:
            raise too_big(f"hold more than {MAX_VALUES:,} keys and values")
        if characters > MAX_REQUEST_BYTES:
            raise too_big(f"hold more than {MAX_REQUEST_BYTES:,} characters")
        if not below:
            return
        level = below
    raise too_big(f"are nested more than {MAX_DEPTH} levels deep")


def require_finite(value: Any) -> Any:
    """Returns a free-form value, unless it holds NaN or an infinity: the engine would store those."""
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{value} is not a finite number")
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            require_finite(item)
    return value
