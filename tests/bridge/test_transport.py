"""Who may talk to the bridge, and the files that announce it."""

import json
import os
import socket
import stat
import sys

import pytest

from ue_agent_mcp.catalog import built_in_catalog
from ue_agent_mcp.mock_editor.editor import Editor
from ue_agent_mcp.own_records import OWN_RECORDS

DELETE = ("delete_actors", {"actors": ["Crate"]})


def rejection(bench, body, route="/v1/call", **headers):
    """The status and code of a request that must change nothing, and leave the bridge working."""
    before, sent = bench.dump(), bench.request("POST", route, body, **headers)
    reply = bench.collect(sent)
    assert bench.ok("get_world_info")["actor_count"] == 6
    assert bench.dump() == before
    return sent.status, reply["error"]["code"]


def test_hello_and_the_catalog_describe_this_bridge(bench):
    hello = bench.request("GET", "/v1/hello").reply()
    assert (hello["protocol"], hello["pid"]) == (1, os.getpid())
    assert (hello["instance"], hello["project"]) == (bench.discovery["instance"], bench.discovery["project"])
    assert hello["catalog_hash"] == built_in_catalog().hash
    names = {record["name"] for record in bench.request("GET", "/v1/catalog").reply()["commands"]}
    assert names == {command.name for command in built_in_catalog()} - OWN_RECORDS.keys()


@pytest.mark.parametrize("authorization", [None, "", "Bearer", "Bearer wrong", "Bearer é"])
def test_a_request_needs_the_token(bench, authorization):
    assert rejection(bench, bench.body(*DELETE), Authorization=authorization) == (401, "forbidden")
    assert "instance" not in bench.request("GET", "/v1/hello", Authorization=authorization).reply()


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://page.invalid"}, {"Origin": "null"}, {"Host": "page.invalid"}, {"Host": "127.0.0.1"}]
)
def test_a_browser_is_refused_even_with_the_token(bench, headers):
    assert rejection(bench, bench.body(*DELETE), **headers) == (403, "forbidden")


def test_localhost_is_an_own_host(bench):
    assert bench.request("GET", "/v1/hello", Host=f"localhost:{bench.discovery['port']}").reply()["protocol"] == 1


def test_the_bridge_listens_on_loopback_only(benches, monkeypatch):
    addresses, bind = [], socket.socket.bind
    monkeypatch.setattr(socket.socket, "bind", lambda self, address: (addresses.append(address), bind(self, address)))
    benches.start()
    assert addresses == [("127.0.0.1", 0)]


@pytest.mark.parametrize("length", [8 * 2**20 + 1, 10**30])
def test_an_oversized_call_is_refused_unread(bench, length):
    assert rejection(bench, None, **{"Content-Length": str(length)}) == (413, "limit_exceeded")


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"{}", b"\xff\xfe\x00", b"[" * 5000],
    ids=["empty", "torn", "list", "bare", "bytes", "deep"],
)
def test_a_body_that_is_no_call_is_refused(bench, body):
    assert rejection(bench, body) == (400, "invalid_arguments")


@pytest.mark.parametrize("fields", [{"request_id": ""}, {"request_id": "x" * 65}, {"request_id": 7}, {"agent": None}])
def test_a_call_with_a_bad_field_is_refused(bench, fields):
    assert rejection(bench, bench.body(*DELETE, **fields)) == (400, "invalid_arguments")


def test_a_call_for_an_earlier_editor_is_refused(benches):
    earlier = benches.start().discovery
    bench = benches.reopen()
    assert bench.discovery["token"] != earlier["token"]
    assert rejection(bench, bench.body(*DELETE, instance=earlier["instance"])) == (409, "editor_unreachable")


def test_an_unknown_route_or_command_is_an_envelope(bench):
    assert rejection(bench, b"{}", "/v1/approve") == (404, "not_found")
    assert rejection(bench, bench.body("delete_actor", {})) == (200, "unknown_command")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits.")
def test_only_the_user_can_read_the_token(bench):
    assert stat.S_IMODE((bench.state_folder / "bridge.json").stat().st_mode) == 0o600


def test_the_token_is_never_logged_or_journaled(benches):
    bench = benches.start()
    bench.ok(DELETE[0], **DELETE[1])
    benches.stop()
    files = [file for file in bench.project.rglob("*") if file.is_file()]
    assert files
    assert [file for file in files if bench.discovery["token"].encode() in file.read_bytes()] == []


def test_a_clean_shutdown_removes_the_discovery_files(benches, ue_agent_home):
    bench = benches.start()
    listing = ue_agent_home / "editors" / f"{os.getpid()}.json"
    assert json.loads(listing.read_bytes())["project"] == bench.discovery["project"]
    benches.stop()
    assert not listing.exists()
    assert not (bench.state_folder / "bridge.json").exists()


def test_a_second_editor_on_a_project_leaves_the_first_its_bridge(mock_editor):
    file = mock_editor.project / "Saved" / "UEAgent" / "bridge.json"
    announced = file.read_bytes()
    with Editor(mock_editor.project) as second:
        second.tick()
        assert second.errors == []
    assert "Another editor has this project open" in second.project.log_file.read_text(encoding="utf-8")
    assert file.read_bytes() == announced
    assert mock_editor.ok("ping")["pid"] != os.getpid()


def test_the_bridge_is_silent_in_a_commandlet(tmp_path, ue_agent_home):
    with Editor(tmp_path / "Game", command_line="-run=cook") as editor:
        editor.tick()
        assert not (tmp_path / "Game" / "Saved" / "UEAgent").exists()
        assert list(ue_agent_home.iterdir()) == []
    assert editor.errors == []
    assert "UE Agent" not in editor.project.log_file.read_text(encoding="utf-8")


def test_an_editor_whose_state_folder_is_unusable_starts_without_the_bridge(benches):
    project = benches.start().project
    benches.stop()
    folder = project / "Saved" / "UEAgent"
    folder.rename(project / "Aside")
    folder.write_text("A file is in the way.")
    with Editor(project) as editor:
        editor.tick()
    assert editor.errors == []
    assert "The bridge did not start" in editor.project.log_file.read_text(encoding="utf-8")


def test_starting_the_bridge_leaves_no_trace_in_the_editor(bench):
    assert (bench.dump()["dirty"], bench.dump()["undo"]) == ([], [])
    assert not bench.person.finds_a_step_open()
