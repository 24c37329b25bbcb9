"""The commands that need no editor."""

import json
from dataclasses import replace

import pytest

from server.support import call_once
from ue_agent_mcp.arguments.calls import prepare
from ue_agent_mcp.catalog import built_in_catalog
from ue_agent_mcp.envelope import MAX_REPLY_CHARACTERS
from ue_agent_mcp.own_commands import find_commands
from ue_agent_mcp.own_records import OWN_RECORDS
from ue_agent_mcp.testing import MockEditor

NAMES = [command.name for command in built_in_catalog()]


def found(**params: object) -> list[str]:
    return [command["name"] for command in call_once(None, "find_commands", **params)["data"]["commands"]]


def test_no_query_lists_every_command() -> None:
    assert found() == NAMES


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("safety.check", "safety_check"),
        ("deleting an actor", "delete_actors"),
        ("move actors", "set_transform"),
        ("navigation", "build_navigation"),
        ("spwan_actr", "spawn_actor"),
    ],
)
def test_a_query_ranks_by_words(query: str, name: str) -> None:
    assert name in found(query=query)[:2]


def test_pages_cover_a_huge_catalog_within_the_size_cap() -> None:
    ping = built_in_catalog().require("ping")
    catalog = built_in_catalog().extended(replace(ping, name=f"studio_{'x' * 40}_{n}") for n in range(1500))
    names, cursor = [], ""
    while cursor is not None:
        page = find_commands(catalog, limit=1000, cursor=cursor)
        assert len(json.dumps(page)) < MAX_REPLY_CHARACTERS
        names += [command["name"] for command in page["commands"]]
        cursor = page["next_cursor"]
    assert names == [command.name for command in catalog]
    assert page["total"] == len(names)


def test_a_made_up_cursor_is_refused() -> None:
    assert call_once(None, "find_commands", cursor="-1")["error"]["code"] == "invalid_arguments"


def test_describe_command_gives_the_schema() -> None:
    described = call_once(None, "describe_command", command="Spawn.Actor")["data"]
    assert "location" in described["input_schema"]["properties"]
    assert "x-kind" not in json.dumps(described)
    assert call_once(None, "describe_command", command="spawn")["error"]["allowed"][0] == "spawn_actor"


@pytest.mark.parametrize("name", NAMES)
def test_every_example_is_valid(name: str) -> None:
    example = built_in_catalog().require(name).example
    call = prepare(built_in_catalog(), name, example["params"])
    assert call.command.name == (example["params"]["command"] if name in ("run_query", "run_command") else name)


@pytest.mark.parametrize(
    "params",
    [
        {"command": "delete_actors", "params": {"actors": ["Crate"]}},
        {"command": "run_command", "params": {"command": "get_world_info"}},
        {"command": "start_job", "params": {"command": "build_navigation"}},
    ],
)
def test_run_query_refuses_all_but_reads(params: dict[str, object]) -> None:
    error = call_once(None, "run_query", **params)["error"]
    assert error["code"] == "forbidden"
    assert "run_command" in error["hint"]


def test_run_command_answers_as_the_nested_command(mock_editor: MockEditor) -> None:
    before = mock_editor.dump()
    example = OWN_RECORDS["run_command"]["example"]["params"]
    assert mock_editor.ok("run_command", **example, dry_run=True)["changes"]
    assert mock_editor.refused("run_command", **example, expected_revision=999)["code"] == "revision_conflict"
    assert mock_editor.dump() == before
    mock_editor.ok("run_command", **example)
    assert mock_editor.dump()["state"] != before["state"]
    assert mock_editor.ok("run_query", command="get_actor", params={"actor": "Crate"})["location"]["z"] == 250


def test_a_job_may_wrap_run_command(mock_editor: MockEditor) -> None:
    before = mock_editor.dump()["state"]
    job = mock_editor.ok("start_job", command="run_command", params=OWN_RECORDS["run_command"]["example"]["params"])
    assert mock_editor.ok("get_job", job_id=job["job_id"], wait_seconds=30)["status"] == "done"
    assert mock_editor.dump()["state"] != before


def test_safety_check_knows_the_server_s_commands(mock_editor: MockEditor) -> None:
    from_bridge = mock_editor.ok("safety_check", operation="spawn_actor")
    assert not mock_editor.ok("safety_check", operation="no_such_command")["registered"]
    for name, record in OWN_RECORDS.items():
        answer = mock_editor.ok("safety_check", operation=name)
        assert (answer["registered"], answer["mutating"]) == (True, record["mutating"])
        assert answer.keys() <= from_bridge.keys()
