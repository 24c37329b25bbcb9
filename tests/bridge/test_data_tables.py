"""Reading and changing data tables, judged by the mock's rows."""

import json
import random
from pathlib import Path

import pytest

from ue_agent_mcp.mock_editor.engine.files import write_package

ITEMS, LOOT, GRID = "/Game/Data/DT_Items", "/Game/Data/DT_Loot", "/Game/Surfaces/T_Grid"
KEYED = 'NSLOCTEXT("Loot", "8F1E", "Old bow")'
COLUMNS = {
    "Name": "str",
    "Label": "Text",
    "Price": "float",
    "Odds": "double",
    "Blend": "BlendMode",
    "Icon": "Texture",
    "Tint": "LinearColor",
    "Tags": "Array[Name]",
    "Stats": "Map[Name, int32]",
}
BOW = {
    "Name": "Not the row's name",
    "Label": KEYED,
    "Price": 1234567.0,
    "Odds": 0.123456789012,
    "Blend": "BlendMasked",
    "Icon": "None",
    "Tint": {"R": 1.0, "G": 0.5, "B": 0.0, "A": 1.0},
    "Tags": ["Wood", "Ranged"],
    "Stats": {"Reach": 9},
}


def add_loot_table(bench, **bow):
    """A table with a column of each kind, and one that is titled like the row names."""
    struct = {"$ref": "/Game/Data/S_Loot.S_Loot"}
    table = {"row_struct": struct, "rows": {"Bow": BOW | bow}, "row_order": ["Bow"]}
    table["references"] = {"Bow Icon": {"$ref": f"{GRID}.T_Grid"}}
    records = {"S_Loot": {"class": "UserDefinedStruct", "columns": COLUMNS}, "DT_Loot": {"class": "DataTable", **table}}
    for name, record in records.items():
        write_package(bench.file(f"/Game/Data/{name}"), f"/Game/Data/{name}", name, record, None)
    bench.person.run("unreal.AssetRegistryHelpers.get_asset_registry().scan_paths_synchronous(['/Game/Data'], True)")


def rows(bench, table=ITEMS):
    return bench.now.assets[table]["rows"]


def person_sets(bench, row, **cells):
    bench.person.run(f"""
        import json
        table, library = unreal.load_asset({ITEMS!r}), unreal.DataTableFunctionLibrary
        rows = {{row["Name"]: row for row in json.loads(library.export_data_table_to_json_string(table))}}
        rows.setdefault({row!r}, {{**rows["Amulet"], "Name": {row!r}}}).update({cells!r})
        library.fill_data_table_from_json_string(table, json.dumps(list(rows.values())))
    """)


def test_a_table_is_read_by_page_column_and_filter(bench):
    def names(**params):
        return list(bench.ok("get_data_table", asset_path=ITEMS, **params)["rows"])

    first = bench.ok("get_data_table", asset_path=ITEMS, columns=["damage", "COUNT"], limit=1)
    assert first["columns"] == {"Damage": "number", "Count": "integer"}
    assert (first["rows"], first["total"]) == ({"Sword": {"Damage": 12.5, "Count": 1}}, 2)
    assert names(cursor=first["next_cursor"]) == names(filter={"rare": "TRUE"}) == names(rows=["am*"]) == ["Amulet"]
    assert names(filter={"Damage": "> 10"}) == names(filter={"Title": "*SWORD"}) == ["Sword"]
    assert names(filter={"Title": "!= *sword", "Count": 2}) == ["Amulet"]
    assert bench.refused("get_data_table", asset_path=ITEMS, columns=["Damge"])["allowed"] == ["Damage"]
    assert bench.refused("get_data_table", asset_path=ITEMS, filter={"Count": "many"})["code"] == "invalid_arguments"


def test_what_a_read_gives_is_valid_input_and_changes_nothing(bench):
    add_loot_table(bench)
    read = bench.ok("get_data_table", asset_path=LOOT)["rows"]
    assert read["Bow"] == BOW | {"Label": "Old bow", "Icon": GRID}
    assert bench.ok("edit_data_table", asset_path=LOOT, rows=read)["step"] is None
    assert bench.dump()["dirty"] == []


def test_other_rows_keep_their_text_keys_digits_and_references(bench):
    add_loot_table(bench)
    before = bench.state
    cells = {"Label": "Axe", "Blend": "blendadditive", "Icon": GRID, "Tint": "(R=1,G=0.25)", "Tags": '(A,"B C")'}
    bench.ok("edit_data_table", asset_path=LOOT, rows={"Axe": cells | {"Stats": "((Edge, 3))", "Price": 7654321}})
    table = bench.now.assets[LOOT]
    assert table["rows"]["Bow"] == before["assets"][LOOT]["rows"]["Bow"]
    assert table["rows"]["Axe"] == {
        **{"Name": "Axe", "Label": 'NSLOCTEXT("DT_Loot", "Axe_Label", "Axe")', "Price": 7654321, "Odds": 0},
        **{"Blend": "BlendAdditive", "Icon": "None", "Tint": {"R": 1, "G": 0.25, "B": 0, "A": 0}},
        **{"Tags": ["A", "B C"], "Stats": {"Edge": 3}},
    }
    assert table["references"] == dict.fromkeys(["Bow Icon", "Axe Icon"], f"{GRID}.T_Grid")
    assert bench.ok("undo")["verdict"] == "pass"
    assert bench.state == before


def test_a_changed_text_keeps_its_key_and_a_struct_its_other_fields(bench):
    add_loot_table(bench)
    bench.ok(
        "edit_data_table", asset_path=LOOT, rows={"bow": {"Label": 'The "new" bow', "Tint": {"b": 1}, "Blend": ""}}
    )
    assert rows(bench, LOOT)["Bow"]["Label"] == r'NSLOCTEXT("Loot", "8F1E", "The \"new\" bow")'
    assert rows(bench, LOOT)["Bow"]["Tint"] == BOW["Tint"] | {"B": 1}
    assert rows(bench, LOOT)["Bow"]["Blend"] == "BlendMasked"


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("Price", "cheap"),
        ("Price", 1e39),
        ("Blend", "Blurry"),
        ("Icon", "/Game/Surfaces/T_Missing"),
        ("Icon", "/Game/Props/M_Crate"),
        ("Tint", {"Q": 1}),
        ("Tint", "(R=1"),
        ("Tags", "A,B"),
        ("Tags", ["x" * 2000]),
        ("Stats", {"Reach": 1.5}),
        ("Stats", {"Reach": 2**40}),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_cell_that_the_engine_would_misread_is_named(bench, column, value):
    add_loot_table(bench)
    error = bench.refused_cleanly("edit_data_table", asset_path=LOOT, rows={"Bow": {"Odds": 1, column: value}})
    assert error["code"] == "validation"
    assert [(problem["row"], problem["column"]) for problem in error["problems"]] == [("Bow", column)]


def test_a_table_that_a_fill_would_damage_is_refused(bench):
    add_loot_table(bench, Tint=BOW["Tint"] | {"R": 1234.5677490234375})
    error = bench.refused_cleanly("edit_data_table", asset_path=LOOT, rows={"Axe": {}})
    assert error["code"] == "unsupported" and "Row Bow, column Tint" in error["message"]


def test_a_row_goes_back_after_the_asset_that_it_names_has_moved(bench):
    add_loot_table(bench)
    step = bench.ok("edit_data_table", asset_path=LOOT, remove_rows=["Bow"])["step"]
    bench.ok("save_assets", assets=[LOOT])
    bench.ok("move_asset", asset_path=GRID, destination="/Game/Moved/T_Lines")
    assert bench.ok("revert_step", step=step)["verdict"] == "pass"
    assert bench.now.assets[LOOT]["references"] == {"Bow Icon": "/Game/Moved/T_Lines.T_Lines"}
    assert rows(bench, LOOT)["Bow"]["Label"] == KEYED


def test_a_rollback_keeps_the_persons_rows(bench):
    bench.ok("begin_agent_session")
    bench.ok("edit_data_table", asset_path=ITEMS, rows={"Sword": {"Count": 5}, "Amulet": {"Count": 6}, "Axe": {}})
    person_sets(bench, "Sword", Count=7)
    person_sets(bench, "Ring", Count=8)
    assert (
        bench.refused_cleanly("edit_data_table", asset_path=ITEMS, rows={"Sword": {"Count": 9}})["code"] == "conflict"
    )
    report = bench.ok("rollback_agent_session")
    assert [kept["property"] for kept in report["kept_user_edits"]] == ["Sword"]
    assert [(name, row["Count"]) for name, row in rows(bench).items()] == [("Sword", 7), ("Amulet", 2), ("Ring", 8)]


@pytest.mark.parametrize("seed", [1, 4, 5, 8])
def test_a_rollback_restores_the_order_of_rows(bench, seed):
    add_loot_table(bench)
    chance, names = random.Random(seed), [f"R{number}" for number in range(6)]
    bench.ok("edit_data_table", asset_path=ITEMS, rows={name: {} for name in names})
    before = bench.state
    bench.ok("begin_agent_session")
    for count in range(1, 7):
        removed = chance.sample(list(rows(bench)), min(chance.randint(0, 2), len(rows(bench))))
        changed = {name: {"Count": count} for name in chance.sample(names, 2) if name not in removed}
        bench.ok("edit_data_table", asset_path=ITEMS, rows=changed, remove_rows=removed)
        bench.ok("edit_data_table", asset_path=LOOT, rows={f"R{count}": {}})
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert bench.state == before


def test_an_import_previews_its_cells_merges_and_runs_as_a_job(bench):
    (bench.project / "items.csv").write_bytes("---;damage;Rare\r\nsword;13,75;FALSE\r\nAxe;2;TRUE\r\n".encode("utf-16"))
    call = {"asset_path": ITEMS, "file": "items.csv"}
    before, preview = bench.dump(), bench.ok("import_data_table", **call, dry_run=True)
    assert preview["cells"] == [{"row": "Sword", "column": "Damage", "before": 12.5, "after": 13.75}]
    assert (preview["added"], preview["rows_unchanged"], bench.dump()) == (["Axe"], 1, before)
    job = bench.ok("start_job", command="import_data_table", params=call)["job_id"]
    assert bench.ok("get_job", job_id=job, wait_seconds=20)["reply"]["ok"]
    assert rows(bench) == {
        "Sword": {"Title": "Short sword", "Damage": 13.75, "Count": 1, "Rare": False},
        "Amulet": before["state"]["assets"][ITEMS]["rows"]["Amulet"],
        "Axe": {"Title": "", "Damage": 2, "Count": 0, "Rare": True},
    }
    assert bench.ok("import_data_table", **call, mode="replace")["removed"] == ["Amulet"]
    assert list(rows(bench)) == ["Sword", "Axe"]
    assert (bench.ok("undo", to_step=0)["verdict"], bench.state) == ("pass", before["state"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Name,Count\nAxe,1\nBow,many\n", "Row Bow (row 3 of the file), column Count"),
        (b"Name,Count\nAxe,1.5\n", "whole number"),
        (b"Name,Count\nAxe,3000000000\n", "column Count"),
        (b"Name,Rare\nAxe,maybe\n", "true or false"),
        (b"Name;Damage\nAxe;1.250\n", "decimal_mark"),
        (b'Name,Damage\nAxe,"1,250"\n', "decimal_mark"),
        (b"Name,Damage\nAxe,1,5\n", "under no column title"),
        (b"Name,Count\nAxe,1\naxe,2\n", "twice"),
        (b"Name,Count\nBig Axe,1\n", "spaces"),
        (b"Name,Count,Notes\nAxe,1,x\n", "no column 'Notes'"),
        (b"Title,Count\nAxe,1\n", "Nothing names the rows"),
        (b'Name,Title\nAxe,"open\nBow,x\n', "cannot be read"),
        (b"Name,Title\nAxe,\xc9p\xe9e\n", "cannot be read as text"),
        (b"Name,Count\n", "no rows"),
        (b"Name,Count\nAxe,1\nTotal,1\n", "sum"),
        (b'[{"Name": "Axe", "Count": 1,}]', "line 1"),
        (b'[{"Name": "Axe", "Damage": NaN}]', "not a number"),
    ],
)
def test_a_bad_file_changes_nothing_and_names_the_cause(bench, tmp_path, content, cause):
    (tmp_path / "bad.csv").write_bytes(content)
    assert (
        cause in bench.refused_cleanly("import_data_table", asset_path=ITEMS, file=str(tmp_path / "bad.csv"))["message"]
    )


def test_the_options_that_refusals_name_work(bench, tmp_path):
    (tmp_path / "old.csv").write_bytes(b"Name;Title;Damage;Notes\nAxe;\xc9p\xe9e;1.250;x\n")
    options = {"encoding": "cp1252", "decimal_mark": ",", "skip_unknown_columns": True}
    bench.ok("import_data_table", asset_path=ITEMS, file=str(tmp_path / "old.csv"), **options)
    assert rows(bench)["Axe"] == {"Title": "Épée", "Damage": 1250, "Count": 0, "Rare": False}


def test_the_editors_own_csv_imports_as_no_change(bench):
    add_loot_table(bench)
    text = bench.person.run(
        f"result = unreal.DataTableFunctionLibrary.export_data_table_to_csv_string(unreal.load_asset({LOOT!r}))"
    )
    assert bench.ok("import_data_table", asset_path=LOOT, text=text)["step"] is None


@pytest.mark.parametrize("format", ["csv", "json"])
def test_an_export_imports_again_as_it_was(bench, format):
    add_loot_table(bench)
    texts = ["=1+1", "-5 armour", "@home", "007", "'=kept", "TRUE", 'a,"b"\r\nc;=d', " 日本 "]
    bench.ok("edit_data_table", asset_path=LOOT, rows={f"+{n}": {"Name": t, "Price": -n} for n, t in enumerate(texts)})
    file = Path(bench.ok("export_data_table", asset_path=LOOT, format=format)["file"])
    bench.ok("create_data_table", asset_path="/Game/Data/DT_Copy", row_struct="S_Loot")
    bench.ok("import_data_table", asset_path="/Game/Data/DT_Copy", file=str(file))
    original, copy = (bench.ok("get_data_table", asset_path=path)["rows"] for path in (LOOT, "/Game/Data/DT_Copy"))
    assert json.dumps(copy) == json.dumps(original)
    if format == "csv":
        assert '"\'+0","\'=1+1"' in file.read_text("utf-8-sig")
    else:
        assert rows(bench, "/Game/Data/DT_Copy")["Bow"]["Label"] == KEYED


def test_an_export_never_overwrites_an_edited_one(bench):
    first = Path(bench.ok("export_data_table", asset_path=ITEMS)["file"])
    first.write_text("The person's work")
    assert bench.ok("export_data_table", asset_path=ITEMS)["file"] != str(first)
    assert first.read_text() == "The person's work"
