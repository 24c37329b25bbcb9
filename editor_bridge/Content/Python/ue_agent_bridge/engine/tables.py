"""A data table's rows, as parts. Python can write them only by filling the whole table again, from JSON."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import unreal

from ..errors import Refusal, engine_error
from . import assets, editor, parts, plain, table_cells
from .operations import operation
from .table_cells import Column

Rows = dict[str, dict[str, Any]]

SPARE_KEY = "---"


@dataclass(frozen=True)
class Contents:
    rows: Rows
    """As the engine exports them."""
    texts: Rows
    """The engine's one-line text for each cell, which shows some of what the export loses."""

    def first_difference(self, other: "Contents", name: str) -> str | None:
        """A column in which a row is not the same in both."""
        row, texts = other.rows.get(name, {}), other.texts.get(name, {})
        for column, cell in self.rows[name].items():
            if row.get(column) != cell or not table_cells.same_text(texts[column], self.texts[name][column]):
                return column
        return None


def row_struct(table: unreal.DataTable) -> unreal.ScriptStruct:
    found: unreal.ScriptStruct | None = unreal.DataTableFunctionLibrary.get_data_table_row_struct(table)
    if found is None:
        raise Refusal("validation", f"{table.get_name()} has lost its row struct.", "Ask the person to restore it.")
    return found


def column_names(table: unreal.DataTable) -> list[str]:
    return list(unreal.DataTableFunctionLibrary.get_data_table_column_export_names(table))


def key_title(table: unreal.DataTable) -> str:
    return str(table.get_editor_property("import_key_field")) or "Name"


@contextmanager
def _key_apart(table: unreal.DataTable) -> Iterator[str]:
    """The export leaves out a column that is titled like the row names, and a fill overwrites it with them."""
    key = key_title(table)
    if key.casefold() not in map(str.casefold, column_names(table)):
        yield key
        return
    own, quietly = table.get_editor_property("import_key_field"), unreal.PropertyAccessChangeNotifyMode.NEVER
    table.set_editor_property("import_key_field", SPARE_KEY, quietly)
    try:
        yield SPARE_KEY
    finally:
        editor.insist(lambda: table.set_editor_property("import_key_field", own, quietly))


def contents(table: unreal.DataTable) -> Contents:
    library = unreal.DataTableFunctionLibrary
    row_struct(table)
    with _key_apart(table) as key:
        text = library.export_data_table_to_json_string(table)
    try:
        rows = {row.pop(key): row for row in json.loads(text or "", strict=False)}
    except ValueError as error:
        hint = "Ask the person to look for a number that is inf or nan."
        raise Refusal("unsupported", f"The export of {table.get_name()} is not valid JSON: {error}.", hint) from None
    texts: Rows = {name: {} for name in rows}
    for column, engine_name in zip(column_names(table), library.get_data_table_column_names(table), strict=True):
        for name, text in zip(rows, library.get_data_table_column_as_string(table, engine_name), strict=False):
            texts[name][column] = text
            if type(rows[name].get(column)) in (int, float) and "." in text:
                rows[name][column] = _real(rows[name][column], text)
    return Contents(rows, texts)


def _real(exported: float, text: str) -> float:
    """The export gives a 32-bit float six digits, and its text six decimals. One of them has all that was typed."""
    if abs(exported - float(text)) < 6e-7:
        return float(exported)
    return float(plain.to_plain(table_cells.as_float32(float(text)), "float"))


def _fill(table: unreal.DataTable, rows: Rows, struct: unreal.ScriptStruct) -> None:
    library = unreal.DataTableFunctionLibrary
    # A fill refuses an empty list.
    for name in () if rows else library.get_data_table_row_names(table):
        library.remove_data_table_row(table, name)
    if rows:
        with _key_apart(table) as key:
            text = json.dumps([{key: name, **row} for name, row in rows.items()], ensure_ascii=False)
            # With the struct given, problems open no dialog. They show only in what is stored.
            library.fill_data_table_from_json_string(table, text, struct)


def rehearse(table: unreal.DataTable, rows: Rows) -> Contents:
    """What the table would hold if it were filled with these rows, tried on one that belongs to no package."""
    if not rows:
        return Contents({}, {})
    scratch: unreal.DataTable = unreal.new_object(unreal.DataTable)
    scratch.set_editor_property("import_key_field", SPARE_KEY)
    scratch.set_editor_property("ignore_missing_fields", True)
    _fill(scratch, rows, row_struct(table))
    return contents(scratch)


def default_row(table: unreal.DataTable) -> dict[str, Any]:
    return rehearse(table, {"Default": {}}).rows["Default"]


def columns(table: unreal.DataTable, held: Contents) -> list[Column]:
    sample = next(iter(held.rows.values()), None) or default_row(table)
    return [Column(name, cell) for name, cell in sample.items()]


def as_part(row: Mapping[str, Any], exported: Mapping[str, Any] | None = None, **place: Any) -> dict[str, Any]:
    """What replies show, with what it takes to restore the row: its text keys, and the row that it `follows`."""
    cells = {column: table_cells.shown(cell) for column, cell in row.items()}
    hidden = {column: cell for column, cell in (exported or row).items() if cell != cells[column]}
    return {**cells, plain.EXACT: {"cells": hidden, **place}}


def as_parts(held: Contents) -> Rows:
    return {
        name: as_part(row, follows=previous)
        for previous, (name, row) in zip(["", *held.rows], held.rows.items(), strict=False)
    }


def _read(table: unreal.DataTable) -> Rows:
    with suppress(Refusal):
        return as_parts(contents(table))
    return {}


def _exported(part: Mapping[str, Any]) -> dict[str, Any]:
    hidden = part[plain.EXACT]["cells"]
    cells = plain.for_display(part).items()
    # The journal points the shown paths at assets that have moved, so those win.
    return {column: table_cells.restored(cell, hidden.get(column, cell)) for column, cell in cells}


def _having_left(part: dict[str, Any]) -> dict[str, Any]:
    return {**part, plain.EXACT: {**part[plain.EXACT], "left": True}}


def _in_order(names: list[str], wanted: Mapping[str, Any]) -> list[str]:
    """A row that comes back goes behind the one that it followed. Rows that never left stay where they are."""
    places = {name: part[plain.EXACT] for name, part in wanted.items() if part}
    present = set(names)
    moving = {name: place.get("follows") for name, place in places.items() if name not in present or "left" in place}
    staying = [name for name in names if name not in moving and wanted.get(name, True)]
    followers: dict[str | None, list[str]] = {}
    for name, previous in moving.items():
        followers.setdefault(previous, []).append(name)
    order: list[str] = []
    # Of two rows that followed the same one, the later to return was the first to leave, and so stood first.
    waiting = [*reversed(moving), *reversed(staying), ""]
    placed = set()
    while waiting:
        if (name := waiting.pop()) not in placed:
            placed.add(name)
            order += [name] if name else []
            waiting += followers.get(name, [])
    return order


def _write(table: unreal.DataTable, wanted: Mapping[str, Any]) -> None:
    before, struct = contents(table), row_struct(table)
    rows = {
        name: _exported(wanted[name]) if name in wanted else before.rows[name]
        for name in _in_order(list(before.rows), wanted)
    }
    try:
        _fill(table, rows, struct)
        after = contents(table)
        for name in before.rows.keys() - wanted.keys():
            if column := before.first_difference(after, name):
                raise engine_error(f"The editor also changed {column} of the row {name}.")
        if list(after.rows) != list(rows):
            raise engine_error(f"The editor did not store the rows of {table.get_name()} as they were given.")
    except Exception:
        editor.insist(lambda: _fill(table, before.rows, struct))
        raise


def is_editable(thing: unreal.Object) -> bool:
    """A composite table only shows the rows of others."""
    return isinstance(thing, unreal.DataTable) and not isinstance(thing, unreal.CompositeDataTable)


# A fill builds the table's object anew in its old place, and nothing shows that an undo step survives that.
ROWS = parts.declare(
    parts.PartKind("row", is_editable, _read, _write, undoable=False, refers=True, returning=_having_left)
)


@operation
def make_data_table(path: str, struct: str) -> unreal.Object:
    factory = unreal.DataTableFactory()
    is_native = struct.startswith("/Script/")
    factory.struct = unreal.find_object(None, struct) if is_native else assets.resolve(struct, unreal.ScriptStruct)
    table = assets.create(path, unreal.DataTable, factory)
    row_struct(table)
    return table
