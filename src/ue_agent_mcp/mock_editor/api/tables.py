"""Data tables whose columns are strings, numbers and booleans."""

from __future__ import annotations

import csv
import io
import json
from typing import Any

from ..engine.objects import UObject, kind_of, zero
from ..engine.text import import_text
from .core import BlueprintFunctionLibrary, Object, ScriptStruct
from .declare import Property, internal, running, static


class UserDefinedStruct(ScriptStruct, module="CoreUObject"):
    columns = internal("Map[Name, str]")  # each column's type


class DataTable(Object):
    row_struct = Property("ScriptStruct", attribute="none", read_only=True)
    ignore_extra_fields = Property("bool", attribute="none")
    ignore_missing_fields = Property("bool", attribute="none")
    strip_from_client_builds = Property("bool", attribute="none")
    rows = internal("json")


def _columns(table: UObject | None) -> dict[str, str]:
    return dict(table["row_struct"].values.get("columns", ())) if table and table["row_struct"] else {}


def _rows(table: UObject | None) -> dict[str, dict[str, Any]]:
    return dict(json.loads(table["rows"])) if table else {}


def _fill(table: UObject | None, rows: list[dict[str, Any]], row_struct: UObject | None) -> bool:
    """Replaces every row. Problems open a dialog unless a row struct was given, and the rest is imported anyway."""
    if table is None:
        return False
    running().undo.modify(table)
    table["row_struct"] = row_struct or table["row_struct"]
    columns, problems = _columns(table), []
    filled: dict[str, dict[str, Any]] = {}
    for row in rows:
        name = str(row.get("Name") or "")
        if not name or name.lower() in map(str.lower, filled):
            problems.append(f"The row name '{name}' is missing or repeated.")
            continue
        extra, missing = row.keys() - {"Name", *columns}, columns.keys() - row.keys()
        if (extra and not table["ignore_extra_fields"]) or (missing and not table["ignore_missing_fields"]):
            problems.append(f"The columns of row '{name}' do not match the row struct.")
        filled[name] = {column: zero(kind_of(spelling)) for column, spelling in columns.items()}
        for column in columns.keys() - missing:
            try:
                cell = str(row[column])
                is_text = columns[column] == "str"
                filled[name][column] = cell if is_text else import_text(kind_of(columns[column]), cell, None, _nothing)
            except ValueError:
                problems.append(f"Row '{name}' has a bad value for '{column}'.")
    table["rows"] = json.dumps(filled)
    return _report(problems, silently=row_struct is not None)


def _nothing(path: str) -> None:
    return None


def _report(problems: list[str], silently: bool) -> bool:
    for problem in problems:
        running().log.error("LogCSVImportFactory", problem)
    if problems and not silently:
        running().loop.message_box("Message", " ".join(problems))
    return not problems


class DataTableFunctionLibrary(BlueprintFunctionLibrary):
    @static("DataTable", "Array[Name]")
    def get_data_table_row_names(cls, table: UObject | None) -> list[str]:
        return list(_rows(table))

    @static("DataTable", "Array[Name]")
    def get_data_table_column_names(cls, table: UObject | None) -> list[str]:
        return list(_columns(table))

    @static("DataTable", "ScriptStruct")
    def get_data_table_row_struct(cls, table: UObject | None) -> object:
        return table and table["row_struct"]

    @static("DataTable", "Optional[str]")
    def export_data_table_to_json_string(cls, data_table: UObject | None) -> str | None:
        rows = [{"Name": name, **row} for name, row in _rows(data_table).items()]
        return None if data_table is None else json.dumps(rows, indent="\t", ensure_ascii=False)

    @static("DataTable", "Optional[str]")
    def export_data_table_to_csv_string(cls, data_table: UObject | None) -> str | None:
        text = io.StringIO()
        rows = [[name, *row.values()] for name, row in _rows(data_table).items()]
        csv.writer(text, lineterminator="\n").writerows([["---", *_columns(data_table)], *rows])
        return None if data_table is None else text.getvalue()

    @static("DataTable, str, ScriptStruct", "bool")
    def fill_data_table_from_json_string(
        cls, data_table: UObject | None, json_string: str, import_row_struct: UObject | None = None
    ) -> bool:
        try:
            rows = json.loads(json_string)
        except ValueError:
            rows = None
        if not (rows and isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
            return _report(["The text is not a JSON array of rows."], silently=import_row_struct is not None)
        return _fill(data_table, rows, import_row_struct)

    @static("DataTable, str, ScriptStruct", "bool")
    def fill_data_table_from_csv_string(
        cls, data_table: UObject | None, csv_string: str, import_row_struct: UObject | None = None
    ) -> bool:
        lines = list(filter(None, csv.reader(io.StringIO(csv_string, newline=""))))
        if len(lines) < 2:
            return _report(["The text has too few rows."], silently=import_row_struct is not None)
        rows = [dict(zip(["Name", *lines[0][1:]], line, strict=False)) for line in lines[1:]]
        return _fill(data_table, rows, import_row_struct)
