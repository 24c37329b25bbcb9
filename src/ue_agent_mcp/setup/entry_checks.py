"""The doctor's checks of one entry, up to a round trip. Each returns what it found, or raises `Problem`."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from ue_agent_mcp import __version__
from ue_agent_mcp.editor.discovery import project_folder
from ue_agent_mcp.envelope import Json
from ue_agent_mcp.own_commands import name_clashes
from ue_agent_mcp.setup import entries
from ue_agent_mcp.setup.clients import ConfigFile
from ue_agent_mcp.setup.launcher import Launch
from ue_agent_mcp.setup.problem import Problem, command_line, install_command
from ue_agent_mcp.setup.trial import Trial


@dataclass(frozen=True)
class FoundEntry:
    config: ConfigFile
    entry: Json
    project: Path | None

    @property
    def launch(self) -> Launch:
        written = entries.launch_of(self.entry)
        return Launch(self._expand(written.command), list(map(self._expand, written.arguments)), written.environment)

    @property
    def working_folder(self) -> Path:
        return self.project.parent if self.project and not self.config.user_wide else Path.home()

    @property
    def rewrite(self) -> str:
        client = self.config.client
        scope = ["--user"] if self.config.user_wide and client.project_file else []
        return f"Run {install_command(self.project, '--client', client.name, *scope)}, then restart {client.title}."

    def check(self) -> str:
        path, client, command = self.config.path, self.config.client, self.launch.command
        if self.entry.get("disabled") is True or self.entry.get("enabled") is False:
            raise Problem(f"The entry in {path} is switched off.", f"Switch it on, there or in {client.title}.")
        if not Path(command).is_absolute():
            raise Problem(
                f"The entry in {path} runs {command}, which is no absolute path here. Clients lack your shell's PATH.",
                self.rewrite,
            )
        if not shutil.which(command):
            raise Problem(f"The entry in {path} runs {command}, which is missing or not a program.", self.rewrite)
        if named := entries.serve_flags(self.entry)[0]:
            folder = project_folder(self.working_folder / Path(self._expand(named)).expanduser())
            if self.project and folder != self.project.parent:
                raise Problem(f"The entry in {path} is for another project, {named}.", self.rewrite)
        return f"{client.title}: {path}"

    def _expand(self, word: str) -> str:
        return word.replace("${workspaceFolder}", str(self.working_folder)).replace("${userHome}", str(Path.home()))


def check_server(launch: Launch, trial: Trial, fix: str) -> str:
    command = command_line(launch.command, *launch.arguments)
    if trial.failure or trial.server is None:
        raise Problem(f"{command} does not work as an MCP server: {trial.failure}", fix)
    if trial.server.version != __version__:
        raise Problem(f"Version mismatch: {command} is {trial.server.version}, and this program {__version__}.", fix)
    return f"{command} answers as {__version__}"


def check_round_trip(trial: Trial, project: Path | None) -> str:
    state = trial.replies["get_editor_state"]
    if state["ok"] and not state["data"]["ready"] and not trial.replies["get_world_info"]["ok"]:
        _explain_state(state["data"])
    for reply in trial.replies.values():
        if not reply["ok"]:
            _explain_refusal(reply["error"], project)
    ping = trial.replies["ping"]
    version, reached = ping["data"]["bridge_version"], project_folder(ping["data"]["project"])
    if project and reached != project.parent:
        raise Problem(
            f"The entry names no project, and reached the editor of {reached}.",
            f"Close that editor, or register for this project alone with {install_command(project)}.",
        )
    if version != __version__ or any("different commands" in warning for warning in ping.get("warnings", [])):
        raise Problem(
            f"Version mismatch: the editor is running another build of the plugin ({version}) than the server's.",
            _update(project),
        )
    return f"Unreal {ping['data']['engine']} answers for {reached}"


def check_settings(ping: Json) -> str:
    if problems := ping.get("settings_problems"):
        raise Problem(" ".join(problems), "Correct Config/UEAgent.toml. The editor need not restart.")
    return "nothing is wrong in Config/UEAgent.toml"


def check_studio_commands(ping: Json) -> str:
    names = ping.get("studio_commands", [])
    if problems := [*ping.get("studio_problems", ()), *name_clashes(names)]:
        raise Problem(" ".join(problems), "Correct that in Content/Python/ue_agent_commands, and restart the editor.")
    return f"{len(names)} of the project's own command(s)"


def _explain_state(state: Json) -> None:
    if state["state"] == "offline":
        raise Problem(state["message"], "Open the project in Unreal Editor, or restart the editor.")
    dialog = f' ("{state["dialog"]}")' if state.get("dialog") else ""
    raise Problem(
        f"The editor is connected but busy: its state is {state['state']}{dialog}.",
        "Close any dialog in the editor, or let it finish, and run this again.",
    )


def _explain_refusal(error: Json, project: Path | None) -> None:
    if error["code"] == "ambiguous":
        raise Problem(
            f"The entry names no project, and several editors are open. {error['message']}",
            "Close all but one, or have the agent choose with select_project. An entry with --project needs neither.",
        )
    if error["code"] == "unsupported":
        raise Problem(f"Version mismatch: {error['message']}", _update(project))
    raise Problem(error["message"], error["hint"])


def _update(project: Path | None) -> str:
    return f"Run {install_command(project)}, then restart the editor and the client."
