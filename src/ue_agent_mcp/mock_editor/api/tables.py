"""Data tables, as DataTableJSON.cpp and CSVImportFactory.cpp read and write them."""

from __future__ import annotations

import csv
import io
import json
import re
from typing import Any

from ..engine import table_cells
from ..engine.objects import Kind, UObject, UType, kind_of
from .assets import Factory
from .bases import StructBase
from .core import BlueprintFunctionLibrary, Object, ScriptStruct
from .declare import Property, internal, running, static
from .structs import writable

Rows = dict[str, dict[str, Any]]


class UserDefinedStruct(ScriptStruct, module="CoreUObject"):
    columns = internal("Map[Name, str]")  # each column's type


class TableRowBase(StructBase): ...


class GameplayTagTableRow(TableRowBase, module="GameplayTags", positional=False):
    tag = Property("Name", attribute="none")
    dev_comment = Property("str", attribute="none")


class DataTable(Object):
    row_struct = Property("ScriptStruct", attribute="none", read_only=True)
    ignore_extra_fields = Property("bool", attribute="none")
    ignore_missing_fields = Property("bool", attribute="none")
    import_key_field = Property("str", attribute="none")
    strip_from_client_builds = Property("bool", attribute="none")
    rows = internal("json")
    row_order = internal("Array[Name]")  # so that two dumps differ when the order does
    references = internal("Map[Name, Object]")  # the cells that hold assets, by row and column


class CompositeDataTable(DataTable): ...


class DataTableFactory(Factory, module="UnrealEd"):
    _makes = "DataTable"
    struct = writable("ScriptStruct")

    @staticmethod
    def _configure(factory: UObject, made: UObject) -> None:
        made["row_struct"] = factory["struct"]


def _columns(table: UObject | None) -> dict[str, Kind]:
    struct = table and table["row_struct"]
    if isinstance(struct, UType):
        return {field.engine_name: field.kind for field in struct.fields.values()}
    return {name: kind_of(spelling) for name, spelling in struct["columns"]} if struct else {}


def _rows(table: UObject | None) -> Rows:
    rows: Rows = json.loads(table["rows"]) if table else {}
    for cell, asset in table["references"] if table else ():
        name, _, column = cell.partition(" ")
        rows[name][column] = f"{asset.type.path}'{asset.path}'" if asset and not asset.garbage else "None"
    return rows


def _store(table: UObject, rows: Rows) -> None:
    references = []
    for column, kind in _columns(table).items():
        for name, row in rows.items() if kind.form == "object" else ():
            path = row[column].split("'")[1] if row[column].count("'") == 2 else row[column]
            asset = running().packages.load_reference(path) if path.startswith("/") and "." in path else None
            references += [(f"{name} {column}", asset)] if asset and asset.is_a(kind.name) else []
            row[column] = "None"
    table["rows"], table["row_order"], table["references"] = json.dumps(rows), tuple(rows), tuple(references)


def _key(table: UObject) -> str:
    return str(table["import_key_field"]) or "Name"


def _fill(table: UObject | None, rows: list[dict[str, Any]], row_struct: UObject | None, key: str = "") -> bool:
    """Replaces every row, and succeeds whatever is wrong with them. With no row struct, problems open a dialog."""
    if table is None:
        return False
    table["row_struct"] = row_struct or table["row_struct"]
    columns, key = _columns(table), (key or _key(table)).lower()
    problems = [] if rows else ["Failed to parse the data."]
    filled: Rows = {}
    taken = {"", "none"}
    for given in rows:
        row = {title.lower(): cell for title, cell in given.items()}
        name = re.sub(r"""["' ,\n\r\t]""", "", str(row.get(key, "")))
        if name.lower() in taken:
            problems.append(f"The row name '{name}' is missing or repeated.")
            continue
        taken.add(name.lower())
        known = set(map(str.lower, columns))
        extra, missing = row.keys() - {key, *known}, known - row.keys()
        if (extra and not table["ignore_extra_fields"]) or (missing and not table["ignore_missing_fields"]):
            problems.append(f"The columns of row '{name}' do not match the row struct.")
        filled[name] = {column: table_cells.default_of(kind) for column, kind in columns.items()}
        for column in (column for column in columns if column.lower() in row):
            text_key = (table.name, f"{name}_{column}")
            try:
                filled[name][column] = table_cells.imported(columns[column], row[column.lower()], text_key, problems)
            except table_cells.NameTooLong:
                running().loop.crash("FName's 1023 max length exceeded")
    _store(table, filled)
    running().undo.modify(table)  # only afterwards, so an undo step keeps the new rows
    for problem in problems:
        running().log.write("LogCSVImportFactory", problem)
    if problems and row_struct is None:
        running().loop.message_box("Message", " ".join(problems))
    return True


class DataTableFunctionLibrary(BlueprintFunctionLibrary):
    @static("DataTable", "Array[Name]")
    def get_data_table_row_names(cls, table: UObject | None) -> list[str]:
        return list(_rows(table))

    @static("DataTable", "Array[Name]")
    def get_data_table_column_names(cls, table: UObject | None) -> list[str]:
        return list(_columns(table))

    @static("DataTable", "Array[str]")
    def get_data_table_column_export_names(cls, table: UObject | None) -> list[str]:
        return list(_columns(table))

    @static("DataTable, Name", "Array[str]")
    def get_data_table_column_as_string(cls, data_table: UObject | None, property_name: str) -> list[str]:
        kind = _columns(data_table).get(property_name)
        return [table_cells.as_text(kind, row[property_name]) for row in _rows(data_table).values()] if kind else []

    @static("DataTable", "ScriptStruct")
    def get_data_table_row_struct(cls, table: UObject | None) -> object:
        return table and table["row_struct"]

    @static("DataTable, Name")
    def remove_data_table_row(cls, data_table: UObject | None, row_name: str) -> None:
        rows = _rows(data_table)
        if data_table and row_name.lower() in map(str.lower, rows):
            running().undo.modify(data_table)
            _store(data_table, {name: row for name, row in rows.items() if name.lower() != row_name.lower()})

    @static("DataTable", "Optional[str]")
    def export_data_table_to_json_string(cls, data_table: UObject | None) -> str | None:
        """A column that is titled like the row names is left out."""
        if data_table is None or data_table["row_struct"] is None:
            return None
        key = _key(data_table)
        columns = {column: kind for column, kind in _columns(data_table).items() if column.lower() != key.lower()}
        rows = [
            {key: name, **{column: table_cells.for_json(kind, row[column]) for column, kind in columns.items()}}
            for name, row in _rows(data_table).items()
        ]
        return json.dumps(rows, indent="\t", ensure_ascii=False)

    @static("DataTable", "Optional[str]")
    def export_data_table_to_csv_string(cls, data_table: UObject | None) -> str | None:
        columns = _columns(data_table)
        lines = [",".join(["---", *columns])]
        for name, row in _rows(data_table).items():
            cells = (table_cells.as_text(kind, row[column]).replace('"', '""') for column, kind in columns.items())
            lines.append(name + "".join(f',"{cell}"' for cell in cells))
        return None if data_table is None else "\n".join([*lines, ""])

    @static("DataTable, str, ScriptStruct", "bool")
    def fill_data_table_from_json_string(
        cls, data_table: UObject | None, json_string: str, import_row_struct: UObject | None = None
    ) -> bool:
        try:
            rows = [row for row in json.loads(json_string) if isinstance(row, dict)]
        except (ValueError, TypeError):
            rows = []
        return _fill(data_table, rows, import_row_struct)

    @static("DataTable, str, ScriptStruct", "bool")
    def fill_data_table_from_csv_string(
        cls, data_table: UObject | None, csv_string: str, import_row_struct: UObject | None = None
    ) -> bool:
        lines = list(filter(None, csv.reader(io.StringIO(csv_string, newline=""))))
        rows = [dict(zip(["---", *lines[0][1:]], line, strict=False)) for line in lines[1:]]
        return _fill(data_table, rows, import_row_struct, "---")
