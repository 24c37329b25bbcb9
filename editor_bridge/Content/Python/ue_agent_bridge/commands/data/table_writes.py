"""Creating data tables, and changing their rows."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import unreal

from ...changes import AddAsset, Change, SetValue, planning
from ...engine import assets, plain, reflection, spelling, tables
from ...engine.table_edits import TableEdit
from ...errors import Refusal, near_matches
from ...guards.preconditions import ASSETS_SCANNED, NO_PLAY
from ...storage import sheets
from ..arguments import Name, in_words
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg

_MOST_LISTED = 200
_TOTALS = ("total", "totals", "grandtotal", "sum", "summe", "gesamt")
_TAGS = "/Game/Data/DT_Tags"
_CREATE_TAGS = {"asset_path": _TAGS, "row_struct": "GameplayTagTableRow"}


def _struct_path(name: str) -> str:
    """A struct asset's path, or the /Script path of a C++ struct that can be a row."""
    if not spelling.object_path(name).startswith("/Script/") and assets.look_up(name):
        return assets.path_of(assets.resolve(name, unreal.ScriptStruct))
    native = {own: found for own in dir(unreal) if (found := reflection.python_type(own, unreal.TableRowBase))}
    del native["TableRowBase"]
    short = spelling.fold(spelling.object_path(name).rpartition(".")[2])
    for own, found in native.items():
        if short in (spelling.fold(own), spelling.fold(f"F{own}")):
            return str(found.static_struct().get_path_name())
    with assets.suggested_for(name):
        raise Refusal(
            "not_found",
            f"No struct asset or C++ row struct is named {name[:200]!r}.",
            "list_assets with class UserDefinedStruct shows the project's. Only the person can define a new one.",
            allowed=near_matches(name, native),
        )


@command(Effect.EDIT, Example(_CREATE_TAGS), needs=[NO_PLAY, ASSETS_SCANNED], in_batch=True, makes_asset=True)
def create_data_table(
    context: Context,
    asset_path: Annotated[Name, Arg("The new asset, such as /Game/Data/DT_Weapons.")],
    row_struct: Annotated[Name, Arg("A struct asset, or a C++ struct that derives from FTableRowBase.")],
) -> Plan:
    """Creates an empty data table. Fill it with edit_data_table or import_data_table."""
    path = assets.new_path(asset_path)
    made = AddAsset.planned(path, tables.make_data_table, struct=_struct_path(row_struct))
    return Plan([made], lambda _: {"asset_path": path})


def _cell_diff(changes: Sequence[Change], held: int) -> dict[str, Any]:
    rows = [change for change in changes if isinstance(change, SetValue)]
    cells = [
        {"row": row.name, "column": column, "before": row.before[column], "after": cell}
        for row in rows
        if row.before and row.after
        for column, cell in plain.for_display(row.after).items()
        if cell != row.before[column]
    ]
    return {
        "added": [row.name for row in rows if row.before is None][:_MOST_LISTED],
        "removed": [row.name for row in rows if row.after is None][:_MOST_LISTED],
        "cells": cells[:_MOST_LISTED],
        "cell_count": len(cells),
        "rows_unchanged": held - sum(row.before is not None for row in rows),
    }


def _plan(edit: TableEdit, wanted: dict[str, Any], removed: Sequence[str]) -> Plan:
    changes = planning.set_parts(edit.table, tables.ROWS, wanted | dict.fromkeys(removed))
    path, held = assets.path_of(edit.table), len(edit.held.rows)
    return Plan(changes, lambda applied: {"asset_path": path, **_cell_diff(applied, held)})


@command(
    Effect.EDIT,
    Example(
        {"asset_path": _TAGS, "rows": {"Burning": {"Tag": "Status.Burning", "DevComment": "On fire"}}},
        setup=[("create_data_table", _CREATE_TAGS)],
    ),
    needs=[NO_PLAY],
    destructive=True,
)
def edit_data_table(
    context: Context,
    asset_path: Name,
    rows: Annotated[dict[str, Any] | None, Arg('Cells by row name: {"Sword": {"Damage": 14}}.')] = None,
    remove_rows: Annotated[list[str] | None, Arg("Row names.", maxItems=20_000)] = None,
) -> Plan:
    """Changes cells of a data table, and adds or removes rows, as for balancing items or stats. Cells that are not
    given keep their values, or have their defaults in a new row."""
    if not (rows or remove_rows):
        raise Refusal("invalid_arguments", "Neither `rows` nor `remove_rows` says what to change.", "Give one or both.")
    if odd := [name for name, cells in (rows or {}).items() if not isinstance(cells, dict)]:
        hint = 'Give {"Sword": {"Damage": 14}}. To remove a row, name it in `remove_rows`.'
        raise Refusal("invalid_arguments", f"rows.{odd[0][:80]} is not an object of cells.", hint)
    edit = TableEdit(assets.resolve(asset_path, unreal.DataTable))
    edit.merge([sheets.Row(name, cells) for name, cells in (rows or {}).items()], "get_data_table lists the columns.")
    wanted, removed = edit.parts(), []
    for name in remove_rows or ():
        if (own := edit.own_name(name)) is None:
            message, allowed = f"The table has no row {name[:80]!r}.", near_matches(name, edit.held.rows)
            raise Refusal("not_found", message, "get_data_table lists the rows.", allowed=allowed)
        if own in wanted:
            raise Refusal("invalid_arguments", f"{own} is in both `rows` and `remove_rows`.", "Leave it out of one.")
        removed.append(own)
    return _plan(edit, wanted, removed)


@command(
    Effect.EDIT,
    Example(
        {"asset_path": _TAGS, "text": "Name,Tag,DevComment\nWet,Status.Wet,In the rain\n"},
        setup=[("create_data_table", _CREATE_TAGS)],
    ),
    needs=[NO_PLAY],
    destructive=True,
)
def import_data_table(
    context: Context,
    asset_path: Name,
    file: Annotated[Name | None, Arg("A CSV or JSON file: its full path, or one from the project's folder.")] = None,
    text: Annotated[str | None, Arg("The same content, or cells pasted from a spreadsheet, instead.")] = None,
    mode: Annotated[Literal["merge", "replace"], Arg("replace also removes the rows that the file lacks.")] = "merge",
    skip_unknown_columns: bool = False,
    decimal_mark: Annotated[Literal[".", ","] | None, Arg("Only for numbers such as 1,234.")] = None,
    encoding: Annotated[str | None, Arg("Only for a file that is not Unicode, such as cp1252.", maxLength=40)] = None,
) -> Plan:
    """Imports rows into a data table from a spreadsheet's CSV or from JSON, as Excel or the editor save them. It checks
    every cell first, and proves the other rows unchanged. With dry_run it shows the cell diff."""
    if (file is None) == (text is None):
        raise Refusal("invalid_arguments", "Exactly one of `file` and `text` must give the rows.", "Give one of them.")
    table = assets.resolve(asset_path, unreal.DataTable)
    if file is not None:
        given = Path(file.strip().strip('"').replace("\\", "/"))
        text = sheets.text_of(context.runtime.project.file.parent / given, encoding)
    sheet = sheets.parse(text or "", tables.column_names(table), tables.key_title(table))
    edit = TableEdit(table, decimal_mark, sheet.separator)
    if sheets.fold((last := sheet.rows[-1]).name) in _TOTALS and sheet.separator and not edit.own_name(last.name):
        hint = "Remove it from the file. If it is a real row, add it with edit_data_table first."
        raise Refusal("validation", f"{last.name} ({last.place}) looks like a spreadsheet's sum.", hint)
    may_skip = skip_unknown_columns or bool(table.get_editor_property("ignore_extra_fields"))
    if skipped := edit.merge(sheet.rows, "Correct its title, or give skip_unknown_columns.", may_skip):
        context.warnings.append(f"The table has no such columns, so these are left out: {in_words(skipped)[:500]}.")
    context.warnings += sheet.notes
    wanted = edit.parts()
    return _plan(edit, wanted, [name for name in edit.held.rows if mode == "replace" and name not in wanted])
