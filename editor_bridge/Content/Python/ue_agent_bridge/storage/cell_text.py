"""The text of one cell, as spreadsheets and the editor write it. What cannot be read raises ValueError."""

import json
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "y", "on", "1", "wahr", "vrai", "verdadero", "vero", "waar"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0", "falsch", "faux", "falso", "onwaar"), False),
}
_GAPS = r"[ \u00a0\u202f\u2009'\u2019]"
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:(?:[{other}]|{_GAPS})\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:e[+-]?\d{1,3})?",
        re.IGNORECASE | re.ASCII,
    )
    for mark, other in (".,", ",.")
}
# What a spreadsheet would run as a formula, or turn into a number, a date or a boolean.
_NOT_LEFT_AS_TEXT = re.compile(
    r"'*(?:[\t\r].*|\s*[=+\-@].*|\s*[.(]?\d[\d\s.,:/%)\-]*(?:e[+-]?\d+)?|true|false)", re.IGNORECASE | re.DOTALL
)
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(rf'\s*([A-Z_]+\((?:{_QUOTED}|[\s,])+\)|{_QUOTED}|[(),=]|(?:[^"(),=\']|\'[^\']*\')+)', re.DOTALL)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_DEEPEST = 32


def boolean(given: Any) -> bool:
    spelled = str(given).strip().lower()
    if spelled not in _BOOLEANS:
        raise ValueError("is not true or false")
    return _BOOLEANS[spelled]


def _readings(text: str) -> dict[str, Decimal]:
    """What the text means with each decimal mark that it allows."""
    text = text.strip().replace("\u2212", "-")
    return {
        mark: Decimal(re.sub(rf"[^\deE+\-{mark}]", "", text).replace(",", "."))
        for mark, pattern in _NUMBER.items()
        if len(text) < 400 and pattern.fullmatch(text)
    }


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The marks used by those of the numbers that can be read in only one way."""
    return {mark for readings in map(_readings, texts) if len(readings) == 1 for mark in readings}


def number(given: Any, marks: str = ".") -> Decimal:
    """Text such as 1,234 is a number with either decimal mark. Then exactly one must be among `marks`."""
    readings = _readings(given) if isinstance(given, str) else {}
    if isinstance(given, int | float) and not isinstance(given, bool) and Decimal(given).is_finite():
        return Decimal(repr(given))
    if not readings:
        raise ValueError("is not a number")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if len(marks) != 1:
        raise ValueError(f"could be {readings['.']} or {readings[',']}: give `decimal_mark`, or write it plainly")
    return readings[marks]


def guarded(text: str) -> str:
    """With the apostrophe that makes a spreadsheet leave it as text, if it needs one."""
    return f"'{text}" if _NOT_LEFT_AS_TEXT.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _NOT_LEFT_AS_TEXT.fullmatch(text) else text


def unquoted(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text[1:-1], flags=re.DOTALL)


def quoted(text: str) -> str:
    escaped = re.sub(r"""[\\"']""", r"\\\g<0>", text)
    return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t") + '"'


def nested(text: str) -> Any:
    """Lists and objects, from JSON or from the editor's `(A=1,B=("x","y"))`, whose values all stay text."""
    text = text.strip()
    try:
        if text.startswith(("[", "{")):
            return json.loads(text)
        tokens: list[re.Match[str]] = []
        while token := _TOKEN.match(text, tokens[-1].end() if tokens else 0):
            tokens.append(token)
        waiting = [token[1].strip() for token in reversed(tokens)]
        value = _value(waiting, 0)
        if waiting or tokens[-1].end() != len(text):
            raise ValueError
    except (ValueError, IndexError, RecursionError):
        raise ValueError("has unbalanced brackets or quotes") from None
    return value


def _value(waiting: list[str], depth: int) -> Any:
    if waiting[-1] in (",", ")"):
        return ""
    token = waiting.pop()
    if token != "(":
        return unquoted(token) if token.startswith('"') else token
    items, fields = [], {}
    while waiting[-1] != ")":
        item = _value(waiting, depth + 1)
        if waiting[-1] == "=" and isinstance(item, str):
            waiting.pop()
            fields[item] = _value(waiting, depth + 1)
        else:
            items.append(item)
        if (waiting[-1] != ")" and waiting.pop() != ",") or (items and fields) or depth > _DEEPEST:
            raise ValueError
    waiting.pop()
    return fields or items
