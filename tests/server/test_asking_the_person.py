"""An approval through the client's own prompt, in both protocol eras, and a call that waits for one."""

import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import anyio
import pytest
from mcp import Client
from mcp_types import ElicitResult, ErrorData

from bridge.support import M_UNUSED, wait_until
from ue_agent_mcp import approvals, elicitation
from ue_agent_mcp.dispatcher import Dispatcher
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.server import build_server
from ue_agent_mcp.stdio_client import envelope_of

DELETE = {"assets": [M_UNUSED], "permanent": True}
YES = ElicitResult(action="accept", content={"approve": True})


def exists(editor):
    return M_UNUSED in editor.dump()["state"]["assets"]


@asynccontextmanager
async def prompting(editor, era, person):
    async def prompt(context, form):
        return await person(form)

    async with EditorClient(editor.project) as link:
        server, mode = build_server(Dispatcher(link), "pytest"), "legacy" if era == "legacy" else "auto"
        async with Client(server, mode=mode, elicitation_callback=prompt) as client:

            async def call(name, **arguments):
                return envelope_of(await client.call_tool(name, arguments))

            yield call


@pytest.mark.anyio
async def test_a_yes_in_the_prompt_completes_the_same_call(mock_editor, mcp_era):
    shown = []

    async def person(form):
        shown.append((form.message, exists(mock_editor)))
        return YES

    async with prompting(mock_editor, mcp_era, person) as call:
        assert (await call("delete_assets", **DELETE, dry_run=True))["ok"]
        reply = await call("run_command", command="delete_assets", params=DELETE | {"wait_seconds": 60})
    ((message, existed),) = shown
    assert f"{M_UNUSED} for good" in message and existed
    assert reply["ok"] and not exists(mock_editor)


@pytest.mark.anyio
async def test_anything_but_a_yes_leaves_the_other_routes_open(mock_editor, mcp_era):
    answers = [
        ElicitResult(action="decline"),
        ElicitResult(action="cancel"),
        ElicitResult(action="accept", content={}),
        ElicitResult(action="accept", content={"approve": False}),
        ElicitResult(action="decline", content={"approve": True}),
        *([ErrorData(code=-32603, message="No window.")] if mcp_era == "legacy" else []),
    ]

    async def client_alone(form):
        return answers.pop()

    async with prompting(mock_editor, mcp_era, client_alone) as call:
        while answers:
            reply = await call("delete_assets", **DELETE)
            assert reply["error"]["code"] == "confirmation_required" and exists(mock_editor)
            assert "denied" not in str(reply) and "never show it" in reply["warnings"][-1]
        (request,) = approvals.waiting(mock_editor.project)
        approvals.answer(mock_editor.project, request.token, approved=True)
        assert (await call("delete_assets", **DELETE, confirm_token=request.token))["ok"]
    assert not exists(mock_editor)


@pytest.mark.anyio
async def test_a_denial_elsewhere_stands_against_the_prompt(mock_editor, mcp_era):
    async def person(form):
        approvals.answer(mock_editor.project, approvals.waiting(mock_editor.project)[0].token, approved=False)
        return YES

    async with prompting(mock_editor, mcp_era, person) as call:
        assert (await call("delete_assets", **DELETE))["error"]["code"] == "forbidden"
    assert exists(mock_editor)


@pytest.mark.anyio
async def test_a_prompt_that_is_never_answered_gives_way(mock_editor, monkeypatch):
    approves_elsewhere = False

    async def person(form):
        if approves_elsewhere:
            approvals.answer(mock_editor.project, approvals.waiting(mock_editor.project)[0].token, approved=True)
        await anyio.sleep_forever()

    async with prompting(mock_editor, "legacy", person) as call:
        with monkeypatch.context() as patch:
            patch.setattr(elicitation, "PROMPT_SECONDS", 0.1)
            assert (await call("delete_assets", **DELETE))["error"]["code"] == "confirmation_required"
        approves_elsewhere = True
        assert (await call("delete_assets", **DELETE))["ok"]
    assert not exists(mock_editor)


@pytest.mark.parametrize("approved", [True, False])
def test_a_call_waits_for_the_answer_through_a_dialog_and_holds_nothing_up(mock_editor, approved):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(mock_editor.call, "delete_assets", **DELETE, wait_seconds=60)
        (request,) = wait_until(lambda: approvals.waiting(mock_editor.project))
        mock_editor.ok("set_transform", actors=["Crate"], location={"z": 9})
        mock_editor.block()
        wait_until(lambda: mock_editor.ok("get_editor_state")["state"] == "dialog")
        assert mock_editor.refused("list_actors")["code"] == "editor_busy"
        approvals.answer(mock_editor.project, request.token, approved=approved)
        mock_editor.unblock()
        reply = waiting.result()
    assert (reply["error"] or {}).get("code") == (None if approved else "forbidden")
    assert exists(mock_editor) != approved


def test_a_wait_that_runs_out_gives_the_token(mock_editor):
    error = mock_editor.refused("delete_assets", **DELETE, wait_seconds=0.2)
    assert [request.token for request in approvals.waiting(mock_editor.project)] == [error["confirm_token"]]
    assert exists(mock_editor)


def test_a_waiting_job_says_so_and_can_be_cancelled(mock_editor):
    job = mock_editor.ok("start_job", command="delete_assets", params=DELETE | {"wait_seconds": 600})["job_id"]
    token = wait_until(lambda: mock_editor.ok("get_job", job_id=job).get("awaits_approval"))
    assert mock_editor.ok("cancel_job", job_id=job)["status"] == "cancelled"
    approvals.answer(mock_editor.project, token, approved=True)
    mock_editor.ok("list_actors")
    assert exists(mock_editor)


def test_an_approval_is_for_the_agent_that_asked(mock_editor):
    token = mock_editor.refused("delete_assets", **DELETE)["confirm_token"]
    approvals.answer(mock_editor.project, token, approved=True)
    error = mock_editor.agent("other").refused("delete_assets", **DELETE, confirm_token=token)
    assert error["code"] == "confirmation_required" and exists(mock_editor)


@pytest.mark.anyio
async def test_the_hints_command_approves_with_nothing_on_the_path(mock_editor, monkeypatch):
    async with EditorClient(mock_editor.project) as link, Client(build_server(Dispatcher(link), "pytest")) as client:
        error = envelope_of(await client.call_tool("delete_assets", DELETE))["error"]
        typed, program = (
            [word.strip("\"'") for word in shlex.split(text, posix=False)]
            for text in re.findall("`(.*?)`", error["hint"])
        )
        monkeypatch.setenv("PATH", "")
        subprocess.run([*program, *typed[1:]], check=True, capture_output=True)
        await client.call_tool("delete_assets", DELETE | {"confirm_token": error["confirm_token"]})
    assert not exists(mock_editor)
