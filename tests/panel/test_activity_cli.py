import json
import re

import pytest

from bridge.support import INTENSITY, M_UNUSED, MI_CRATE
from ue_agent_mcp.cli import main
from ue_agent_mcp.panel import wording
from ue_agent_mcp.panel.values import before_and_after, shown


@pytest.fixture
def activity(mock_editor, capsys):
    def run(*flags):
        assert main(["activity", *flags]) == 0
        return capsys.readouterr().out

    return run


def test_it_tells_each_step_in_words_oldest_first(mock_editor, activity):
    assert activity() == "No steps yet.\n"
    editor, other = mock_editor, mock_editor.agent("other")
    editor.ok("set_properties", targets=["Lamp"], values={INTENSITY: 100})
    editor.ok("begin_agent_session", name="Night")
    other.ok("set_properties", targets=["Lamp"], values={INTENSITY: 12.5})
    editor.ok("set_transform", actors=["Crate", "Lamp"], location={"y": 77})
    editor.ok("undo")
    editor.ok("spawn_actor", source="PointLight", label="Fill")
    editor.ok("delete_actors", actors=["Fill"])
    editor.ok("save_level")
    editor.ok("duplicate_asset", asset_path=MI_CRATE, destination="/Game/Props/MI_Copy")
    editor.ok("delete_assets", assets=[M_UNUSED])
    editor.ok("restore_from_trash", item=M_UNUSED)
    text = activity()
    assert re.findall(r"\d\d:\d\d:\d\d  \w+ +(.*)", text) == [
        "Changed Lamp  [saved]",
        "Changed Lamp  [saved]",
        "Moved 2 actors  [undone]",
        "Undid step 3",
        "Placed Fill",
        "Deleted Fill",
        "Saved Demo",
        "Created MI_Copy",
        "Deleted M_Unused  [undone]",
        "Restored M_Unused",
    ]
    assert text.index("outside a session") < text.index("session “Night”")
    assert "Lamp, Intensity: 100 -> 12.5" in text
    assert [step["step"] for step in json.loads(activity("--agent", "other", "--json"))] == [2]
    assert activity("--limit", "1").startswith("9 earlier steps left out")
    assert activity("--target", "Nothing") == "No step matches.\n"


def test_a_label_cannot_steer_the_terminal(mock_editor, activity):
    mock_editor.ok("begin_agent_session", name="a\x1b[2J\nb")
    mock_editor.agent("\x1b[31m").ok("spawn_actor", source="PointLight", label="街灯\u202e")
    text = activity()
    assert "session “a\\x1b[2J\\nb”" in text
    assert "Placed 街灯\\u202e" in text
    assert "\x1b" not in text


def test_it_says_why_it_cannot_answer(capsys):
    with pytest.raises(SystemExit, match="1"):
        main(["activity"])
    assert "No editor is running" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"x": 0.0, "y": 1.0, "z": 50.0}, {"x": 0.0, "y": 1.0, "z": 100.0}, ("Z 50", "Z 100")),
        (0.30000001, 0.00012, ("0.3", "0.00012")),
        (1000.0001, 1000.0002, ("1000.0001", "1000.0002")),
        (True, False, ("on", "off")),
        ([], ["/Game/M", None], ("empty", "/Game/M, not set")),
        (0, "", ("0", "empty")),
    ],
)
def test_values_before_and_after(before, after, expected):
    values = before_and_after(before, after)
    assert (values["before"]["text"], values["after"]["text"]) == expected


def test_a_part_shows_its_values_and_an_edit_of_a_package_its_summary():
    part = {"change": "set_part", "target": "/Game/DT", "property": "rows.Sword", "before": 1, "after": 2}
    assert wording.change(part)["after"]["text"] == "2"
    assert wording.change({"change": "edit_package", "target": "/Game/M", "summary": "New node"})["note"] == "New node"


def test_a_swatch_is_the_colour_that_the_editor_shows():
    assert shown({"b": 102, "g": 176, "r": 255, "a": 255})["swatch"] == "#ffb066"
    assert shown({"r": 0.5, "g": 0.0, "b": 7.0, "a": 1.0})["swatch"] == "#bc00ff"


def test_attaching_locking_and_a_new_level_are_told_in_words(mock_editor, activity):
    mock_editor.ok("create_level", level="/Game/Maps/Fresh")
    mock_editor.ok("open_level", level="/Game/Maps/Demo")
    mock_editor.ok("attach_actors", actors=["Lamp"], parent="Crate")
    mock_editor.ok("lock_actors", actors=["Floor"])
    text = activity()
    for words in ("Created Fresh", "New level", "Attached Lamp", "Attachment: not set -> Crate\n", "Locked Floor"):
        assert words in text
