"""The reader of CSV and JSON, which needs no editor, on seeded tables that are saved in many ways."""

import csv
import importlib
import io
import json
import random
import sys
from decimal import Decimal

import pytest

from ue_agent_mcp.bridge_files import plugin_folder

COLUMNS = ["Title", "MaxDamage", "Rare"]
PIECES = ["a", "Z", " ", ",", ";", "\t", "|", '"', "'", "\n", "\r\n", "=", "-", "7", "é", "剣", "🗡", "Rare"]


@pytest.fixture(scope="module")
def reader():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(plugin_folder() / "Content" / "Python")
        sheets = importlib.import_module("ue_agent_bridge.storage.sheets")
    # Each editor must import its own copy.
    for name in [name for name in sys.modules if name.startswith("ue_agent_bridge")]:
        del sys.modules[name]
    return sheets


def some_table(chance):
    return {
        f"Row{number}": {
            "Title": "".join(chance.choices(PIECES, k=chance.randint(0, 8))),
            "MaxDamage": Decimal(chance.randint(-(10**9), 10**9) // 10 ** chance.randint(0, 8)) / 100,
            "Rare": chance.random() < 0.5,
        }
        for number in range(chance.randint(1, 6))
    }


def saved_by_a_spreadsheet(chance, table, guard):
    separator, mark, thousands = chance.choice(",;\t|"), chance.choice(".,"), chance.random() < 0.5
    marks = str.maketrans(".,", ",." if mark == "," else ".,")
    spell = chance.choice([str, str.upper, str.lower])
    columns, margin = chance.sample(COLUMNS, 3), [""] * chance.randint(0, 1)
    records = [["Weapons, spring"], []] * chance.randint(0, 1)
    records.append([*margin, chance.choice(["---", "Name", "Row Name", "ID"]), *map(spell, columns), *margin])
    for name, row in table.items():
        number = format(row["MaxDamage"], ",.2f" if thousands else ".2f").translate(marks)
        cells = {"Title": guard(row["Title"]), "MaxDamage": number, "Rare": spell(str(row["Rare"]))}
        records += [[*margin, name, *map(cells.get, columns), *margin], *[["", ""]] * chance.randint(0, 1)]
    text, quoting = io.StringIO(), chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=chance.choice(["\n", "\r\n"])).writerows(
        records
    )
    return text.getvalue()


def saved_as_json(chance, table, guard):
    rows = {name: {**row, "MaxDamage": float(row["MaxDamage"])} for name, row in table.items()}
    listed = [{chance.choice(["Name", "name"]): name, **row} for name, row in rows.items()]
    document = chance.choice([listed, rows, {"rows": rows, "total": 1}, {"Weapons": listed}])
    return json.dumps(document, indent=chance.choice([None, "\t"]), ensure_ascii=chance.random() < 0.5)


def understood(reader, text):
    table = {}
    for row in reader.parse(text, COLUMNS, "Name").rows:
        cells = {reader.fold(title): cell for title, cell in row.cells.items()}
        table[row.name] = {
            "Title": cells["title"],
            "MaxDamage": reader.cell_text.number(cells["maxdamage"], ""),
            "Rare": reader.cell_text.boolean(cells["rare"]),
        }
    return table


@pytest.mark.parametrize("save", [saved_by_a_spreadsheet, saved_as_json])
def test_every_way_of_saving_a_table_reads_the_same(reader, tmp_path, save):
    for seed in range(300):
        chance = random.Random(seed)
        table = some_table(chance)
        encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
        mark = "\ufeff" * (encoding == "utf-16-be")
        (tmp_path / "table").write_bytes((mark + save(chance, table, reader.cell_text.guarded)).encode(encoding))
        assert understood(reader, reader.text_of(tmp_path / "table", None)) == table, seed


def test_an_export_holds_no_formula_and_reads_as_it_was(reader):
    for seed in range(300):
        table = some_table(random.Random(seed))
        text = reader.as_csv("Name", COLUMNS, table).decode("utf-8-sig")
        titles = [record[1] for record in csv.reader(io.StringIO(text, newline=""))]
        assert not any(title.lstrip().startswith(tuple("=+-@")) or title.isdigit() for title in titles), seed
        assert understood(reader, text) == table, seed


def test_a_table_typed_with_spaces_in_a_code_fence_reads_the_same(reader):
    text = '```csv\nName, Title, MaxDamage, Rare\nAxe, "Big, old", 2.5, yes\n```\n'
    assert understood(reader, text) == {"Axe": {"Title": "Big, old", "MaxDamage": 2.5, "Rare": True}}


def test_a_damaged_file_is_read_or_refused_but_never_raises_anything_else(reader):
    outcomes = set()
    for seed in range(1000):
        chance = random.Random(seed)
        text = list(chance.choice([saved_by_a_spreadsheet, saved_as_json])(chance, some_table(chance), str))
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text) + 1)
            text[at : at + chance.randint(0, 20)] = chance.choice([*PIECES, *"[]{}:\0\r", ""])
        try:
            outcomes.add(bool(reader.parse("".join(text), COLUMNS, "Name").rows))
        except reader.Refusal as refusal:
            outcomes.add(refusal.code)
    assert outcomes == {True, "validation"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (
            '((Id=1,Line=INVTEXT("a, (b)")),(Id=2,Line=))',
            [{"Id": "1", "Line": 'INVTEXT("a, (b)")'}, {"Id": "2", "Line": ""}],
        ),
        ("""("Texture2D'/Game/T.T'", None)""", ["Texture2D'/Game/T.T'", "None"]),
        (r'(("a\"b", 1))', [['a"b', "1"]]),
        ("()", []),
    ],
)
def test_the_editors_nested_text_is_read(reader, text, value):
    assert reader.cell_text.nested(text) == value
