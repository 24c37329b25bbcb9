"""The path that every call takes, whether it comes from MCP, the command line or a test."""

import logging
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

from ue_agent_mcp import controls, handlers, own_commands, pictures
from ue_agent_mcp.arguments.calls import Call, prepare
from ue_agent_mcp.arguments.size import SizeLimits, limits_in_force
from ue_agent_mcp.catalog import Catalog, built_in_catalog
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.envelope import Envelope, Json, Refusal, success, with_warning
from ue_agent_mcp.launching import launcher, packaging
from ue_agent_mcp.launching.job_files import ProcessJob
from ue_agent_mcp.launching.jobs import CLOSE, LAUNCH, PACKAGE, ProcessJobs
from ue_agent_mcp.toolsets import Toolsets

DEFAULT_AGENT = "cli"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Dispatcher:
    editor: EditorClient
    read_only: bool = False
    checkpoints: bool = True
    person: bool = False
    """Its calls are the person's own, so their pause does not stop them. Never set it for an MCP connection."""

    async def call(
        self, name: str, arguments: Any, agent: str = DEFAULT_AGENT, approval: Json | None = None
    ) -> Envelope:
        """Validates a call and has it answered. Every failure comes back as an envelope.

        `approval` overrides `confirm_token` or `wait_seconds`, for a command that may need confirmation.
        """
        call = None
        try:
            limits_in_force.set(SizeLimits.of(self.editor.selection.folder))
            call = await self._prepare(name, arguments, agent)
            if approval and "confirm_token" in call.command.input_schema.get("properties", ()):
                call.params.update(approval)
            answer, wrapper = partial(self._answer, call, agent), handlers.find_wrapper(call.command.name)
            envelope = await (wrapper(self.editor, call, self._caller(agent), answer) if wrapper else answer())
            for file in pictures.named_in(envelope, self.editor.selection.folder):
                pictures.develop(file)
            return envelope
        except Refusal as refusal:
            return refusal.envelope()
        except Exception as error:
            logger.exception("The server failed on %r", name)
            return Refusal(
                "engine_error",
                f"The server failed: {type(error).__name__}: {error}",
                "This is a bug in ue-agent-mcp; its traceback is on the server's standard error.",
                made_no_changes=call is None or not call.command.mutating,
            ).envelope()

    async def full_catalog(self) -> Catalog:
        """The built-in commands, and a studio's own if its editor is running."""
        return built_in_catalog().extended(await self.editor.commands())

    async def _prepare(self, name: str, arguments: Any, agent: str) -> Call:
        try:
            return prepare(built_in_catalog(), name, arguments)
        except Refusal as refusal:
            if refusal.code != "unknown_command":
                raise
        catalog = await self.full_catalog()
        try:
            return prepare(catalog, name, arguments)
        except Refusal as refusal:
            toolsets = Toolsets(self.editor, self._caller(agent))
            if refusal.code != "unknown_command" or not (as_tool := await toolsets.rewritten(name, arguments)):
                raise
        return prepare(catalog, *as_tool)

    def _caller(self, agent: str) -> Json:
        caller = {"agent": agent, "read_only": self.read_only, "checkpoints": self.checkpoints}
        return caller | (controls.PERSON if self.person else {})

    async def _answer(self, call: Call, agent: str) -> Envelope:
        if self.read_only and (write := call.first_write()):
            raise Refusal(
                "read_only",
                f"This server is read-only, and {write.name} is not a read.",
                "The person can allow edits by starting the server without --read-only.",
            )
        caller = self._caller(agent)
        match call.command.name:
            case "find_commands":
                return await self._find_commands(call, caller)
            case "describe_command":
                return await self._describe_command(call.params["command"], caller)
            case "select_project":
                return success(own_commands.select_project(self.editor.selection, **call.params))
            case "launch_editor":
                return await launcher.launch(self.editor, call.params, agent, as_job=False)
            case "start_job" if call.nested[0].command.name == LAUNCH:
                return await launcher.launch(self.editor, _params_of_job(call), agent, as_job=True)
            case "package_game":
                return await packaging.package(self.editor, call.params, caller, as_job=False)
            case "start_job" if call.nested[0].command.name == PACKAGE:
                return await packaging.package(self.editor, _params_of_job(call), caller, as_job=True)
            case "get_editor_state":
                return await self._state(call, caller)
            case "safety_check":
                subject = built_in_catalog().get(call.params.get("operation", ""))
                if subject and subject.name == LAUNCH:
                    return success(own_commands.safety_check_of_process(subject, await launcher.obstacle(self.editor)))
                if subject and subject.name == PACKAGE:
                    return success(
                        own_commands.safety_check_of_process(subject, await self._packaging_obstacle(caller))
                    )
                if subject and subject.runs_in_server:
                    return success(own_commands.safety_check(subject))
        _refuse_nested_process(call)
        if handler := handlers.find(call.command.name):
            if self.editor.selection.folder and not self.person:
                controls.require_access(self.editor.selection.folder, agent, edits=call.command.mutating)
            return await handler(self.editor, call, caller)
        try:
            if (script := _script_in(call)) is not None:
                return await self._run_script(call, caller, script)
            return await self._ask_the_editor(call, caller)
        except Refusal as refusal:
            was_absent = refusal.code == "editor_unreachable" and refusal.made_no_changes
            if was_absent and (launch := await self._launch_under_way()):
                raise _still_starting(launch) from None
            raise

    async def _run_script(self, call: Call, caller: Json, code: str) -> Envelope:
        """The findings travel beside the arguments, where an agent cannot write."""
        from ue_agent_mcp.script_checks.commands import before_running  # the server's start does not pay for it

        report, warnings = await before_running(self.editor, code, caller)
        reply = await self.editor.call(call.command, call.params, caller | {"script_check": report})
        return reduce(with_warning, [text for text in warnings if text not in reply.get("warnings", ())], reply)

    async def _find_commands(self, call: Call, caller: Json) -> Envelope:
        in_editor = await self.editor.commands()
        tools, notes = await Toolsets(self.editor, caller).search(call.params.get("query", ""))
        found = success(own_commands.find_commands(built_in_catalog().extended([*in_editor, *tools]), **call.params))
        clashes = own_commands.name_clashes(command.name for command in in_editor if command.domain == "studio")
        return reduce(with_warning, [*clashes, *notes], found)

    async def _describe_command(self, name: str, caller: Json) -> Envelope:
        catalog = await self.full_catalog()
        tool = None if catalog.get(name) else await Toolsets(self.editor, caller).look_up(name)
        return success(tool.public_record() if tool else own_commands.describe_command(catalog, name))

    async def _ask_the_editor(self, call: Call, caller: Json) -> Envelope:
        """The bridge's answer, except where a job has to outlast the bridge."""
        jobs, params = self._process_jobs(), call.params
        match call.command.name:
            case "close_editor":
                return await launcher.close(self.editor, params, caller)
            case "start_job" if call.nested[0].command.name == CLOSE:
                return await launcher.start_closing(self.editor, params, caller)
            case "get_job" if jobs and (job := jobs.files.find(params["job_id"].strip())):
                return await jobs.get_job(job, params.get("wait_seconds", 0))
            case "cancel_job" if jobs and (job := jobs.files.find(params["job_id"].strip())):
                return await jobs.cancel_job(job, params, caller)
            case "list_jobs" if jobs:
                return await jobs.list_jobs(params, caller)
        return await self.editor.call(call.command, params, caller)

    async def _packaging_obstacle(self, caller: Json) -> Refusal | None:
        try:
            await packaging.package(self.editor, {"dry_run": True}, caller, as_job=False)
        except Refusal as refusal:
            return refusal
        return None

    async def _state(self, call: Call, caller: Json) -> Envelope:
        reply = await self.editor.state(call.command, call.params, caller)
        if reply["ok"] and reply["revision"] is None and (launch := await self._launch_under_way()):
            news: Json = {"jobs": [launch.summary()]}
            if reply["data"]["state"] == "offline":  # a start script is not known for an editor by its name
                reason = _still_starting(launch)
                news |= {"state": "starting", "message": reason.message, "hint": reason.hint}
            return {**reply, "data": reply["data"] | news}
        return reply

    def _process_jobs(self) -> ProcessJobs | None:
        project = self.editor.selection.folder
        return ProcessJobs(self.editor, project) if project else None

    async def _launch_under_way(self) -> ProcessJob | None:
        jobs = self._process_jobs()
        return await jobs.launch_under_way() if jobs else None


def _script_in(call: Call) -> str | None:
    """A job carries one command, and a batch takes no script."""
    if call.command.name == "start_job":
        return _script_in(call.nested[0])
    return call.params["code"] if call.command.name == "run_python" else None


def _params_of_job(call: Call) -> Json:
    options = {key: call.params[key] for key in ("dry_run", "expected_revision") if key in call.params}
    return call.nested[0].params | options


def _still_starting(launch: ProcessJob) -> Refusal:
    return Refusal(
        "editor_busy",
        f"The editor was launched {launch.seconds:.0f} s ago, and is still starting.",
        f"Wait for it with get_job, whose job_id is {launch.job_id}.",
        retryable=True,
    )


def _refuse_nested_process(call: Call) -> None:
    for nested in call.nested:
        if nested.command.name in (LAUNCH, PACKAGE):
            raise Refusal(
                "invalid_arguments",
                f"{call.command.name} runs in the editor, so {nested.command.name} cannot be part of it.",
                f"Call {nested.command.name} directly, or as the command of start_job.",
            )
        _refuse_nested_process(nested)
