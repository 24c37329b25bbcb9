"""The panel's process and its guards, with no browser."""

import json
import os
import socket
import stat
import subprocess
import sys

import pytest

from bridge.support import M_UNUSED, Person, wait_until
from panel.support import CLI, running_panel
from ue_agent_mcp import approvals, controls
from ue_agent_mcp.catalog import built_in_catalog
from ue_agent_mcp.panel import registry


def run_panel(*flags, **options):
    return subprocess.run([*CLI, "panel", *map(str, flags)], capture_output=True, text=True, **options)


def test_nothing_but_the_pages_files_is_served_without_the_key_or_to_another_site(mock_editor, panel):
    token = mock_editor.refused("delete_assets", assets=[M_UNUSED], permanent=True)["confirm_token"]
    key = {"Authorization": f"Bearer {panel.key}"}
    bridge = json.loads((mock_editor.project / "Saved" / "UEAgent" / "bridge.json").read_bytes())
    refused = [
        (401, {}),
        (401, {"Authorization": f"Bearer {bridge['token']}"}),
        (401, {"Authorization": "Bearer é".encode()}),
        (403, key | {"Origin": "http://site.example"}),
        (403, key | {"Origin": "http://127.0.0.1:1"}),
        (403, key | {"Origin": "null"}),
        (403, key | {"Sec-Fetch-Site": "same-site"}),
        (403, key | {"Host": "site.example"}),
    ]
    for status, headers in refused:
        assert panel.request("GET", "api/status", headers=headers).status_code == status
        answer = {"token": token, "approved": True}
        assert panel.request("POST", "api/answer", headers=headers, json=answer).status_code == status
    assert [request.token for request in approvals.waiting(mock_editor.project)] == [token]

    page = panel.request("GET", "", headers={})
    assert panel.key not in page.text
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert panel.request("GET", "main.js", headers={}).headers["Content-Type"].startswith("text/javascript")
    assert panel.request("GET", "%2e%2e/server.py").status_code == 404


def test_a_bad_request_is_refused_and_changes_nothing(mock_editor, panel):
    before = mock_editor.dump()
    for status, name, body in [
        (400, "control", b"{"),
        (400, "control", b'{"paused": "yes"}'),
        (400, "take-back", b'{"command": "empty_trash", "subject": 1, "revision": 0}'),
        (413, "control", b" " * (2**20 + 1)),
        (404, "call", b"{}"),
    ]:
        assert panel.request("POST", f"api/{name}", content=body).status_code == status
    assert panel.post("answer", token="../bridge", approved=True)["error"]["code"] == "not_found"
    assert panel.get("timeline", limit="many")["error"]["code"] == "invalid_arguments"
    assert mock_editor.dump() == before
    assert not controls.read(mock_editor.project).paused


@pytest.mark.parametrize("approval", ["person", "agent"])
def test_a_click_approves_only_the_loss_that_was_shown(mock_editor, panel, approval):
    (mock_editor.project / "Config").mkdir(exist_ok=True)
    (mock_editor.project / "Config" / "UEAgent.toml").write_text(f'approval = "{approval}"')
    start = mock_editor.dump()["state"]
    mock_editor.ok("create_checkpoint", name="Blockout")
    Person(mock_editor).move("Crate", 1, 2, 3)
    moved, task = mock_editor.dump(), {"command": "restore_checkpoint", "subject": "Blockout"}
    preview = panel.post("preview", **task)
    task["revision"] = preview["revision"]
    assert panel.post("take-back", **task, loss="Nothing.")["error"]["code"] == "revision_conflict"
    assert mock_editor.dump() == moved
    assert approvals.waiting(mock_editor.project) == []
    assert "error" not in panel.post("take-back", **task, loss=preview["loss"])
    assert mock_editor.dump()["state"] == start


def test_the_key_is_in_no_project_file_and_no_reply(mock_editor, panel):
    panel.get("status"), panel.get("timeline")
    reads = [c for c in built_in_catalog() if not c.mutating and not c.input_schema.get("required")]
    assert reads
    assert not [c.name for c in reads if panel.key in json.dumps(mock_editor.call(c.name))]
    assert not [f for f in mock_editor.project.rglob("*") if f.is_file() and panel.key.encode() in f.read_bytes()]
    file = registry.file_of(mock_editor.project)
    assert panel.key in file.read_text()
    if sys.platform != "win32":
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        panel.process.terminate()
        assert panel.process.wait() == 0
        assert not file.exists()


def test_watching_is_no_agent_activity_and_only_a_change_reloads_a_list(mock_editor, panel):
    mock_editor.set(background=True)
    first = panel.get("status")
    for name in ("timeline", "trash", "checkpoints"):
        assert "error" not in panel.get(name)
    assert mock_editor.python("""
        settings = unreal.find_object(None, "/Script/UnrealEd.Default__EditorPerformanceSettings")
        result = settings.get_editor_property("bThrottleCPUWhenNotForeground")
    """)
    Person(mock_editor).select("Crate")
    assert (panel.get("status")["marks"], panel.get("status")["agents"]) == (first["marks"], [])
    mock_editor.ok("begin_agent_session")
    assert panel.get("status")["marks"]["timeline"] != first["marks"]["timeline"]


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in browser is a shell script.")
def test_a_second_start_opens_the_running_panel(mock_editor, panel, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{tmp_path}/opened"\n')
    browser.chmod(0o755)
    second = run_panel(env=os.environ | {"BROWSER": str(browser)})
    assert (second.returncode, second.stdout.strip()) == (0, panel.url)
    assert (tmp_path / "opened").read_text().strip() == panel.url


def test_a_killed_panel_is_replaced_and_the_new_one_ends_with_the_editor(mock_editor, panel):
    panel.process.kill()
    panel.process.wait()
    with running_panel(mock_editor.project, "--exit-with-editor") as second:
        assert second.key != panel.key
        wait_until(lambda: second.get("status")["state"] == "idle")
        mock_editor.stop()
        assert second.process.wait(30) == 0
    assert not registry.file_of(mock_editor.project).exists()


def test_of_two_panels_that_start_at_once_one_gives_way(mock_editor, panel):
    with registry.claim(mock_editor.project, registry.Address(port=1)) as address:
        assert address.url == panel.url
    assert registry.running_panel(mock_editor.project) == address


def test_a_start_that_cannot_work_says_why(tmp_path):
    def complaint(*flags):
        ended = run_panel("--no-open", *flags)
        assert ended.returncode == 1
        return ended.stderr

    assert "No editor is running" in complaint()
    assert "no Unreal project" in complaint("--project", tmp_path)
    (tmp_path / "Game.uproject").write_text("{}")
    assert "No editor is running" in complaint("--project", tmp_path, "--exit-with-editor")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another with --port" in complaint("--project", tmp_path, "--port", taken.getsockname()[1])


def test_what_the_person_does_in_the_panel_outlasts_an_agents_undo_redo_and_rollback(mock_editor, panel):
    start = mock_editor.dump()["state"]
    step = mock_editor.ok("set_transform", actors=["Crate"], location={"z": 321})["step"]
    mock_editor.ok("delete_assets", assets=[M_UNUSED])
    mock_editor.ok("begin_agent_session")
    mock_editor.ok("spawn_actor", source="PointLight")
    panel.post("take-back", command="restore_from_trash", subject=M_UNUSED, revision=0)
    panel.post("take-back", command="revert_step", subject=step, revision=0)
    assert mock_editor.refused("redo")["code"] == "not_found"
    mock_editor.ok("undo")
    assert M_UNUSED in mock_editor.dump()["state"]["assets"]
    mock_editor.ok("rollback_agent_session")
    assert mock_editor.dump()["state"] == start


def test_a_session_still_rolls_back_after_the_person_has_restored_what_it_deleted(mock_editor, panel):
    start = mock_editor.dump()["state"]
    mock_editor.ok("begin_agent_session")
    mock_editor.ok("set_properties", targets=[M_UNUSED], values={"two_sided": True})
    mock_editor.ok("delete_assets", assets=[M_UNUSED])
    panel.post("take-back", command="restore_from_trash", subject=M_UNUSED, revision=0)
    report = mock_editor.ok("rollback_agent_session")
    assert (report["unresolved"], report["deleted_not_restored"]) == ([], [])
    assert mock_editor.dump()["state"] == start
