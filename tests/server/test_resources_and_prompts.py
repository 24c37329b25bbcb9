import json
import re

import pytest
from mcp import MCPError

from server.support import CUBE
from ue_agent_mcp.catalog import built_in_catalog
from ue_agent_mcp.stdio_client import connect

pytestmark = pytest.mark.anyio

STATE, SESSION = "ue-agent://editor/state", "ue-agent://session"
REPLY_FIELDS = {"already_running", "kept_user_edits", "saved_on_disk", "deleted_not_restored"}


async def read(client, uri):
    (content,) = (await client.read_resource(uri)).contents
    assert (content.uri, content.mime_type) == (uri, "application/json")
    return json.loads(content.text)


async def test_the_resources_follow_the_editor(mock_editor, mcp_client):
    assert [resource.uri for resource in (await mcp_client.list_resources()).resources] == [STATE, SESSION]
    assert (await read(mcp_client, STATE))["data"]["playing"] is False
    assert (await read(mcp_client, SESSION))["error"]["code"] == "no_session"
    mock_editor.ok("begin_agent_session", name="Dress the set")
    mock_editor.ok("spawn_actor", source=CUBE, label="Pillar")
    assert "Pillar" in json.dumps((await read(mcp_client, SESSION))["data"]["actors"])
    mock_editor.stop()
    assert (await read(mcp_client, STATE))["data"]["state"] == "offline"


async def test_each_prompt_names_only_what_exists(mcp_era, tmp_path):
    known = set(REPLY_FIELDS)
    for command in built_in_catalog():
        known |= {command.name, *command.input_schema["properties"]}
    async with connect("--project", tmp_path, name="test", legacy=mcp_era == "legacy") as client:
        prompts = (await client.list_prompts()).prompts
        assert "edit_in_session" in [prompt.name for prompt in prompts]
        for prompt in prompts:
            arguments = {argument.name: "Light the {cave}" for argument in prompt.arguments}
            (message,) = (await client.get_prompt(prompt.name, arguments)).messages
            assert {*re.findall(r"\b[a-z]+(?:_[a-z]+)+\b", message.content.text)} <= known
            assert ("Light the {cave}" in message.content.text) is bool(arguments)


async def test_what_is_unknown_or_missing_is_a_protocol_error(mcp_era, tmp_path):
    async with connect("--project", tmp_path, name="test", legacy=mcp_era == "legacy") as client:
        with pytest.raises(MCPError, match=STATE) as no_resource:
            await client.read_resource("ue-agent://nothing")
        assert no_resource.value.code == (-32002 if mcp_era == "legacy" else -32602)
        with pytest.raises(MCPError, match="review_session"):
            await client.get_prompt("review")
        with pytest.raises(MCPError, match="needs the argument `task`"):
            await client.get_prompt("edit_in_session", {"task": " "})
