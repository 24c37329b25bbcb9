"""The official TypeScript SDK's client against the server as a user installs it."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def run(*command: str | Path, cwd: Path) -> str:
    finished = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def install_wheel(folder: Path) -> Path:
    """Builds the wheel and installs it in a new environment. Returns the executable."""
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    run(scripts / "pip", "wheel", "--no-deps", "--wheel-dir", "dist", HERE.parents[1], cwd=folder)
    run(scripts / "pip", "install", "--no-compile", *folder.glob("dist/*.whl"), cwd=folder)
    return scripts / "ue-agent-mcp"


@pytest.mark.timeout(900)
def test_a_session_and_its_rollback(tmp_path: Path, require_program: Callable[[str], str]) -> None:
    node, npm = require_program("node"), require_program("npm")
    for name in ("package.json", "session.mjs"):
        shutil.copy(HERE / name, tmp_path)
    run(npm, "install", "--no-audit", "--no-fund", "--no-package-lock", "--ignore-scripts", cwd=tmp_path)

    seen = json.loads(run(node, "session.mjs", install_wheel(tmp_path), tmp_path / "Project", cwd=tmp_path))

    assert seen["during"] != seen["before"]
    assert seen["after"] == seen["before"]
    assert seen["verdict"] == "pass"
    assert seen["refusal"] == "invalid_arguments"
    assert seen["agents"] == ["typescript-sdk"] * 4
