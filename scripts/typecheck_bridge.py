"""Type-check the bridge, strictly, against Epic's 5.6 stub and the cited additions to it. Arguments go on to mypy."""

import os
import subprocess
import sys
from pathlib import Path

import epic_stub

from ue_agent_mcp.mock_editor.api.beyond_stub import BEYOND_STUB

BRIDGE = Path(__file__).resolve().parents[1] / "editor_bridge" / "Content" / "Python"


def typecheck(folder: Path, *options: str) -> int:
    stubs = epic_stub.write_pyi({name: added.declaration for name, added in BEYOND_STUB.items()}).parent
    command = [sys.executable, "-m", "mypy", "--config-file=", "--strict", "--python-version=3.11"]
    # The editor's Python has no packages but its own, and the installed `unreal` is not valid Python.
    command += ["--no-site-packages", f"--cache-dir={stubs / 'cache'}", *options, str(folder)]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(command, env={**environment, "MYPYPATH": str(stubs)}, check=False).returncode


if __name__ == "__main__":
    sys.exit(typecheck(BRIDGE, *sys.argv[1:]))
