"""The main job, narrated: a real MCP client drives the real server and bridge on a mock editor."""

import json
import os
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anyio
from mcp import Client

from ue_agent_mcp.envelope import Envelope, Json
from ue_agent_mcp.mock_process import MockEditorError, MockProcess
from ue_agent_mcp.stdio_client import connect, envelope_of

_WIDTH = 100
_BRASS = "/Game/Props/MI_Brass"
_PILLARS = {"label": "Pillar_*"}

_FIND_LAMP = """
import unreal
actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem).get_all_level_actors()
light = next(actor for actor in actors if actor.get_actor_label() == "Lamp").light_component
"""
_READ_INTENSITY = _FIND_LAMP + "result = light.get_editor_property('intensity')"
_SET_INTENSITY = _FIND_LAMP + (
    "with unreal.ScopedEditorTransaction('Edit Intensity'):\n    light.set_editor_property('intensity', {intensity})"
)


class _DemoFailed(Exception):
    pass


async def run_demo() -> bool:
    """Whether every step did what the narration says, and the world ended as it began."""
    with tempfile.TemporaryDirectory(prefix="ue-agent-demo-", ignore_cleanup_errors=True) as folder:
        project, home = Path(folder) / "MockProject", {"UE_AGENT_HOME": str(Path(folder) / "home")}
        print("Starting a mock Unreal Editor, and the MCP server on standard input and output.", flush=True)
        with MockProcess(project, environment={**os.environ, **home}) as editor:
            async with connect("--project", project, name="demo", environment=home) as client:
                try:
                    await _Demo(client, editor).play()
                except (_DemoFailed, MockEditorError) as failure:
                    print(f"\nThe demo failed: {failure}", file=sys.stderr)
                    return False
    return True


@dataclass
class _Demo:
    client: Client
    editor: MockProcess

    async def play(self) -> None:
        original = self.editor.dump()["state"]
        await self.look()
        await self.work(original)
        await self.meet_a_dialog()
        await self.run_a_job()
        await self.roll_back(original)
        await self.work_beside_a_person(original)
        _heading("The world ended as it began.")

    async def look(self) -> None:
        _heading("1. Look")
        _result(f"The server offers {len((await self.client.list_tools()).tools)} tools.")
        _result(f"The editor is {(await self.ok('get_editor_state'))['state']}.")
        _result(", ".join(actor["label"] for actor in (await self.ok("list_actors"))["actors"]))

    async def work(self, original: object) -> None:
        _heading("2. Begin a session, and build a brass gate in place of the crate")
        await self.ok("begin_agent_session", name="Brass gate")
        await self.ok("delete_actors", actors=["Crate"], dry_run=True)
        _check(self.editor.dump()["state"] == original, "A dry run previews the edit and changes nothing.")
        await self.ok("delete_actors", actors=["Crate"])
        for label, y in (("Pillar_Left", -200), ("Pillar_Right", 200)):
            await self.ok(
                "spawn_actor", source="/Engine/BasicShapes/Cube", label=label, location=[0, y, 150], scale=[1, 1, 3]
            )
        await self.ok("create_material_instance", asset_path=_BRASS, parent="/Game/Props/M_Crate")
        await self.ok("set_material_properties", asset_path=_BRASS, values={"Roughness": 0.25, "Tint": "#B5A642"})
        await self.ok("set_properties", where=_PILLARS, values={"static_mesh_component.override_materials": [_BRASS]})
        warm = {"light_component.intensity": 12000, "light_component.light_color": "#FFD9A0"}
        await self.ok("set_properties", targets=["Lamp"], values=warm)
        await self.ok("save_assets", assets=[_BRASS])
        await self.ok("save_level")
        _check(self.editor.dump()["state"] != original, "The world has changed, and is saved to disk.")

    async def meet_a_dialog(self) -> None:
        _heading("3. Meet a dialog")
        _person("opens a dialog.")
        before = self.editor.dump()["state"]
        self.editor.block("dialog", "Save Content")
        nudge: Json = {"where": _PILLARS, "rotation": {"yaw": 45}}
        error = (await self.call("set_transform", **nudge))["error"] or {}
        _result(f"{error.get('code')}: {error.get('message')} {error.get('hint')}")
        _person("closes it.")
        self.editor.unblock()
        with anyio.move_on_after(10):
            while not envelope_of(await self.client.call_tool("get_editor_state"))["data"]["ready"]:
                await anyio.sleep(0.1)
        refused = error.get("code") == "editor_busy" and self.editor.dump()["state"] == before
        _check(refused, "The edit was refused, and did not run later.")
        await self.ok("set_transform", **nudge)

    async def run_a_job(self) -> None:
        _heading("4. Build navigation in the background")
        self.editor.set(build_seconds=1.5)
        job_id = (await self.ok("start_job", command="build_navigation"))["job_id"]
        await anyio.sleep(0.3)
        _result(f"The editor still answers while it works: {(await self.ok('get_editor_state'))['state']}.")
        job = await self.ok("get_job", job_id=job_id, wait_seconds=30)
        _check(job["status"] == "done", "The job is done.")

    async def roll_back(self, original: object) -> None:
        _heading("5. Take it all back with one call")
        report = await self.ok("rollback_agent_session")
        _result(f"{report['verdict']}: {report['undone']} steps undone.")
        for field in ("removed_assets", "resaved", "recreated"):
            if report[field]:
                _result(f"{field}: {json.dumps(report[field])}")
        _check(self.editor.dump()["state"] == original, "The engine's own dump equals the one from the start.")

    async def work_beside_a_person(self, original: object) -> None:
        _heading("6. Again, with a person working in the same level")
        intensity = self.editor.python(_READ_INTENSITY)
        await self.ok("begin_agent_session", name="Night lighting")
        await self.ok("set_properties", targets=["Lamp"], values={"light_component.intensity": 300})
        await self.ok("set_transform", actors=["Crate"], location={"z": 400})
        _person("finds the lamp too dim, and sets its intensity to 1500.")
        self.editor.python(_SET_INTENSITY.format(intensity=1500.0))
        kept = (await self.ok("rollback_agent_session"))["kept_user_edits"]
        _result(f"kept_user_edits: {json.dumps(kept)}")
        survived = bool(kept) and self.editor.python(_READ_INTENSITY) == 1500
        _check(survived, "The person's edit survived the rollback, and is reported.")
        _person(f"sets the lamp back to {intensity:g}.")
        self.editor.python(_SET_INTENSITY.format(intensity=intensity))
        _check(self.editor.dump()["state"] == original, "The dump equals the one from the start again.")

    async def call(self, tool: str, /, **arguments: Any) -> Envelope:
        _line("  agent>  ", " ".join([tool, *(f"{key}={json.dumps(value)}" for key, value in arguments.items())]))
        return envelope_of(await self.client.call_tool(tool, arguments))

    async def ok(self, tool: str, /, **arguments: Any) -> Json:
        envelope = await self.call(tool, **arguments)
        if not envelope["ok"]:
            raise _DemoFailed(f"{tool} answered {json.dumps(envelope['error'])}")
        data: Json = envelope["data"]
        return data


def _heading(text: str) -> None:
    print(f"\n{text}", flush=True)


def _line(prefix: str, text: str) -> None:
    print(textwrap.fill(text, _WIDTH, initial_indent=prefix, subsequent_indent=" " * 12), flush=True)


def _result(text: str) -> None:
    _line(" " * 10, text)


def _person(action: str) -> None:
    _line("  person> ", action)


def _check(holds: bool, claim: str) -> None:
    if not holds:
        raise _DemoFailed(f"this should have been true: {claim}")
    _line("  [ok]    ", claim)
