"""`install` from a temporary environment, as `uvx` runs it. Unlike test_packages.py, this needs no registry."""

import os
import shutil
import sysconfig
import venv
from pathlib import Path

import pytest
from mcp import StdioServerParameters

import ue_agent_mcp
from setup.support import entry_in
from setup.test_packages import roll_back_a_session, run
from ue_agent_mcp.bridge_files import plugin_folder


def make_environment(folder):
    """It holds the product as a wheel would, and borrows the dependencies of the tests' own environment."""
    venv.create(folder, symlinks=os.name != "nt")
    layout = sysconfig.get_paths("venv", vars={"base": str(folder), "platbase": str(folder)})
    packages, no_bytecode = Path(layout["purelib"]), shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(ue_agent_mcp.__file__).parent, packages / "ue_agent_mcp", ignore=no_bytecode)
    shutil.copytree(plugin_folder(), packages / "ue_agent_mcp/editor_bridge", ignore=no_bytecode, dirs_exist_ok=True)
    (packages / "borrowed.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!a})\n")
    return Path(layout["scripts"], "python.exe" if os.name == "nt" else "python")


@pytest.mark.anyio
@pytest.mark.timeout(600)
async def test_the_entry_outlives_the_environment_and_rolls_back(mock_editor, tmp_path, ue_agent_home):
    python = make_environment(tmp_path / "cache" / "environment")
    run(python, "-m", "ue_agent_mcp", "install", "--project", mock_editor.project, "--client", "claude-code")
    shutil.rmtree(tmp_path / "cache")
    mock_editor.restart()

    entry = entry_in(mock_editor.project / ".mcp.json")
    assert Path(entry["command"]).is_relative_to(ue_agent_home.resolve())
    server = StdioServerParameters(command=entry["command"], args=entry["args"], env=entry["env"])
    await roll_back_a_session(server, mock_editor)
