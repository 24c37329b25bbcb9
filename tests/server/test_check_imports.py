import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BRIDGE = "editor_bridge/Content/Python/ue_agent_bridge"
SERVER = "src/ue_agent_mcp"
SOUND_TREE = {
    f"{BRIDGE}/__init__.py": "from .lifecycle import start",
    f"{BRIDGE}/lifecycle.py": "from ue_agent_bridge.transport import listener",
    f"{BRIDGE}/errors.py": "import json",
    f"{BRIDGE}/transport/listener.py": "from ..runtime import pump",
    f"{BRIDGE}/runtime/pump.py": "from ue_agent_bridge import engine, errors",
    f"{BRIDGE}/engine/actors.py": "import unreal",
    f"{SERVER}/cli/mock.py": "from ue_agent_mcp import mock_editor",
    f"{SERVER}/mock_editor/editor.py": "import unreal",
}


def check(root: Path, files: dict[str, str]) -> subprocess.CompletedProcess[str]:
    for name, code in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(code)
    return subprocess.run([sys.executable, ROOT / "scripts/check_imports.py", root], capture_output=True, text=True)


def test_a_sound_tree_passes(tmp_path: Path) -> None:
    assert check(tmp_path, SOUND_TREE).returncode == 0


def test_a_missing_package_fails(tmp_path: Path) -> None:
    assert check(tmp_path, {}).returncode == 1


@pytest.mark.parametrize(
    ("name", "code", "complaint"),
    [
        (f"{BRIDGE}/engine/actors.py", "import httpx", "only the standard library"),
        (f"{BRIDGE}/engine/actors.py", "from ..runtime import pump", "engine must not depend on runtime"),
        (f"{BRIDGE}/engine/actors.py", "def late():\n  from .. import runtime", "must not depend on runtime"),
        (f"{BRIDGE}/runtime/pump.py", "from ue_agent_bridge import start", "must not depend on the entry points"),
        (f"{BRIDGE}/errors.py", "import ue_agent_bridge.engine.actors", "must not depend on engine"),
        (f"{BRIDGE}/extras/new.py", "from .. import errors", "extras is not a known layer"),
        (f"{SERVER}/server.py", "import unreal", "belongs in the editor's process"),
        (f"{SERVER}/server.py", "importlib.import_module('ue_agent_bridge.errors')", "belongs in the editor's process"),
        (f"{SERVER}/server.py", "from .mock_editor import editor", "run the mock editor as a process"),
    ],
)
def test_a_wrong_import_fails(tmp_path: Path, name: str, code: str, complaint: str) -> None:
    finished = check(tmp_path, {**SOUND_TREE, name: code})
    assert finished.returncode == 1
    assert complaint in finished.stdout
    assert Path(name).name in finished.stdout
