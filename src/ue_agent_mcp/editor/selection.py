"""Which project's editor the server talks to."""

import socket
from pathlib import Path

from ue_agent_mcp.editor import outages
from ue_agent_mcp.editor.discovery import Bridge, project_folder, read_bridge, registered_bridges
from ue_agent_mcp.envelope import Refusal, quote


class ProjectSelection:
    """Once a project is chosen, by `--project`, `select_project` or being the only one, no other stands in for it."""

    def __init__(self, project: str | Path | None) -> None:
        self.folder = None if project is None else project_folder(project)
        self._fixed = project is not None

    def locate(self) -> Bridge:
        """The bridge to call, whose process is running. Raises `Refusal`."""
        if self.folder is None:
            running = running_bridges()
            if len(running) > 1:
                raise outages.several_editors(running)
            if not running:
                raise outages.no_editor(None, registered_bridges())
            return running[0]
        bridge = read_bridge(self.folder)
        if bridge is None or not bridge.is_running:
            raise outages.no_editor(self.folder, [bridge] if bridge else [])
        return bridge

    def choose(self, project: str) -> None:
        """Takes the name, folder or `.uproject` of a project whose editor is running."""
        folders = [bridge.folder for bridge in running_bridges()]
        matches = [folder for folder in folders if _is_named(folder, project)]
        if self.folder and self._fixed:
            if _is_named(self.folder, project):
                return
            raise Refusal(
                "forbidden",
                f"This server was started for {self.folder} alone.",
                "The person can start it with another --project, or with none.",
            )
        if len(matches) != 1:
            raise Refusal(
                "ambiguous" if matches else "not_found",
                f"{len(matches) or 'No'} running editors match {quote(project)}.",
                "Give the folder of a project that is open in an editor.",
                allowed=[str(folder) for folder in matches or folders],
            )
        self.folder = matches[0]


def running_bridges() -> list[Bridge]:
    bridges = [bridge for bridge in registered_bridges() if bridge.is_running]
    # A crashed editor's process id may have passed to another program, which must not make the choice ambiguous.
    return bridges if len(bridges) < 2 else [bridge for bridge in bridges if _is_listening(bridge)]


def _is_listening(bridge: Bridge) -> bool:
    # The system accepts for a frozen editor too. The long limit is for Windows, which takes 2 s to refuse.
    try:
        socket.create_connection(("127.0.0.1", bridge.port), timeout=3).close()
    except ConnectionRefusedError:
        return False
    except OSError:
        pass
    return True


def _is_named(folder: Path, project: str) -> bool:
    names = {folder.name.lower(), *(path.stem.lower() for path in folder.glob("*.uproject"))}
    return project.lower().removesuffix(".uproject") in names or (
        "\0" not in project and project_folder(project) == folder
    )
