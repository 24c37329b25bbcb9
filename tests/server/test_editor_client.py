"""Finding the editor, and telling the truth when it does not answer."""

import json
import os
import shutil
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from server.relay import Relay
from server.support import CUBE, call_once, labels, wait_until
from ue_agent_mcp.catalog import built_in_catalog
from ue_agent_mcp.dispatcher import Dispatcher
from ue_agent_mcp.editor import client
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.envelope import Json
from ue_agent_mcp.testing import MockEditor

StartEditor = Callable[..., MockEditor]


def test_with_no_editor_the_state_is_offline_and_a_call_is_unreachable(mock_editor: MockEditor) -> None:
    online = mock_editor.ok("get_editor_state")
    mock_editor.stop()
    state = mock_editor.call("get_editor_state")
    assert (state["ok"], state["revision"]) == (True, None)
    assert (state["data"]["state"], state["data"]["ready"]) == ("offline", False)
    for field in ("queued_commands", "playing", "jobs"):
        assert type(state["data"][field]) is type(online[field])
    error = mock_editor.refused("spawn_actor", source=CUBE)
    assert (error["code"], error["made_no_changes"]) == ("editor_unreachable", True)
    assert "crashed" not in error["message"]


@pytest.mark.parametrize("content", ["", "[]", '{"port": 0, "pid": 0, "token": ""}', '{"port": "x"'])
def test_a_damaged_discovery_file_means_no_editor(tmp_path: Path, content: str) -> None:
    (tmp_path / "Saved/UEAgent").mkdir(parents=True)
    (tmp_path / "Saved/UEAgent/bridge.json").write_text(content)
    assert call_once(tmp_path, "ping")["error"]["code"] == "editor_unreachable"


def test_a_project_is_its_folder_or_its_uproject_or_the_only_one(mock_editor: MockEditor) -> None:
    for project in (mock_editor.project, next(mock_editor.project.glob("*.uproject")), None):
        assert call_once(project, "ping")["ok"]


def test_another_project_s_editor_never_stands_in(mock_editor: MockEditor, tmp_path: Path) -> None:
    assert "There is no project" in call_once(tmp_path / "Copy", "ping")["error"]["message"]
    shutil.copytree(mock_editor.project / "Saved/UEAgent", tmp_path / "Copy/Saved/UEAgent")
    before = mock_editor.dump()
    error = call_once(tmp_path / "Copy", "spawn_actor", source=CUBE)["error"]
    assert error["code"] == "editor_unreachable"
    assert "leads to the editor of" in error["message"]
    assert mock_editor.dump() == before


@pytest.mark.anyio
async def test_among_several_editors_one_is_chosen_and_kept(start_mock_editor: StartEditor) -> None:
    first, second = start_mock_editor("First"), start_mock_editor("Zweites Projekt ü")
    async with EditorClient() as editor:
        call = Dispatcher(editor).call
        error = (await call("spawn_actor", {"source": CUBE}))["error"]
        assert error["code"] == "ambiguous"
        assert error["allowed"] == [str(first.project.resolve()), str(second.project.resolve())]
        assert (await call("select_project", {"project": "Third"}))["error"]["code"] == "not_found"
        assert (await call("select_project", {"project": "zweites projekt ü"}))["ok"]

        second.stop()
        assert (await call("spawn_actor", {"source": CUBE}))["error"]["code"] == "editor_unreachable"
        second.restart()
        assert (await call("spawn_actor", {"source": CUBE, "label": "Here"}))["ok"]
    assert "Here" in labels(second)
    assert first.dump()["undo"] == []
    assert first.refused("select_project", project=str(second.project))["code"] == "forbidden"


@pytest.mark.anyio
async def test_the_only_editor_stays_chosen_after_it_closes(start_mock_editor: StartEditor) -> None:
    first = start_mock_editor("First")
    async with EditorClient() as editor:
        assert (await Dispatcher(editor).call("ping", {}))["ok"]
        first.stop()
        start_mock_editor("Second")
        assert (await Dispatcher(editor).call("ping", {}))["error"]["code"] == "editor_unreachable"


def test_a_dead_editor_whose_process_id_was_reused_is_not_a_choice(
    start_mock_editor: StartEditor, ue_agent_home: Path
) -> None:
    dead = start_mock_editor("Dead")
    dead.kill()
    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        for file in (dead.project / "Saved/UEAgent/bridge.json", *ue_agent_home.glob("editors/*.json")):
            reused = {"pid": os.getpid(), "port": closed_port.getsockname()[1]}
            file.write_text(json.dumps({**json.loads(file.read_bytes()), **reused}))
        start_mock_editor("Alive")
        assert call_once(None, "ping")["ok"]
        assert dead.ok("get_editor_state")["state"] == "offline"


def test_proxy_settings_are_ignored(mock_editor: MockEditor, monkeypatch: pytest.MonkeyPatch) -> None:
    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{closed_port.getsockname()[1]}")
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        assert call_once(mock_editor.project, "ping")["ok"]


def test_a_crash_names_the_command_and_a_restart_is_followed(mock_editor: MockEditor) -> None:
    mock_editor.set(build_seconds=120)
    with ThreadPoolExecutor() as pool:
        build = pool.submit(mock_editor.refused, "build_navigation")
        wait_until(lambda: mock_editor.ok("get_editor_state").get("running_command"))
        waiting = pool.submit(mock_editor.agent("other").refused, "list_actors")
        wait_until(lambda: mock_editor.ok("get_editor_state")["queued_commands"] or waiting.done())
        mock_editor.kill()
    crash = build.result()
    assert (crash["code"], crash["command"], crash["made_no_changes"]) == ("editor_crashed", "build_navigation", False)
    assert crash["log_tail"]
    bystander = waiting.result()
    assert "build_navigation" in bystander["message"]
    assert bystander["made_no_changes"]

    later = mock_editor.refused("list_actors")
    assert later["code"] == "editor_unreachable"
    assert "crashed or was killed while it ran build_navigation" in later["message"]
    mock_editor.restart()
    assert mock_editor.ok("list_actors")["total"] == len(labels(mock_editor))


def test_a_write_whose_reply_is_lost_is_resent_and_runs_once(mock_editor: MockEditor, relay: Relay) -> None:
    relay.rewrite = lambda route, answer: None if route == "call" and len(relay.calls) < 3 else answer
    mock_editor.ok("spawn_actor", source=CUBE, label="Once")
    assert relay.calls == [relay.calls[0]] * 3
    assert [label for label in labels(mock_editor) if label.startswith("Once")] == ["Once"]
    assert len(mock_editor.dump()["undo"]) == 1


def test_a_write_whose_reply_never_arrives_can_be_collected(mock_editor: MockEditor, relay: Relay) -> None:
    relay.rewrite = lambda route, answer: None if route == "call" else answer
    error = mock_editor.refused("spawn_actor", source=CUBE)
    assert (error["code"], error["made_no_changes"], error["retryable"]) == ("editor_unreachable", False, False)
    relay.rewrite = lambda route, answer: answer
    assert mock_editor.ok("get_job", job_id=error["job_id"])["status"] == "done"
    assert len(mock_editor.dump()["undo"]) == 1


def test_a_write_is_never_resent_to_a_restarted_editor(mock_editor: MockEditor, relay: Relay) -> None:
    def crash_and_restart(route: str, answer: Json) -> Json | None:
        if route != "call":
            return answer
        mock_editor.kill()
        mock_editor.restart()
        return None

    relay.rewrite = crash_and_restart
    error = mock_editor.refused("spawn_actor", source=CUBE, label="Lost")
    assert (error["code"], error["made_no_changes"]) == ("editor_crashed", False)
    assert "Lost" not in labels(mock_editor)


def test_a_silent_bridge_is_stalled_and_is_handed_no_write(
    mock_editor: MockEditor, relay: Relay, monkeypatch: pytest.MonkeyPatch
) -> None:
    relay.flowing.clear()
    state = mock_editor.call("get_editor_state")
    assert (state["ok"], state["revision"]) == (True, None)
    assert (state["data"]["state"], state["data"]["ready"]) == ("stalled", False)
    monkeypatch.setattr(client, "HELLO_SECONDS", 0.3)
    error = mock_editor.refused("spawn_actor", source=CUBE)
    assert (error["code"], error["made_no_changes"]) == ("editor_busy", True)
    assert relay.calls == []


def test_a_bridge_that_falls_silent_on_a_write_is_still_running(
    mock_editor: MockEditor, relay: Relay, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(client, "CALL_SECONDS", 1.0)
    relay.rewrite = lambda route, answer: relay.flowing.clear() if route == "call" else answer
    error = mock_editor.refused("spawn_actor", source=CUBE)
    assert (error["code"], error["made_no_changes"]) == ("still_running", False)
    assert [call["request_id"] for call in relay.calls] == [error["job_id"]]


@pytest.mark.anyio
async def test_a_window_probe_refines_a_stall(mock_editor: MockEditor, relay: Relay) -> None:
    class FilePickerProbe:
        def refine(self, pid: int, state: Json) -> Json:
            return {**state, "state": "system_dialog", "dialog": f"Open ({pid})"}

    pid = json.loads((mock_editor.project / "Saved/UEAgent/bridge.json").read_bytes())["pid"]
    relay.flowing.clear()
    async with EditorClient(mock_editor.project, FilePickerProbe()) as editor:
        state = (await Dispatcher(editor).call("get_editor_state", {}))["data"]
    assert (state["state"], state["dialog"]) == ("system_dialog", f"Open ({pid})")


def test_the_generated_catalog_matches_the_bridge(mock_editor: MockEditor) -> None:
    assert not mock_editor.call("ping").get("warnings")


def test_another_catalog_is_a_warning(mock_editor: MockEditor, relay: Relay) -> None:
    relay.rewrite = lambda route, answer: {**answer, "catalog_hash": "older"} if route == "hello" else answer
    reply = mock_editor.call("ping")
    assert reply["ok"]
    assert "restart the editor" in reply["warnings"][-1]


def test_another_protocol_is_refused(mock_editor: MockEditor, relay: Relay) -> None:
    relay.rewrite = lambda route, answer: {**answer, "protocol": 2}
    error = mock_editor.refused("ping")
    assert error["code"] == "unsupported"
    assert "restart the editor" in error["hint"]
    assert relay.calls == []


def test_a_studio_s_command_is_found_validated_and_sent(mock_editor: MockEditor, relay: Relay) -> None:
    record = {**vars(built_in_catalog().require("spawn_actor")), "name": "plant_tree", "added_later": True}
    relay.rewrite = lambda route, answer: {"commands": [record]} if route == "catalog" else answer
    assert mock_editor.ok("find_commands", query="plant")["commands"][0]["name"] == "plant_tree"
    assert mock_editor.refused("plant_tree", source=CUBE, location="here")["code"] == "invalid_arguments"
    mock_editor.call("run_command", command="plant_tree", params={"source": CUBE, "location": "1, 2, 3"})
    assert [(call["command"], call["params"]["location"]) for call in relay.calls] == [
        ("plant_tree", {"x": 1, "y": 2, "z": 3})
    ]
