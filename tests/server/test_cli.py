import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from server.support import CUBE, labels
from ue_agent_mcp import __version__
from ue_agent_mcp.cli import main
from ue_agent_mcp.testing import MockEditor

ROOT = Path(__file__).parents[2]


def python(*arguments: str | Path, stdin: str = "", **environment: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", env=os.environ | environment)


def cli(*arguments: str | Path, stdin: str = "", **environment: str) -> subprocess.CompletedProcess[str]:
    return python("-m", "ue_agent_mcp", *arguments, stdin=stdin, **environment)


def test_version() -> None:
    assert cli("--version").stdout == f"ue-agent-mcp {__version__}\n"


def test_catalog_needs_no_editor(capsys: pytest.CaptureFixture[str]) -> None:
    assert main(["catalog", "--json"]) == 0
    records = json.loads(capsys.readouterr().out)
    assert main(["catalog"]) == 0
    table = capsys.readouterr().out
    assert len(records) > 20
    for record in records:
        assert {"name", "description", "domain", "mutating", "listed", "input_schema"} <= record.keys()
        assert record["name"] in table


def test_call_takes_flags_and_json(mock_editor: MockEditor, capsys: pytest.CaptureFixture[str]) -> None:
    project = ["--project", str(mock_editor.project)]
    spawn = ["spawn_actor", "--json", json.dumps({"source": CUBE}), "--label=7", "--location", "-1", "2", "-3.5"]
    assert main(["call", *spawn, "--dry-run", *project]) == 0
    assert "7" not in labels(mock_editor)
    assert main(["call", *project, *spawn, "--agent", "script"]) == 0
    assert mock_editor.ok("get_actor", actor="7")["location"] == {"x": -1, "y": 2, "z": -3.5}
    assert main(["call", "delete_actors", "--actors", "7", "--actors", "Crate", "--dry-run", "false"]) == 0
    assert not {"7", "Crate"} & {*labels(mock_editor)}
    assert [step["agent"] for step in mock_editor.ok("get_undo_history")["steps"]] == ["cli", "script"]
    assert [json.loads(line)["ok"] for line in capsys.readouterr().out.splitlines()] == [True] * 3


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ([], "invalid_arguments"),
        (["spawn"], "unknown_command"),
        (["spawn_actor", "--json", "{source: 1}"], "invalid_arguments"),
        (["spawn_actor", "--json", "[" * 100_000], "limit_exceeded"),
        (["spawn_actor", "--json"], "invalid_arguments"),
        (["spawn_actor", "--source"], "invalid_arguments"),
        (["spawn_actor", "--sorce", CUBE], "invalid_arguments"),
        (["spawn_actor", CUBE], "invalid_arguments"),
        (["spawn_actor", "--source", CUBE], "editor_unreachable"),
    ],
)
def test_a_failed_call_prints_an_envelope(arguments: list[str], code: str, capsys: pytest.CaptureFixture[str]) -> None:
    assert main(["call", *arguments]) == 1
    assert json.loads(capsys.readouterr().out)["error"]["code"] == code


def test_call_help_shows_the_command_s_arguments(capsys: pytest.CaptureFixture[str]) -> None:
    assert main(["call", "spawn_actor", "--help"]) == 0
    assert "--source  text (required)" in capsys.readouterr().out


def test_call_speaks_utf8_whatever_the_code_page() -> None:
    finished = cli("call", "describe_command", "--json", "-", stdin='{"command": "门"}', PYTHONIOENCODING="cp1252")
    assert "门" in json.loads(finished.stdout)["error"]["message"]


def test_call_imports_neither_the_sdk_nor_an_engine() -> None:
    code = "import sys; from ue_agent_mcp.cli import main; main(['call', 'ping']); print(*sys.modules)"
    imported = {name.partition(".")[0] for name in python("-c", code).stdout.splitlines()[-1].split()}
    assert "httpx" in imported
    assert not imported & {"mcp", "mcp_types", "unreal", "ue_agent_bridge"}


@pytest.mark.parametrize("arguments", [[], ["--read-only"]])
def test_serve_is_the_default(arguments: list[str]) -> None:
    hello = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "raw", "version": "1"}}
    command = [sys.executable, "-m", "ue_agent_mcp", *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
        print(json.dumps(request), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "ue-agent"
        assert server.communicate()[0] == ""
    assert server.returncode == 0


def test_mock_speaks_its_console_until_the_input_ends(tmp_path: Path) -> None:
    line = {"do": "python", "code": "import unreal; result = unreal.SystemLibrary.get_engine_version()"}
    finished = cli("mock", "--project", tmp_path / "New", "--engine", "5.7", stdin=json.dumps(line) + "\n")
    ready, answer = map(json.loads, finished.stdout.splitlines())
    assert (ready, finished.returncode) == ({"ready": True}, 0)
    assert answer["result"].startswith("5.7")


def test_serve_mock_leaves_a_real_project_alone(tmp_path: Path) -> None:
    (tmp_path / "Game.uproject").write_text('{"FileVersion": 3}')
    finished = cli("serve", "--mock", "--project", tmp_path)
    assert (finished.returncode, finished.stdout) == (1, "")
    assert [path.name for path in tmp_path.iterdir()] == ["Game.uproject"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal.")
def test_serve_mock_cleans_up_when_it_is_terminated(tmp_path: Path, ue_agent_home: Path) -> None:
    command = [sys.executable, "-m", "ue_agent_mcp", "serve", "--mock"]
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, text=True) as server:
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["id"] == 1
        assert list(tmp_path.iterdir())
        server.terminate()
        server.wait()
    assert not list(tmp_path.iterdir())
    assert not list(ue_agent_home.glob("editors/*"))


def test_the_demo_ends_with_the_world_as_it_began() -> None:
    finished = cli("demo")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    for milestone in ("editor_busy", "The job is done", "kept_user_edits", "The world ended as it began"):
        assert milestone in finished.stdout


def test_the_generated_files_are_current() -> None:
    finished = python(ROOT / "scripts/generate.py", "--check")
    assert finished.returncode == 0, finished.stderr


def test_the_example_in_the_testing_page_passes(tmp_path: Path) -> None:
    page = (ROOT / "docs/testing.md").read_text("utf-8")
    for code, name in re.findall(r"```python\n(# (\S+\.py)\n.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(code, "utf-8")
    finished = python("-m", "pytest", tmp_path, "--strict-markers", "--basetemp", tmp_path / "tmp")
    assert finished.returncode == 0, finished.stdout
