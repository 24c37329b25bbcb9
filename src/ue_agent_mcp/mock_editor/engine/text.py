"""The engine's text form of values, as in `(X=1.000000,Y=0.000000,Z=0.000000)`. Reals keep six decimals."""

import math
import re
import struct
from typing import Any

from .objects import INTEGER_BITS, Field, Kind
from .records import Resolve, guid_text, parse_guid

_TEXT_ORDER = {"Rotator": ("pitch", "yaw", "roll"), "Transform": ("rotation", "translation", "scale3d")}
_TOKEN = r'"(?:[^"\\]|\\.)*"|[(),]|[^"(),]+'
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}


def to_float32(number: float) -> float:
    try:
        return float(struct.unpack("f", struct.pack("f", number))[0])
    except OverflowError:
        return math.copysign(math.inf, number)


def wrap_integer(form: str, number: int) -> int:
    """What a C++ cast to that integer type leaves."""
    span = 1 << INTEGER_BITS[form]
    return number % span if form.startswith("u") else (number + span // 2) % span - span // 2


def export_text(kind: Kind, value: Any) -> str:
    match kind.form:
        case "float" | "double":
            return f"{value:.6f}"
        case "str" | "Name" | "Text":
            return '"' + "".join(_ESCAPES.get(character, character) for character in value) + '"'
        case "object" | "class":
            return "None" if value is None or value.garbage else f"\"{value.type.path}'{value.path}'\""
        case "struct" if kind.name == "Guid":
            return guid_text(value)
        case "struct":
            fields = kind.type.fields
            items = dict(zip(fields, value, strict=True))
            order = _TEXT_ORDER.get(kind.name, fields)
            return "(" + ",".join(export_field(fields[name], items[name]) for name in order) + ")"
        case "Array" | "Set":
            return "(" + ",".join(export_text(kind.of[0], item) for item in value) + ")"
    return str(value)


def export_field(field: Field, value: Any) -> str:
    return f"{field.engine_name}={export_text(field.kind, value)}"


def import_text(kind: Kind, text: str, current: Any, resolve: Resolve) -> Any:
    """The value that `text` spells; fields that it leaves out stay as in `current`. Raises ValueError."""
    text = text.strip()
    match kind.form:
        case "bool":
            return text.lower() in ("true", "1", "yes")
        case "float":
            return to_float32(float(text))
        case "double":
            return float(text)
        case "str" | "Name" | "Text":
            return _unquote(text)
        case "enum":
            spelled = text.replace("_", "").lower()
            for member in kind.type.members:
                if member.replace("_", "").lower() == spelled:
                    return member
            raise ValueError(f"{text} is not a {kind.name}")
        case "object" | "class":
            path = _unquote(text)
            found = None if path == "None" else resolve(path.split("'")[1] if "'" in path else path)
            return found if found and found.is_a(kind.name) else None
        case "struct" if kind.name == "Guid":
            return parse_guid(text)
        case "struct":
            items = dict(zip(kind.type.fields, current or [f.default for f in kind.type.fields.values()], strict=True))
            for part in _split(text):
                name, _, rest = part.partition("=")
                if field := kind.type.find_field(name.strip()):
                    items[field.name] = import_text(field.kind, rest, items[field.name], resolve)
            return tuple(items.values())
        case "Array" | "Set":
            return tuple(import_text(kind.of[0], part, None, resolve) for part in _split(text))
    return wrap_integer(kind.form, int(text))


def _unquote(text: str) -> str:
    if not text.startswith('"'):
        return text
    return re.sub(r"\\(.)", lambda escape: {"n": "\n", "r": "\r"}.get(escape[1], escape[1]), text[1:-1])


def _split(text: str) -> list[str]:
    if not (text.startswith("(") and text.endswith(")")):
        raise ValueError(f"expected parentheses around {text}")
    parts, depth = [""], 0
    for token in re.findall(_TOKEN, text[1:-1]):
        depth += (token == "(") - (token == ")")
        if token == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return [part for part in parts if part.strip()]
