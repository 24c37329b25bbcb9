"""The editor's Tools menu: the panel, pausing, approving and rolling back."""

import json
import subprocess
import sys

import pytest

from bridge.support import INJECTED, M_UNUSED, View, wait_until
from in_process import InProcess
from ue_agent_mcp.setup import program_file
from ue_agent_mcp.setup.launcher import Launch, own_launch

PANEL, PAUSE, RESUME = "UE Agent/Open the Panel", "UE Agent/Pause Agents", "UE Agent/Resume Agents"
REVIEW, ROLL_BACK = "UE Agent/Review a Waiting Approval...", "UE Agent/Roll Back the Session..."
DELETE = {"assets": [M_UNUSED], "permanent": True}


def desk_of(bench):
    return bench.module("runtime.menu")._actions["pause"].__self__._desk


def click(bench, label, *answers):
    """Gives the text of each dialog. An answer is a button, "" to close the window, or a function that gives one."""
    shown, left = [], list(answers)

    def answer(block):
        shown.append(block.text)
        chosen = left.pop(0) if left else ""
        block.answer = chosen() if callable(chosen) else chosen
        assert block.answer in ("", *block.buttons)
        return True

    errands = desk_of(bench)._pump.errands
    with bench.editor.handling_blocks(answer):
        bench.editor.click(label)
        assert shown == []
        wait_until(lambda: bench.tick() or not errands)
    assert left == []
    return shown


def test_the_menu_is_there_until_the_editor_closes(benches, either_bench):
    menus = either_bench.editor.engine.menus
    assert list(menus.commands()) == [PANEL, PAUSE, RESUME, REVIEW, ROLL_BACK]
    benches.stop()
    assert not any(menus.entries.values())


def test_the_bridge_works_without_its_menu(tmp_path):
    def fail(call):
        if call.startswith("ToolMenu"):
            raise RuntimeError(INJECTED)

    editor = InProcess(tmp_path / "Game")
    editor.editor.watch_calls(fail)
    with editor:
        editor.ok("delete_actors", actors=["Lamp"])
    assert editor.editor.errors == []
    assert "The Tools menu was not added" in editor.editor.project.log_file.read_text(encoding="utf-8")


def test_a_pause_stops_a_queued_edit_until_the_person_resumes(either_bench):
    bench, before = either_bench, either_bench.state
    bench.ok("start_job", command="delete_actors", params={"actors": ["Lamp"]})
    assert "paused" in click(bench, PAUSE)[0]
    assert bench.refused_cleanly("delete_actors", actors=["Lamp"])["code"] == "forbidden"
    click(bench, RESUME)
    assert bench.state == before
    bench.dim("Lamp", 1)
    assert bench.now.intensity("Lamp") == 1


@pytest.mark.parametrize(
    ("answer", "code"),
    [("yes", None), ("no", "forbidden"), ("cancel", "confirmation_required"), ("", "confirmation_required")],
)
def test_only_yes_approves(bench, answer, code):
    token = bench.refused("delete_assets", **DELETE)["confirm_token"]
    (question,) = click(bench, REVIEW, answer)
    assert f"deletes {M_UNUSED} for good" in question and "pytest" in question
    error = bench.call("delete_assets", **DELETE, confirm_token=token)["error"]
    assert (error and error["code"]) == code
    assert (M_UNUSED in bench.disk.assets) == bool(code)


def test_an_unattended_editor_approves_and_rolls_back_nothing(benches):
    bench = benches.start(command_line="-unattended")
    bench.ok("begin_agent_session")
    bench.dim("Lamp", 1)
    token = bench.refused("delete_assets", **DELETE)["confirm_token"]
    assert click(bench, REVIEW) == click(bench, ROLL_BACK) == []
    assert bench.refused("delete_assets", **DELETE, confirm_token=token)["code"] == "confirmation_required"
    assert bench.now.intensity("Lamp") == 1


def test_one_click_answers_the_oldest_request_only(bench):
    assert "No agent is waiting" in click(bench, REVIEW)[0]
    first = bench.refused("delete_assets", **DELETE)["confirm_token"]
    second = bench.refused("delete_assets", **DELETE, agent="other")["confirm_token"]
    assert "1 more" in click(bench, REVIEW, "yes")[0]
    assert bench.refused("delete_assets", **DELETE, agent="other", confirm_token=second)["confirm_token"] == second
    bench.ok("delete_assets", **DELETE, confirm_token=first)


def test_a_yes_does_not_overturn_a_denial_given_meanwhile(bench):
    token = bench.refused("delete_assets", **DELETE)["confirm_token"]
    approvals = desk_of(bench)._history.approvals
    assert "not used" in click(bench, REVIEW, lambda: approvals.answer(token, False) or "yes")[1]
    assert bench.refused_cleanly("delete_assets", **DELETE, confirm_token=token)["code"] == "forbidden"


def test_a_rollback_is_previewed_then_run_and_reported_even_while_paused(either_bench):
    bench, before = either_bench, either_bench.state
    bench.ok("begin_agent_session", name="Dress the set")
    bench.lift("Crate", 75)
    bench.dim("Lamp", 1)
    bench.ok("delete_assets", assets=[M_UNUSED])
    bench.person.dim("Lamp", 7)
    click(bench, PAUSE)
    worked = bench.state
    for declined in ("no", "cancel", ""):
        assert len(click(bench, ROLL_BACK, declined)) == 1
    assert bench.state == worked
    question, outcome = click(bench, ROLL_BACK, "yes", "ok")
    assert "Dress the set" in question and "Crate location" in question
    for text in (question, outcome):
        assert "2 steps" in text and M_UNUSED in text and "Your edits, which stay:\n    Lamp" in text
    assert bench.now.intensity("Lamp") == 7
    assert (bench.now.assets, bench.now.actor("Crate")) == (before["assets"], View(before).actor("Crate"))


def test_with_no_open_session_the_last_one_is_offered(bench):
    assert "No agent has begun a session" in click(bench, ROLL_BACK)[0]
    for name, label in (("First", "Lamp"), ("Second", "Crate")):
        bench.ok("begin_agent_session", name=name)
        bench.ok("delete_actors", actors=[label])
        bench.ok("end_agent_session")
    assert "Second" in click(bench, ROLL_BACK, "yes")[0]
    assert {"Lamp", "Crate"}.intersection(bench.now.labels()) == {"Crate"}


def test_work_that_the_preview_did_not_show_is_previewed_anew(bench):
    bench.ok("begin_agent_session")
    bench.dim("Lamp", 1)

    def yes_after_the_agent():
        bench.ok("start_job", command="delete_actors", params={"actors": ["Crate"]})
        return "yes"

    first, second = click(bench, ROLL_BACK, yes_after_the_agent, "no")
    assert "Crate" not in first and "Crate" in second
    assert bench.now.intensity("Lamp") == 1


def test_a_rollback_that_is_refused_says_why(bench):
    bench.ok("begin_agent_session")
    bench.dim("Lamp", 1)
    bench.ok("start_play")
    assert "Play is running" in click(bench, ROLL_BACK)[0]


def record(code):
    program_file.record_program(Launch(sys.executable, ["-c", code, "serve"], {"OWN": "1"}))


def test_the_panel_starts_with_the_recorded_command_and_none_of_the_engines_python(bench, ue_agent_home, monkeypatch):
    monkeypatch.setenv("PYTHONHOME", "/the/engine")
    record("import json, os, sys; json.dump([sys.argv[1:], os.environ['OWN']], open('started.json', 'w'))")
    assert click(bench, PANEL) == []
    arguments = ["panel", "--project", str(bench.editor.project.file), "--exit-with-editor"]
    assert json.loads((ue_agent_home / "started.json").read_bytes()) == [arguments, "1"]


def test_a_panel_that_fails_is_reported_without_its_key(bench):
    record("import sys; print('secret'); sys.exit('No port is free.')")
    (text,) = click(bench, PANEL)
    assert "No port is free." in text and "secret" not in text


@pytest.mark.parametrize(
    "stored",
    [
        None,
        "{",
        json.dumps({"format": 2, "command": [sys.executable], "environment": {}}),
        json.dumps({"format": 1, "command": ["python"], "environment": {}}),
        json.dumps({"format": 1, "command": [sys.executable + "-gone"], "environment": {}}),
    ],
    ids=["missing", "damaged", "newer", "relative", "gone"],
)
def test_with_no_usable_command_the_person_is_shown_what_to_type(bench, ue_agent_home, stored):
    if stored:
        (ue_agent_home / "program.json").write_text(stored)
    (text,) = click(bench, PANEL)
    assert "does not know where" in text and f'ue-agent-mcp panel --project "{bench.project}"' in text


def test_a_temporary_environment_does_not_displace_a_lasting_one(ue_agent_home, tmp_path, monkeypatch):
    monkeypatch.setattr(program_file, "is_temporary", lambda folder: folder.name == "cache")
    lasting, temporary = tmp_path / "python", tmp_path / "cache" / "python"
    temporary.parent.mkdir()

    def recorded_after(python):
        python.touch()
        program_file.record_program(own_launch(str(python)))
        return json.loads((ue_agent_home / "program.json").read_bytes())["command"][0]

    assert [recorded_after(p) for p in (temporary, lasting, temporary)] == list(map(str, (temporary, lasting, lasting)))
    lasting.unlink()
    assert recorded_after(temporary) == str(temporary)


def test_serving_and_installing_record_a_command_that_runs(ue_agent_home, tmp_path):
    def run(*command):
        return subprocess.run(command, input="", capture_output=True, text=True, check=True).stdout

    project = tmp_path / "Game.uproject"
    project.write_text('{"EngineAssociation": "5.6"}')
    for arguments in (["serve"], ["install", "--project", project, "--no-client"]):
        run(sys.executable, "-m", "ue_agent_mcp", *arguments)
        command = json.loads((ue_agent_home / "program.json").read_bytes())["command"]
        (ue_agent_home / "program.json").unlink()
    assert "--exit-with-editor" in run(*command, "panel", "--help")


def test_the_console_clicks_and_answers_while_the_agent_is_told_of_the_dialog(mock_editor):
    agent = mock_editor.agent("pytest")
    token = agent.refused("delete_assets", **DELETE)["confirm_token"]
    assert REVIEW in mock_editor.menu(click=REVIEW)["entries"]
    dialog = wait_until(lambda: mock_editor.menu()["dialog"])
    assert M_UNUSED in dialog["text"] and dialog["buttons"] == ["yes", "no", "cancel"]
    wait_until(lambda: agent.ok("get_editor_state")["state"] == "dialog")
    mock_editor.unblock("yes")
    agent.ok("delete_assets", **DELETE, confirm_token=token)
    assert M_UNUSED not in mock_editor.dump()["disk"]["assets"]
