"""Opening and closing the editor. The mock stands in for the executable."""

import json
import os
import shlex
import subprocess
import sys

import anyio
import pytest

from server.support import CUBE, call_once, labels, wait_until
from ue_agent_mcp.dispatcher import Dispatcher
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.editor.discovery import read_bridge
from ue_agent_mcp.editor.process import is_running
from ue_agent_mcp.launching import jobs, launcher
from ue_agent_mcp.stdio_client import connect, envelope_of

DEMO = "/Game/Maps/Demo"
LAUNCH = {"command": "launch_editor", "params": {"headless": True}}

# An engine that starts when the test says so.
SLOW_ENGINE = """
import pathlib, runpy, sys, time
project = pathlib.Path(sys.argv[1])
with project.with_name("starts").open("a") as starts:
    starts.write("x")
while project.exists() and not project.with_name("go").exists():
    time.sleep(0.02)
runpy.run_module("ue_agent_mcp.mock_editor", run_name="__main__")
"""


@pytest.fixture
def closed(start_mock_editor):
    """A mock editor that is not running. Its `call` reaches whichever editor has the project open."""
    editor = start_mock_editor("Spiel für zwei")
    editor.stop()
    yield editor
    editor.stop()
    bridge = read_bridge(editor.project)
    next(editor.project.glob("*.uproject")).unlink()  # which ends a launched mock
    wait_until(lambda: not (bridge and bridge.is_running))


def write_settings(project, text):
    (project / "Config").mkdir(exist_ok=True)
    (project / "Config" / "UEAgent.toml").write_text(text, "utf-8")


def use_engine(project, code):
    """Sets `engine` to a start script that runs this Python."""
    (project / "engine.py").write_text(code)
    script = project / ("engine.cmd" if os.name == "nt" else "engine.sh")
    if os.name == "nt":
        script.write_text(f'@"{sys.executable}" engine.py %*\n')
    else:
        script.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} engine.py "$@"\n')
    script.chmod(0o755)
    write_settings(project, f"engine = '{script.name}'")


def collect(editor, job_id):
    while (job := editor.ok("get_job", job_id=job_id, wait_seconds=30))["reply"] is None:
        pass
    return job


def finish(editor, command, **params):
    """The reply, however slow the computer is."""
    reply = editor.call(command, **params)
    is_late = not reply["ok"] and reply["error"]["code"] == "still_running"
    return collect(editor, reply["error"]["job_id"])["reply"] if is_late else reply


@pytest.mark.anyio
async def test_a_headless_run_from_launch_to_close(closed, mcp_era, ue_agent_home):
    async def call(tool, /, **arguments):
        reply = envelope_of(await client.call_tool(tool, arguments))
        assert reply["ok"], reply["error"]
        return reply["data"]

    environment = {"UE_AGENT_HOME": str(ue_agent_home)}
    async with connect(name="test", legacy=mcp_era == "legacy", environment=environment) as client:
        launched = await call("launch_editor", project=str(closed.project), headless=True)
        assert {"-nullrhi", "-unattended"} <= {*launched["command_line"]}
        assert (await call("ping"))["pid"] == launched["pid"]
        await call("spawn_actor", source=CUBE, label="Pillar")
        await call("save_level")
        assert (await call("close_editor"))["closed"]
        assert not is_running(launched["pid"])
        assert (await call("get_editor_state"))["state"] == "offline"
        listed = [(job["command"], job["agent"], job["status"]) for job in (await call("list_jobs"))["jobs"]]
        assert listed == [("close_editor", "test", "done"), ("launch_editor", "test", "done")]
    closed.start()
    assert "Pillar" in labels(closed)


@pytest.mark.anyio
@pytest.mark.skipif(os.name == "nt", reason="The Python SDK's client lets no process leave its job object")
async def test_the_editor_outlives_the_server(closed, ue_agent_home):
    environment = {"UE_AGENT_HOME": str(ue_agent_home)}
    async with connect("--project", closed.project, name="test", environment=environment) as client:
        job = envelope_of(await client.call_tool("start_job", LAUNCH))["data"]
    pid = collect(closed, job["job_id"])["reply"]["data"]["pid"]
    assert closed.ok("ping")["pid"] == pid == os.getsid(pid)


def test_one_call_process_can_collect_what_another_launched(closed):
    command = [sys.executable, "-m", "ue_agent_mcp", "call", "start_job", "--project", closed.project]
    started = subprocess.run([*command, "--json", json.dumps(LAUNCH)], capture_output=True, check=True)
    assert collect(closed, json.loads(started.stdout)["data"]["job_id"])["status"] == "done"
    assert closed.ok("get_actor", actor="Crate")["label"] == "Crate"


def test_a_slow_start_is_a_job_that_all_can_follow(closed, monkeypatch):
    monkeypatch.setattr(launcher, "ANSWER_WITHIN_SECONDS", 0)
    use_engine(closed.project, SLOW_ENGINE)
    late = closed.refused("launch_editor")
    job_id = late["job_id"]
    assert (late["code"], late["made_no_changes"]) == ("still_running", False)
    state = closed.ok("get_editor_state")
    assert (state["state"], state["ready"], state["jobs"][0]["job_id"]) == ("starting", False, job_id)
    assert closed.refused("list_actors")["code"] == "editor_busy"
    assert closed.ok("get_job", job_id=job_id)["status"] == "running"
    assert closed.refused("cancel_job", job_id=job_id)["code"] == "still_running"
    assert call_once(closed.project, "start_job", **LAUNCH)["data"]["job_id"] == job_id

    (closed.project / "go").touch()
    assert collect(closed, job_id)["reply"]["data"]["pid"] == closed.ok("ping")["pid"]
    assert (closed.project / "starts").read_text() == "x"
    assert closed.refused("cancel_job", job_id=job_id)["code"] == "validation"


def test_launches_at_the_same_moment_start_one_editor(closed):
    use_engine(closed.project, SLOW_ENGINE)
    job_ids = set()

    async def launch():
        async with EditorClient(closed.project) as editor:
            job_ids.add((await Dispatcher(editor).call("start_job", LAUNCH))["data"]["job_id"])

    async def launch_several():
        async with anyio.create_task_group() as tasks:
            for _ in range(4):
                tasks.start_soon(launch)

    anyio.run(launch_several)
    (closed.project / "go").touch()
    (job_id,) = job_ids
    assert collect(closed, job_id)["status"] == "done"
    assert (closed.project / "starts").read_text() == "x"


def test_list_jobs_pages_through_the_editors_jobs_and_then_the_launch(closed):
    assert finish(closed, "launch_editor")["ok"]
    for _ in range(3):
        closed.ok("start_job", command="get_world_info")
    for limit in (1, 2, 3, 10):
        listed, cursor = [], "0"
        while cursor:
            page = closed.ok("list_jobs", limit=limit, cursor=cursor)
            assert 0 < len(page["jobs"]) <= limit
            listed, cursor = listed + page["jobs"], page["next_cursor"]
        assert [job["command"] for job in listed] == [*["get_world_info"] * 3, "launch_editor"]


def test_an_editor_that_dies_at_start_up_says_why_and_can_be_launched_again(closed):
    use_engine(closed.project, "raise SystemExit('The module Shooter is missing')")
    error = finish(closed, "launch_editor")["error"]
    assert (error["code"], error["log_tail"][0]) == ("editor_crashed", "The module Shooter is missing")
    assert closed.ok("get_editor_state")["state"] == "offline"
    write_settings(closed.project, "")
    assert finish(closed, "launch_editor")["ok"]


def test_a_bridge_that_never_answers_ends_the_job(closed, monkeypatch):
    monkeypatch.setattr(jobs, "GIVE_UP_SECONDS", 0)
    use_engine(closed.project, SLOW_ENGINE)
    error = finish(closed, "launch_editor")["error"]
    assert (error["code"], error["made_no_changes"]) == ("editor_unreachable", False)


def test_a_file_that_is_no_program_is_refused(closed):
    (closed.project / "notes.txt").write_text("Not a program")
    write_settings(closed.project, "engine = 'notes.txt'")
    error = closed.refused("launch_editor")
    assert (error["code"], error["made_no_changes"]) == ("engine_error", True)
    assert "notes.txt could not be started" in error["message"]


def test_launching_after_a_crash_leaves_the_news_for_the_agent(closed):
    closed.start()
    closed.ok("spawn_actor", source=CUBE, label="Lost")
    closed.kill()
    assert finish(closed, "launch_editor")["ok"]
    assert "crash" in " ".join(closed.call("get_world_info")["warnings"])
    closed.ok("recover_work")
    assert closed.ok("get_actor", actor="Lost")["label"] == "Lost"


def test_a_running_editor_is_left_as_it_is(mock_editor):
    reply = mock_editor.call("launch_editor", headless=True)
    assert (reply["data"]["already_running"], reply["data"]["pid"]) == (True, mock_editor.ok("ping")["pid"])
    assert "headless" in reply["warnings"][0]
    job = collect(mock_editor, mock_editor.ok("start_job", command="launch_editor")["job_id"])
    assert job["reply"]["data"]["already_running"]


def test_a_preview_or_a_refusal_launches_nothing(closed, tmp_path):
    before = sorted(closed.project.rglob("*"))
    preview = closed.ok("launch_editor", dry_run=True)
    assert (preview["dry_run"], preview["step"], preview["pid"], preview["found_by"]) == (True, None, None, "mock")
    assert closed.ok("safety_check", operation="launch_editor")["verdict"] == "safe"
    assert closed.refused("launch_editor", expected_revision=1)["code"] == "revision_conflict"
    assert closed.refused("launch_editor", project=str(tmp_path))["code"] == "forbidden"
    assert closed.refused("batch", commands=[LAUNCH])["code"] == "invalid_arguments"
    assert closed.refused("start_job", command="start_job", params=LAUNCH)["code"] == "invalid_arguments"
    reader = closed.agent("reader", read_only=True)
    assert reader.refused("launch_editor")["code"] == reader.refused("start_job", **LAUNCH)["code"] == "read_only"
    assert call_once(None, "launch_editor")["error"]["code"] == "invalid_arguments"
    assert sorted(closed.project.rglob("*")) == before
    assert collect(closed, closed.ok("start_job", **LAUNCH, dry_run=True)["job_id"])["reply"]["data"]["dry_run"]
    assert closed.ok("get_editor_state")["state"] == "offline"


def test_a_session_is_rolled_back_across_a_close_and_a_launch(closed):
    closed.start()
    before = closed.dump()["state"]
    closed.ok("begin_agent_session", name="Two sittings")
    closed.ok("set_transform", actors=["Crate"], location={"z": 400})
    closed.ok("save_level")
    for command in ("close_editor", "launch_editor", "rollback_agent_session", "close_editor"):
        reply = finish(closed, command)
        assert reply["ok"], reply["error"]
    closed.restart()
    assert closed.dump()["state"] == before


def dirty_the_level_as_the_person(editor):
    editor.python("""
        with unreal.ScopedEditorTransaction("Rename"):
            actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem).get_all_level_actors()
            actors[0].set_actor_label("The person's")
    """)


def test_closing_is_refused_while_anything_is_unsaved(mock_editor):
    dirty_the_level_as_the_person(mock_editor)
    before = mock_editor.dump()
    error = mock_editor.refused("close_editor")
    assert (error["code"], error["made_no_changes"]) == ("unsaved_changes", True)
    assert DEMO in error["message"]
    job = collect(mock_editor, mock_editor.ok("start_job", command="close_editor")["job_id"])
    assert (job["status"], job["reply"]["error"]["code"]) == ("failed", "unsaved_changes")
    assert mock_editor.ok("list_jobs")["total"] == 1
    assert mock_editor.ok("close_editor", discard_unsaved=True, dry_run=True)["unsaved"] == [DEMO]
    assert mock_editor.dump() == before


def test_discarding_needs_the_persons_approval_of_just_that_loss(mock_editor):
    def ask_and_approve(**params):
        token = mock_editor.refused("close_editor", discard_unsaved=True, **params)["confirm_token"]
        unapproved = mock_editor.refused("close_editor", discard_unsaved=True, confirm_token=token)
        assert unapproved["code"] == "confirmation_required"
        subprocess.run([sys.executable, "-m", "ue_agent_mcp", "approve", token], check=True, capture_output=True)
        return token

    before = mock_editor.dump()["state"]
    dirty_the_level_as_the_person(mock_editor)
    token = ask_and_approve()
    mock_editor.ok("spawn_actor", source=CUBE)
    token = ask_and_approve(confirm_token=token)
    assert finish(mock_editor, "close_editor", discard_unsaved=True, confirm_token=token)["data"]["closed"]
    mock_editor.restart()
    assert mock_editor.dump()["state"] == before


def test_a_preview_or_a_refusal_closes_nothing(mock_editor):
    assert mock_editor.ok("close_editor", dry_run=True)["closed"] is False
    assert collect(mock_editor, mock_editor.ok("start_job", command="close_editor", dry_run=True)["job_id"])["reply"]
    assert mock_editor.refused("close_editor", expected_revision=999)["code"] == "revision_conflict"
    assert mock_editor.agent("reader", read_only=True).refused("close_editor")["code"] == "read_only"
    assert mock_editor.refused("batch", commands=[{"command": "close_editor"}])["made_no_changes"]
    mock_editor.block("dialog")
    assert mock_editor.refused("close_editor")["code"] == "editor_busy"
    mock_editor.unblock()
    wait_until(lambda: mock_editor.ok("get_editor_state")["ready"])
    mock_editor.ok("start_play")
    assert mock_editor.refused("close_editor")["code"] == "playing"
    assert mock_editor.ok("get_editor_state")["playing"]


def test_a_queued_closing_can_be_cancelled_and_lets_no_later_edit_in(mock_editor):
    late = {"asset_path": "/Game/Props/MI_Late", "parent": "/Game/Props/M_Crate"}
    mock_editor.block("dialog")
    cancelled, closing = (mock_editor.ok("start_job", command="close_editor")["job_id"] for _ in range(2))
    mock_editor.ok("start_job", command="create_material_instance", params=late)
    mock_editor.ok("start_job", command="save_pending_edits")
    assert mock_editor.ok("get_job", job_id=closing)["status"] == "queued"
    assert mock_editor.ok("cancel_job", job_id=cancelled)["status"] == "cancelled"
    mock_editor.unblock()
    assert collect(mock_editor, closing)["reply"]["data"]["closed"]
    assert mock_editor.ok("get_job", job_id=cancelled)["status"] == "cancelled"
    assert not list(mock_editor.project.rglob("MI_Late.*"))


def test_a_crash_is_not_taken_for_a_closing(mock_editor):
    mock_editor.fault("SystemLibrary.quit_editor", then="crash")
    assert finish(mock_editor, "close_editor")["error"]["code"] == "editor_crashed"


def test_a_launch_that_nobody_collected_is_still_done_after_a_closing(closed):
    job_id = closed.ok("start_job", **LAUNCH)["job_id"]
    wait_until(lambda: closed.call("get_world_info")["ok"])
    assert finish(closed, "close_editor")["ok"]
    assert closed.ok("get_job", job_id=job_id)["status"] == "done"


def test_closing_with_no_editor_says_so(closed):
    assert closed.refused("close_editor")["code"] == "editor_unreachable"


def test_a_job_file_of_another_format_is_passed_over(closed):
    job_id = closed.ok("start_job", **LAUNCH, dry_run=True)["job_id"]
    (file,) = closed.project.glob("Saved/UEAgent/process_jobs/*.json")
    file.with_stem("newer").write_text('{"format": 2}')
    file.with_stem("torn").write_text("{")
    assert [job["job_id"] for job in closed.ok("list_jobs")["jobs"]] == [job_id]
