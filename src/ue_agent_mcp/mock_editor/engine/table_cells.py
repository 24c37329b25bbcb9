"""The cells of data tables. Each is kept as JSON: numbers in full, and the rest as the engine exports it."""

import re
from typing import Any

from .objects import INTEGER_BITS, Kind, zero
from .text import export_text, import_text, to_float32, wrap_integer

_KEYED = re.compile(r"(NSLOCTEXT|INVTEXT|LOCTABLE)\(")


class NameTooLong(Exception):
    """Fatal in the engine."""


def cell_of(kind: Kind, value: Any) -> Any:
    match kind.form:
        case "struct":
            fields = kind.type.fields.values()
            return {f.engine_name: cell_of(f.kind, item) for f, item in zip(fields, value, strict=True)}
        case "Array" | "Set":
            return [cell_of(kind.of[0], item) for item in value]
        case "Map":
            return {key: cell_of(kind.of[1], item) for key, item in value}
        case "enum":
            return value.title().replace("_", "")
        case "object" | "class":
            return "None"
    return value


def default_of(kind: Kind) -> Any:
    return cell_of(kind, zero(kind))


def imported(kind: Kind, given: Any, text_key: tuple[str, str], problems: list[str]) -> Any:
    """A cell that cannot be read keeps its default. Some that are wrong pass for right, as in the engine."""
    try:
        return _imported(kind, given, text_key, problems)
    except (ValueError, TypeError, OverflowError):
        problems.append(f"Property '{text_key[1]}' is the incorrect type.")
        return default_of(kind)


def _imported(kind: Kind, given: Any, text_key: tuple[str, str], problems: list[str]) -> Any:
    def inner(of: Kind, item: Any, suffix: object) -> Any:
        return imported(of, item, (text_key[0], f"{text_key[1]}_{suffix}"), problems)

    match kind.form, given:
        case (("Array" | "Set"), list()):
            items = [inner(kind.of[0], item, index) for index, item in enumerate(given)]
            return [item for at, item in enumerate(items) if kind.form == "Array" or item not in items[:at]]
        case "Map", dict():
            return {key: inner(kind.of[1], item, key) for key, item in given.items()}
        case "struct", dict():
            lowered = {key.lower(): item for key, item in given.items()}
            named = ((field.engine_name, field) for field in kind.type.fields.values())
            return {
                name: inner(f.kind, lowered[name.lower()], name)
                if name.lower() in lowered
                else cell_of(f.kind, f.default)
                for name, f in named
            }
        case (("Array" | "Set" | "Map"), _) | (_, list() | dict() | None):
            raise TypeError
        case (("struct" | "enum"), _):
            return cell_of(kind, import_text(kind, str(given).rpartition("::")[2], None, lambda path: None))
        case "bool", _:
            return str(given).lower() in ("true", "yes", "on", "1")
        case (("float" | "double"), _):
            return to_float32(float(given)) if kind.form == "float" else float(given)
        case form, _ if form in INTEGER_BITS:
            return wrap_integer(form, round(float(given)))
        case "Text", _ if given != "" and not _KEYED.match(str(given)):
            return "NSLOCTEXT({}, {}, {})".format(*(export_text(kind, part) for part in (*text_key, str(given))))
        case "Name", _ if len(str(given)) > 1023:
            raise NameTooLong
    return str(given) or default_of(kind)


def for_json(kind: Kind, cell: Any) -> Any:
    """The export writes a 32-bit float with six digits, and a whole real without its point."""
    match kind.form:
        case "struct":
            return {f.engine_name: for_json(f.kind, cell[f.engine_name]) for f in kind.type.fields.values()}
        case "Array" | "Set":
            return [for_json(kind.of[0], item) for item in cell]
        case "Map":
            return {key: for_json(kind.of[1], item) for key, item in cell.items()}
        case "float" | "double":
            number = float(f"{cell:g}") if kind.form == "float" else cell
            return int(number) if number.is_integer() and abs(number) < 1e6 else number
    return cell


def as_text(kind: Kind, cell: Any, inside: bool = False) -> str:
    match kind.form:
        case "struct":
            fields = kind.type.fields.values()
            items = [f"{f.engine_name}={as_text(f.kind, cell[f.engine_name], True)}" for f in fields]
        case "Array" | "Set":
            items = [as_text(kind.of[0], item, True) for item in cell]
        case "Map":
            items = [f"({as_text(kind.of[0], key, True)}, {as_text(kind.of[1], cell[key], True)})" for key in cell]
        case "float" | "double":
            return f"{cell:.6f}"
        case "str" | "Name" if inside:
            return export_text(kind, cell)
        case _:
            return str(cell)
    return f"({','.join(items)})" if items else ""
