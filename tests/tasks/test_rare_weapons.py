"""Raise rare weapons' damage by 10% and add these five rows from my spreadsheet."""

import pytest

pytestmark = pytest.mark.anyio

ITEMS = "/Game/Data/DT_Items"
SPREADSHEET = """\
New weapons;;;;
;;;;
Name;title;damage;count;rare
Mace;Mace;11,5;1;FALSE
Pike;"Pike; long";9;2;FALSE
Epee;Épée;14,25;1;TRUE
;;;;
Sling;Sling;2,5;20;FALSE
Ballista;Ballista;1.200,5;1;TRUE
"""


async def test_rare_weapons_are_raised_and_five_rows_are_added(task, tmp_path):
    task.person.run(f"""
        table, library = unreal.load_asset({ITEMS!r}), unreal.DataTableFunctionLibrary
        text = library.export_data_table_to_csv_string(table) + "Katana,Katana,40,1,True\\nClub,Club,3,1,False\\n"
        library.fill_data_table_from_csv_string(table, text + "Glaive,Glaive,25,1,True\\n")
    """)
    task.person.save_all()
    (file := tmp_path / "new weapons.csv").write_text(SPREADSHEET, "utf-8-sig", newline="\r\n")
    before = task.now.assets[ITEMS]["rows"]

    await task.begin("Balance weapons")
    (table,) = (await task.call("list_assets", **{"class": "DataTable"}))["assets"]
    rare = await task.call("get_data_table", asset_path=table["path"], filter={"Rare": True, "Damage": "> 0"})
    raised = {name: {"Damage": row["Damage"] * 1.1} for name, row in rare["rows"].items()}
    preview = await task.call("edit_data_table", asset_path=ITEMS, rows=raised, dry_run=True)
    assert [(cell["row"], cell["before"], cell["after"]) for cell in preview["cells"]] == [
        ("Katana", 40, 44),
        ("Glaive", 25, 27.5),
    ]
    await task.call("edit_data_table", asset_path=ITEMS, rows=raised)
    imported = await task.call("import_data_table", asset_path=ITEMS, file=str(file))
    assert (len(imported["added"]), imported["cells"], imported["rows_unchanged"]) == (5, [], 5)
    await task.call("save_assets", assets=[ITEMS])

    saved = task.disk.assets[ITEMS]["rows"]
    assert {name: row["Damage"] for name, row in saved.items()} == {
        **{"Sword": 12.5, "Amulet": 0, "Katana": 44, "Club": 3, "Glaive": 27.5},
        **{"Mace": 11.5, "Pike": 9, "Epee": 14.25, "Sling": 2.5, "Ballista": 1200.5},
    }
    assert saved["Epee"] == {"Title": "Épée", "Damage": 14.25, "Count": 1, "Rare": True}
    assert all(saved[name] == before[name] for name in ("Sword", "Amulet", "Club"))
    await task.roll_back()
