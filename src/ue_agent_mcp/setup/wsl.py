"""The Windows Subsystem for Linux, from which a server can see neither the editor's process nor its port."""

import os
import platform
import re
from pathlib import Path, PureWindowsPath

from ue_agent_mcp.editor.discovery import state_folder
from ue_agent_mcp.setup.document import Document
from ue_agent_mcp.setup.problem import Problem


def require_same_system(project_folder: Path) -> None:
    """Raises `Problem` if this is not Windows, and the project's editor runs there."""
    if os.name != "nt" and (_was_opened_on_windows(project_folder) or _is_on_windows_drive(project_folder)):
        raise Problem(
            f"{project_folder} is a project on Windows, and a server in WSL or another Linux cannot reach its editor.",
            "Install ue-agent-mcp with Windows' own Python, and run install and doctor there. A client inside WSL can "
            "start that Python by its /mnt/c/... path, with --project as a Windows path.",
        )


def is_wsl() -> bool:
    return os.name != "nt" and ("WSL_DISTRO_NAME" in os.environ or "microsoft" in platform.release().lower())


def _is_on_windows_drive(folder: Path) -> bool:
    return is_wsl() and re.match(r"/mnt/[a-z]/", folder.as_posix()) is not None


def _was_opened_on_windows(folder: Path) -> bool:
    try:
        announced = Document.read(state_folder(folder) / "bridge.json").data
    except Problem:
        return False
    return bool(PureWindowsPath(str(announced.get("project"))).drive)
