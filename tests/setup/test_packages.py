"""The wheel, a git URL and the bundle, each installed outside the checkout. These need the package registries."""

import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from setup.support import entry_in, read_json
from ue_agent_mcp import __version__
from ue_agent_mcp.setup.launcher import is_temporary
from ue_agent_mcp.stdio_client import envelope_of

ROOT = Path(__file__).parents[2]
MCPB = "@anthropic-ai/mcpb@2.1.2"
# Taken before any test swaps the home folder, which holds the package managers' settings and caches.
DEVELOPERS_ENVIRONMENT = dict(os.environ)

pytestmark = [pytest.mark.timeout(900), pytest.mark.anyio]


def run(*command, cwd=None, env=None):
    finished = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", errors="replace")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def fetch(*command, cwd=None):
    return run(*command, cwd=cwd, env=DEVELOPERS_ENVIRONMENT)


async def roll_back_a_session(server, editor):
    before = editor.dump()["state"]
    async with Client(server) as client:

        async def call(command, **params):
            envelope = envelope_of(await client.call_tool(command, params))
            assert envelope["ok"], envelope
            return envelope["data"]

        await call("begin_agent_session", name="First job")
        await call("spawn_actor", source="PointLight", label="Key")
        await call("set_transform", actors=["Crate"], location={"z": 300})
        assert editor.dump()["state"] != before
        assert (await call("rollback_agent_session"))["verdict"] == "pass"
    assert editor.dump()["state"] == before


async def test_the_wheels_entry_outlives_its_environment_and_rolls_back(start_mock_editor, tmp_path, home, monkeypatch):
    monkeypatch.delenv("UE_AGENT_HOME")
    environment = tmp_path / "environment"
    scripts = environment / ("Scripts" if os.name == "nt" else "bin")
    fetch(sys.executable, "-m", "venv", environment)
    fetch(scripts / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path / "dist", ROOT)
    fetch(scripts / "pip", "install", "--no-compile", *tmp_path.glob("dist/*.whl"))
    editor = start_mock_editor("Zoë's game")

    run(scripts / "ue-agent-mcp", "demo")
    run(scripts / "ue-agent-mcp", "install", "--project", editor.project, "--client", "claude-desktop")
    shutil.rmtree(environment)
    editor.restart()

    entry = entry_in(next(home.rglob("claude_desktop_config.json")))
    assert set(entry) == {"command", "args"}
    await roll_back_a_session(StdioServerParameters(**entry), editor)

    run(sys.executable, "-m", "ue_agent_mcp", "uninstall", "--project", editor.project)
    assert not (home / ".ue-agent" / "server").exists()


def test_uvx_runs_the_demo_and_install_from_a_git_url(tmp_path, project, require_program):
    git, repository = require_program("git"), tmp_path / "repository"
    # A repository of the files as they are now, committed or not.
    for name in ("src", "editor_bridge"):
        shutil.copytree(ROOT / name, repository / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, repository)
    run(git, "init", cwd=repository)
    run(git, "add", ".", cwd=repository)
    run(git, "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-m", "Test", cwd=repository)
    cache = tmp_path / "uv"
    uvx = [sys.executable, "-m", "uv", "tool", "run", "--cache-dir", cache, "--python", sys.executable]
    uvx += ["--from", f"git+{repository.as_uri()}", "ue-agent-mcp"]

    fetch(*uvx, "demo")
    with_own_home = DEVELOPERS_ENVIRONMENT | {"UE_AGENT_HOME": os.environ["UE_AGENT_HOME"]}
    said = run(*uvx, "install", "--project", project, "--client", "claude-code", env=with_own_home)
    shutil.rmtree(cache, ignore_errors=True)

    entry = entry_in(project / ".mcp.json")
    assert Path(entry["command"]).is_relative_to(os.environ["UE_AGENT_HOME"])
    assert entry["command"] in said.splitlines()[-1], "the doctor that it suggests must outlast uvx too"
    assert __version__ in run(entry["command"], *entry["args"][: entry["args"].index("serve")], "--version")
    assert (project / "Plugins/UEAgentBridge/Content/Python/init_unreal.py").is_file()


@pytest.fixture
def bundle(tmp_path):
    run(sys.executable, ROOT / "scripts" / "build_bundle.py", "--output", tmp_path)
    with zipfile.ZipFile(tmp_path / f"ue-agent-mcp-{__version__}.mcpb") as archive:
        archive.extractall(tmp_path / "bundle")
    return tmp_path / "bundle"


def test_mcpb_validates_the_bundle(bundle, require_program):
    npm = require_program("npm")
    said = fetch(npm, "exec", "--yes", "--ignore-scripts", "--", MCPB, "validate", "manifest.json", cwd=bundle)
    assert "validation passes" in said


async def test_the_bundles_command_serves(bundle, mock_editor, ue_agent_home):
    launch = read_json(bundle / "manifest.json")["server"]["mcp_config"]
    arguments = ["-m", launch["command"], *(word.replace("${__dirname}", str(bundle)) for word in launch["args"])]
    environment = DEVELOPERS_ENVIRONMENT | {"UE_AGENT_HOME": str(ue_agent_home), "UV_PYTHON": sys.executable}
    run(sys.executable, "-m", "uv", "sync", "--directory", bundle, env=environment)  # as the app does on install
    server = StdioServerParameters(command=sys.executable, args=arguments, env=environment)
    await roll_back_a_session(server, mock_editor)


def test_every_package_has_the_same_version():
    registry = read_json(ROOT / "server.json")
    versions = {
        tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"],
        read_json(ROOT / "packaging/mcpb/manifest.json")["version"],
        read_json(ROOT / "editor_bridge/UEAgentBridge.uplugin")["VersionName"],
        registry["version"],
        registry["packages"][0]["version"],
    }
    assert versions == {__version__}
    assert len(registry["description"]) <= 100, "the registry's limit"


@pytest.mark.parametrize(
    ("environment", "temporary"),
    [
        ("tmp/venv", True),
        (".cache/pipx/1a2b", True),
        ("AppData/Local/uv/cache/archive-v0/1a2b", True),
        ("tagged/archive-v0/1a2b", True),
        ("tagged", False),
        (".local/share/uv/tools/ue-agent-mcp", False),
    ],
)
def test_which_environments_are_temporary(home, monkeypatch, environment, temporary):
    monkeypatch.setattr("tempfile.tempdir", str(home / "tmp"))
    (home / "tagged").mkdir()
    (home / "tagged" / "CACHEDIR.TAG").touch()
    assert is_temporary((home / environment).resolve()) == temporary
