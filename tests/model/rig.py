"""A throwaway project with the real bridge on a mock editor, which can crash and start again."""

import atexit
import gc
import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

from in_process import InProcess
from model.snapshot import Snapshot
from ue_agent_mcp.mock_editor.editor import Editor
from warm_bridge import WarmEditor

BRIDGE_VARIABLE = "UE_AGENT_MODEL_BRIDGE"
"""Names a copy of the plugin to test instead of the package's own."""

_PACKAGES = {"Demo", "Other", "Open", "M_Crate", "MI_Crate", "SM_Crate", "M_Unused", "Cube", "BasicShapeMaterial"}
_MEMORY_DISK = Path("/dev/shm")


@cache
def _scratch():
    folder = Path(tempfile.mkdtemp(prefix="ue-agent-model-", dir=_MEMORY_DISK if _MEMORY_DISK.is_dir() else None))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def _template():
    project = _scratch() / "Template" / "Game"
    Editor(project, plugins=False)
    # Every action is followed by a dump, which reads every file.
    for file in list(project.rglob("*.u[am]*")):
        if file.stem not in _PACKAGES and "__ExternalActors__/Maps/Open" not in file.as_posix():
            file.unlink()
    for folder in sorted(filter(Path.is_dir, (project / "Content").rglob("*")), reverse=True):
        if not any(folder.iterdir()):
            folder.rmdir()
    if bridge := os.environ.get(BRIDGE_VARIABLE):
        shutil.copytree(bridge, project / "Plugins" / "UEAgentBridge")
    return project


class Rig:
    def __init__(self, engine, switches):
        self._options = {"engine": engine, "switches": switches}
        self._project = _scratch() / "Game"
        shutil.rmtree(self._project, ignore_errors=True)
        shutil.copytree(_template(), self._project)
        self._start()

    def _start(self):
        self.host = InProcess(self._project, WarmEditor, **self._options).__enter__()
        # No next call can arrive while this thread is inside a frame.
        sys.modules["ue_agent_bridge.runtime.pump"].LINGER_SECONDS = 0
        # The bridge collects garbage before it deletes or moves an asset, and need not search the test runner's heap.
        gc.freeze()

    def close(self):
        gc.unfreeze()
        self.host.__exit__()

    def restart(self):
        self.close()
        self._start()

    def crash(self):
        """The process lives on, so the bridge must shut down; whatever it writes while doing so is thrown away."""
        state, aside = self.host.state_folder, _scratch() / "at-crash"
        shutil.copytree(state, aside)
        self.close()
        shutil.rmtree(state)
        aside.rename(state)
        self._start()

    def look(self, earlier=None):
        return Snapshot(self.host.dump(), self._file_stamps(), earlier)

    def _file_stamps(self):
        """The first bytes of a package differ after each save, even of the same content."""
        content, stamps = self._project / "Content", {}
        for folder, _, names in os.walk(content):
            for name in names:
                with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 - pathlib is slow here
                    package = f"/Game{folder[len(str(content)) :]}/{name.partition('.')[0]}"
                    stamps[package.replace(os.sep, "/")] = file.read(64)
        return stamps
