"""Engine values and agents' text, as a person reads them."""

import re
from typing import Any

from ue_agent_mcp.envelope import Json

MOST_CHARACTERS = 300
_DIGITS, _ALL_DIGITS = 3, 9
# Controls, lone surrogates, and the marks that reorder or break a line.
_MISLEADING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """Agents choose labels and scripts, which must neither steer a terminal nor read as something else."""
    return _MISLEADING.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    text = visible(text).replace("\n", "\\n").replace("\t", " ")
    return text if len(text) <= MOST_CHARACTERS else f"{text[: MOST_CHARACTERS - 1]}…"


def before_and_after(before: Any, after: Any) -> Json:
    """Of a vector or another struct, only the fields that differ."""
    if isinstance(before, dict) and isinstance(after, dict) and before.keys() == after.keys() and not _is_colour(after):
        differing = [key for key in after if before[key] != after[key]] or list(after)
        before, after = ({key: value[key] for key in differing} for value in (before, after))
    # Rounding must not make a small change look like none.
    digits = _ALL_DIGITS if _text(before, _DIGITS) == _text(after, _DIGITS) else _DIGITS
    return {"before": shown(before, digits), "after": shown(after, digits)}


def shown(value: Any, digits: int = _DIGITS) -> Json:
    return {"text": one_line(_text(value, digits)), "swatch": _swatch(value) if _is_colour(value) else None}


def _text(value: Any, digits: int) -> str:
    match value:
        case None:
            return "not set"
        case "" | []:
            return "empty"
        case bool():
            return "on" if value else "off"
        case int():
            return str(value)
        case float():
            return f"{value:.{digits}f}".rstrip("0").rstrip(".") if abs(value) >= 1 else f"{value:.{digits}g}"
        case list():
            return ", ".join(_text(item, digits) for item in value[:MOST_CHARACTERS])
        case {"a": 255, "r": int()} if _is_colour(value):
            return _swatch(value).upper()
        case dict():
            order = "rgba" if _is_colour(value) else value
            return ", ".join(f"{key.upper() if len(key) == 1 else key} {_field(value[key], digits)}" for key in order)
    return str(value)


def _field(value: Any, digits: int) -> str:
    return f"({_text(value, digits)})" if isinstance(value, dict | list) else _text(value, digits)


def _is_colour(value: Any) -> bool:
    return (
        isinstance(value, dict) and set(value) == set("rgba") and all(type(v) in (int, float) for v in value.values())
    )


def _swatch(colour: Json) -> str:
    """A Color holds sRGB bytes, and a LinearColor linear floats."""

    def byte(channel: float) -> int:
        if isinstance(channel, int):
            return min(max(channel, 0), 255)
        linear = min(max(channel, 0.0), 1.0)
        return round(255 * (12.92 * linear if linear <= 0.0031308 else 1.055 * float(linear ** (1 / 2.4)) - 0.055))

    return "#" + "".join(f"{byte(colour[name]):02x}" for name in "rgb")
