"""get_logs, on logs as editors write them."""

import json
import random

import anyio
import pytest

from ue_agent_mcp import log_file
from ue_agent_mcp.dispatcher import Dispatcher
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.envelope import render

AT = "[2026.03.01-10.15.30:123][  7]"
SAMPLE = f"""\
Log file open, 03/01/26 11:15:29
LogWindows: Failed to load 'aqProf.dll' (GetLastError=126)
LogInit: Display: Audio device: 扬声器
LogConfig: Warning: Early warning
{AT}MapCheck: Map check complete: 0 Error(s), 0 Warning(s), took 1ms to complete.
{AT}UATHelper: Packaging (Windows): LogCook: Error: nested
{AT}LogScript: Warning: Accessed None
\tBP_Door_C /Game/Maps/Demo
Note: this looks like a category
{AT}LogPython: Error: Traceback (most recent call last):
{AT}LogPython: Error:   File "<string>", line 1, in <module>
{AT}LogPython: Error: NameError: name 'x' is not defined
{AT}LogPython: Error: Another error
{AT}LogCore: Error: Ensure condition failed
{AT}LogCore: Error: [Callstack] 0x01 Game.dll!Tick()
{AT}LogPython: Error: Another error
"""


class Log:
    """A project's log, with no editor."""

    def __init__(self, project):
        self.project, self.file = project, project / "Saved" / "Logs" / "Game.log"
        self.file.parent.mkdir(parents=True)
        (project / "Game.uproject").write_text("{}")

    def add(self, *messages):
        with self.file.open("ab") as file:
            file.write("".join(f"{AT}{message}\r\n" for message in messages).encode())

    def call(self, agent="pytest", **params):
        async def ask():
            async with EditorClient(self.project) as editor:
                return await Dispatcher(editor).call("get_logs", params, agent)

        return json.loads(render(anyio.run(ask)))

    def messages(self, **params):
        return [entry["message"] for entry in self.call(**params)["data"]["entries"]]


@pytest.fixture
def log(tmp_path):
    return Log(tmp_path / "Game")


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-8")])
def test_entries_are_told_apart_by_their_prefix_and_repeats_are_counted(log, newline, encoding):
    log.file.write_text(SAMPLE, encoding, newline=newline)
    entries = log.call(severity="Warning")["data"]["entries"]
    assert [(entry["category"], entry["severity"], entry["message"], entry["count"]) for entry in entries] == [
        ("LogConfig", "warning", "Early warning", 1),
        ("LogScript", "warning", "Accessed None\n\tBP_Door_C /Game/Maps/Demo\nNote: this looks like a category", 1),
        (
            "LogPython",
            "error",
            "Traceback (most recent call last):\n"
            '  File "<string>", line 1, in <module>\n'
            "NameError: name 'x' is not defined",
            1,
        ),
        ("LogCore", "error", "Ensure condition failed\n[Callstack] 0x01 Game.dll!Tick()", 1),
        ("LogPython", "error", "Another error", 2),
    ]
    assert log.messages(category="init") == log.messages(text="扬声器") == ["Audio device: 扬声器"]
    assert "LogScript" in log.call(category="LogScirpt")["warnings"][0]


def test_a_cursor_gives_what_is_new_and_notices_a_new_run(log):
    log.add("LogTemp: old")
    cursor = log.call()["data"]["end_cursor"]
    assert log.messages(cursor=cursor) == []
    log.add("LogTemp: new")
    assert log.messages(cursor=cursor) == ["new"]
    log.file.unlink()
    log.add("LogTemp: run", "LogTemp: two")
    assert log.messages(cursor=cursor) == ["run", "two"]
    assert "earlier run" in log.call(cursor=cursor)["warnings"][0]
    assert log.call(cursor="12")["error"]["code"] == "invalid_arguments"


def test_pages_fit_a_reply_and_hold_still_while_the_log_grows(log):
    log.add(*(f"LogTemp: {number} {'x' * 5900} end" for number in range(40)))
    seen, cursor = [], None
    while not seen or cursor:
        reply = log.call(cursor=cursor)
        assert "warnings" not in reply and reply["data"]["total"] == 40
        seen[:0], cursor = [entry["message"] for entry in reply["data"]["entries"]], reply["data"]["next_cursor"]
        log.add("LogTemp: later")
    assert [int(message.split()[0]) for message in seen] == list(range(40))
    assert all(message.endswith(" end") and "characters cut" in message for message in seen)


def test_only_the_end_of_a_huge_log_is_read(log, monkeypatch):
    monkeypatch.setattr(log_file, "MOST_BYTES", 100)
    log.add("LogTemp: " + "é" * 200, "LogTemp: last")
    assert log.messages() == ["last"]
    assert "Only the last" in log.call()["warnings"][0]


def test_the_persons_folder_and_account_ids_are_left_out(log, monkeypatch, tmp_path):
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path.joinpath("/Users/ada"))
    log.add(r"LogHttp: C:\Users\ada\Game and C:/Users/adam/x sent https://example.com/data?UserID=123 twice")
    assert log.messages() == [r"~\Game and C:/Users/adam/x sent https://example.com/data?... twice"]


def test_a_revoked_agent_reads_nothing_and_a_paused_one_does(log):
    assert log.call()["error"]["code"] == "not_found"
    log.add("LogTemp: secret")
    (log.project / "Saved" / "UEAgent").mkdir()
    switches = {"format": 1, "paused": True, "revoked": ["Stranger"]}
    (log.project / "Saved" / "UEAgent" / "controls.json").write_text(json.dumps(switches))
    assert log.call(agent="stranger")["error"]["code"] == "forbidden"
    assert log.messages() == ["secret"]


@pytest.mark.parametrize("seed", range(20))
def test_following_a_log_that_is_cut_at_any_byte_gives_each_entry_once(log, seed):
    chance = random.Random(seed)
    words = ["Error:", "0 Error(s)", "路径", "é", "[1][2]", "a\u2028b", "x" * 300, "LogTemp:", "\x0c|"]
    severities = {"Error: ": "error", "Warning: ": "warning", "Display: ": "display", "": "log"}
    written = [
        (chance.choice(["LogTemp", "PIE"]), chance.choice(list(severities)), f"{n} {' '.join(chance.sample(words, 3))}")
        for n in range(30)
    ]
    stamp, newline = chance.choice([AT, "[0012.50][999]", ""]), chance.choice(["\n", "\r\n"])
    data = "".join(f"{stamp}{category}: {word}{text}{newline}" for category, word, text in written).encode("utf-8-sig")
    seen, cursor = [], ""
    for end in [*sorted(chance.sample(range(len(data)), 12)), len(data)]:
        log.file.write_bytes(data[:end])
        reply = log_file.read_log(log.file, True, {"cursor": cursor})["data"]
        seen += [(entry["category"], entry["severity"], entry["message"]) for entry in reply["entries"]]
        cursor = reply["end_cursor"]
    assert seen == [(category, severities[word], text) for category, word, text in written]


def test_the_editors_own_log_is_read_while_it_is_stuck_and_once_it_is_dead(mock_editor):
    mock_editor.python("unreal.log_error('The door is stuck.'); unreal.log_flush()")
    (own,) = (mock_editor.project / "Saved" / "Logs").glob("*.log")
    own.with_stem(f"{own.stem}_2").write_text("LogTemp: Error: A game beside the editor\n")
    for trouble in (lambda: mock_editor.block("stalled"), mock_editor.kill):
        trouble()
        (entry,) = mock_editor.ok("get_logs", severity="error")["entries"]
        assert (entry["category"], entry["message"]) == ("LogPython", "The door is stuck.")
