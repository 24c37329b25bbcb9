"""`serve --http`, and the agents' keys."""

import argparse
import json
import os
import socket
import subprocess
from urllib.parse import urlsplit

import anyio
import httpx
import pytest

from server.http_support import SERVE, http_client, http_server
from server.support import CUBE, labels
from ue_agent_mcp.agent_keys import key_for, remove_key, stored_keys
from ue_agent_mcp.cli import key as key_command
from ue_agent_mcp.loopback import listen
from ue_agent_mcp.stdio_client import envelope_of

pytestmark = pytest.mark.anyio

INITIALIZE = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}},
}


@pytest.fixture
def log(tmp_path):
    return tmp_path / "server.log"


def post(url, key, message=INITIALIZE, **headers):
    headers = {"Accept": "application/json, text/event-stream", **headers}
    if key is not None:
        headers["Authorization"] = f"Bearer {key}"
    return httpx.post(url, json=message, headers=headers, trust_env=False, timeout=60)


async def call(client, tool, /, **arguments):
    return envelope_of(await client.call_tool(tool, arguments))


async def test_the_key_names_the_agent_and_a_session_is_rolled_back(mock_editor, mcp_era, log):
    before = mock_editor.dump()["state"]
    with http_server(log, "--project", mock_editor.project, "--agent", "builder") as url:
        async with (
            http_client(url, stored_keys()[0][0].key, mcp_era) as builder,
            http_client(url, key_for("Prüfer 2").key, mcp_era) as reviewer,
        ):
            assert (builder.protocol_version < "2026") is (mcp_era == "legacy")
            await call(builder, "begin_agent_session", name="Over HTTP")
            await call(builder, "spawn_actor", source=CUBE, label="Tür")
            await call(reviewer, "delete_actors", actors=["Crate"])
            assert "Tür" in labels(mock_editor)
            steps = (await call(builder, "get_undo_history"))["data"]["steps"]
            assert [step["agent"] for step in steps] == ["Prüfer 2", "builder"]
            await call(builder, "rollback_agent_session")
    assert mock_editor.dump()["state"] == before


async def test_one_agents_choice_of_project_does_not_move_another(start_mock_editor, log):
    editors = {name: start_mock_editor(name) for name in ("First", "Second")}
    with http_server(log, "--read-only") as url:
        async with http_client(url, key_for("a").key) as a, http_client(url, key_for("b").key) as b:
            await call(a, "select_project", project="First")
            await call(b, "select_project", project="Second")
            assert [(await call(agent, "get_world_info"))["data"]["project"] for agent in (a, b)] == [*editors]
            assert (await call(a, "spawn_actor", source=CUBE))["error"]["code"] == "read_only"


async def test_a_cancelled_call_that_was_waiting_never_runs(mock_editor, mcp_era, log):
    async def until_queued(count):
        while mock_editor.ok("get_editor_state")["queued_commands"] != count:
            await anyio.sleep(0.02)

    with http_server(log, "--project", mock_editor.project) as url:
        async with http_client(url, key_for("a").key, mcp_era) as client:
            await call(client, "ping")
            mock_editor.block("stalled")
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(client.call_tool, "spawn_actor", {"source": CUBE, "label": "Cancelled"})
                await until_queued(1)
                tasks.cancel_scope.cancel()
            await until_queued(0)
            mock_editor.unblock()
            assert (await call(client, "spawn_actor", source=CUBE, label="After"))["ok"]
    assert "Cancelled" not in labels(mock_editor)


def test_only_a_current_key_opens_the_server(log):
    with http_server(log) as url:
        key = key_for("made while it runs").key
        for wrong in (None, "x", key[:-1], f"{key}x"):
            refusal = post(url, wrong)
            assert (refusal.status_code, refusal.headers["WWW-Authenticate"].split()[0]) == (401, "Bearer")
            assert "ue-agent-mcp key" in refusal.text
        assert post(url, None, Authorization=f"Basic {key}").status_code == 401
        assert post(url, None, **{"MCP-Protocol-Version": "2026-07-28"}).status_code == 401
        assert post(url.replace("/mcp", "/.well-known/oauth-protected-resource"), None).status_code == 404
        assert post(url, key).status_code == 200
        remove_key("made while it runs")
        assert post(url, key).status_code == 401


def test_an_agent_cannot_continue_anothers_mcp_session(log):
    ping = {"jsonrpc": "2.0", "id": 2, "method": "ping"}
    with http_server(log) as url:
        session = {"Mcp-Session-Id": post(url, key_for("a").key).headers["Mcp-Session-Id"]}
        assert post(url, key_for("b").key, ping, **session).status_code == 404
        assert post(url, key_for("a").key, ping, **session).status_code == 200


def test_a_web_page_is_refused_even_with_a_key(log):
    with http_server(log) as url:
        key, port = key_for("a").key, urlsplit(url).port
        assert post(url, key, Host=f"rebound.example:{port}").status_code == 421
        assert post(url, key, Origin="http://rebound.example").status_code == 403
        assert post(url, key, Origin="null").status_code == 403
        assert post(url, key, Host=f"localhost:{port}").status_code == 200


def test_the_port_is_on_loopback_only():
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_the_first_start_makes_a_key_that_lasts_and_is_not_logged(log):
    with http_server(log) as url:
        (first,), _ = stored_keys()
        assert post(url, first.key).status_code == 200
    assert str(first.file) in log.read_text("utf-8")
    assert first.key not in log.read_text("utf-8")
    assert "Traceback" not in log.read_text("utf-8")
    with http_server(log, port=urlsplit(url).port):
        assert post(url, first.key).status_code == 200
    assert stored_keys() == ([first], [])


def test_a_taken_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        flags = ["--http", str(port), "--mock", "--project", str(tmp_path / "Game")]
        ended = subprocess.run([*SERVE, *flags], capture_output=True, text=True)
    assert ended.returncode == 1
    assert ended.stderr.startswith(f"Port {port} cannot be opened")
    assert "--http PORT" in ended.stderr
    assert not (tmp_path / "Game").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signal that lets a process clean up")
async def test_a_mock_that_came_with_the_server_goes_with_it(log, ue_agent_home):
    with http_server(log, "--mock") as url:
        async with http_client(url, key_for("a").key) as client:
            project = (await call(client, "select_project"))["data"]["project"]
            assert (await call(client, "get_actor", actor="Crate"))["ok"]
    assert not await anyio.Path(project).exists()
    assert not list(ue_agent_home.glob("editors/*"))


@pytest.fixture
def key(capsys):
    def run(*arguments):
        status = key_command.run(argparse.ArgumentParser(), list(arguments))
        return status, *capsys.readouterr()

    return run


def test_key_makes_finds_lists_and_removes(key):
    status, printed, _ = key("Claude")
    assert (status, printed) == (0, f"{key_for('Claude').key}\n")
    assert key("Claude")[1] == printed != key("claude")[1]
    assert sorted(line.split("\t")[0] for line in key()[1].splitlines()) == ["Claude", "claude"]
    assert printed.strip() not in key()[1]
    assert key("Claude", "--remove")[0] == 0
    assert key("Claude", "--remove")[0] == 1
    assert key("Claude")[1] != printed


@pytest.mark.parametrize("name", ["", " ", "x" * 65, "two\nlines"])
def test_a_bad_name_gets_no_key(key, name):
    assert key(name)[:2] == (1, "")
    assert stored_keys() == ([], [])


def test_a_name_never_chooses_the_folder(ue_agent_home):
    assert key_for("../../CON").file.parent == ue_agent_home / "keys"


@pytest.mark.skipif(os.name == "nt", reason="On Windows a key has the permissions of the user's profile")
def test_only_the_user_can_read_a_key():
    file = key_for("a").file
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("{", "damaged"), (json.dumps({"format": 1, "agent": "a", "key": ""}), "damaged"), ('{"format": 2}', "newer")],
)
def test_an_unusable_key_file_is_named_and_left_alone(key, content, cause):
    file, other = key_for("a").file, key_for("b")
    file.write_text(content)
    status, printed, error = key("a")
    assert (status, printed, file.read_text()) == (1, "", content)
    assert cause in error
    assert str(file) in error
    assert stored_keys()[0] == [other]
