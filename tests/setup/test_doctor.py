"""`doctor` on a mock editor that has loaded the installed plugin, with one link broken at a time."""

import json
import os
import sys

import pytest

from setup.support import entry_in, packaged_claude_config, read_json, replace_in, write

BRIDGE = "Plugins/UEAgentBridge/Content/Python/ue_agent_bridge"


@pytest.fixture
def editor(start_mock_editor, cli):
    editor = start_mock_editor("Zoë's game")
    cli.project = editor.project
    editor.stop()
    cli.ok("install", "--client", "cursor")
    editor.start()
    return editor


def change_entry(project, **fields):
    path = project / ".cursor/mcp.json"
    write(path, json.dumps({"mcpServers": {"ue-agent": entry_in(path) | fields}}))


def first_fix(said):
    return said.partition("Fix this first: ")[2]


def test_a_whole_chain_holds(cli, editor, caplog):
    loaded = editor.python("import ue_agent_bridge; result = ue_agent_bridge.__file__")
    assert loaded == str(editor.project / BRIDGE / "__init__.py")
    before = editor.dump()
    outcome = cli.bare("doctor")
    assert outcome.code == 0, outcome.text
    assert f"answers for {editor.project.resolve()}" in outcome.text
    assert editor.dump() == before
    assert not caplog.records, "the SDK's warnings would land among the findings"


def test_a_dialog_is_named(cli, editor):
    editor.block("dialog", "Save Content")
    assert "Close any dialog" in first_fix(cli.fails("doctor", "--no-client"))


def test_a_stale_discovery_file(cli, editor):
    editor.kill()
    said = cli.fails("doctor")
    assert "bridge.json is stale" in said
    assert "Open the project" in first_fix(said)


def test_an_editor_that_still_runs_the_old_plugin(cli, editor):
    replace_in(editor.project / BRIDGE / "version.py", 'BRIDGE_VERSION = "', 'BRIDGE_VERSION = "0.0.')
    editor.restart()
    cli.ok("install", "--client", "cursor")
    said = cli.fails("doctor")
    assert "Version mismatch: the editor is running" in said
    assert "restart the editor" in first_fix(said)


def test_several_editors_trouble_only_an_entry_with_no_project(cli, editor, start_mock_editor):
    start_mock_editor("Second")
    cli.ok("install", "--client", "claude-desktop")
    said = cli.fails("doctor")
    assert "ok    round trip" in said
    assert "select_project" in first_fix(said)
    assert "Several editors" in cli.bare("doctor").text


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"command": "uvx"}, "no absolute path"),
        ({"command": sys.executable + ".gone"}, "missing or not a program"),
        ({"args": ["-m", "ue_agent_mcp", "serve", "--project", "Elsewhere"]}, "for another project"),
        ({"args": ["-m", "ue_agent_mcp", "serve", "--bogus"]}, "unrecognized arguments: --bogus"),
    ],
)
def test_a_broken_entry(cli, project, fields, cause):
    cli.ok("install", "--client", "cursor")
    change_entry(project, **fields)
    said = cli.fails("doctor")
    assert cause in said
    assert "--client cursor" in first_fix(said)


def test_an_entry_that_is_not_ours_is_never_started(cli, project):
    cli.ok("install", "--client", "cursor")
    change_entry(project, args=["-c", "open('started', 'w')"])
    assert "not this server's" in cli.fails("doctor")
    assert not (project / "started").exists()


def test_an_entry_that_the_client_has_dropped(cli, project):
    cli.ok("install", "--client", "cursor")
    write(project / ".cursor/mcp.json", "{}")
    assert "No client's configuration has an entry" in cli.fails("doctor")
    assert "Cursor has no entry" in cli.fails("doctor", "--client", "cursor")


def test_an_entry_that_the_packaged_claude_desktop_does_not_read(cli):
    cli.ok("install", "--client", "claude-desktop")
    packaged = packaged_claude_config()
    assert f"reads {packaged}" in cli.fails("doctor")


@pytest.fixture
def installed(cli, monkeypatch):
    """For the links past the server, which take no server process to test."""
    cli.ok("install", "--no-client")
    monkeypatch.setattr("ue_agent_mcp.setup.doctor._try_entries", lambda *_: [])


def test_python_switched_off_in_the_project(cli, project, installed):
    descriptor = read_json(project / "Jeu.uproject")
    descriptor["Plugins"][0]["Enabled"] = False
    write(project / "Jeu.uproject", json.dumps(descriptor))
    said = cli.fails("doctor")
    assert "PythonScriptPlugin switched off" in said
    assert "ue-agent-mcp install" in first_fix(said)


@pytest.mark.parametrize(
    ("file", "content", "cause", "fix"),
    [
        ("Plugins/UEAgentBridge/UEAgentBridge.uplugin", '{"VersionName": "0.0.1"}', "Version mismatch", "install"),
        ("Config/DefaultEngine.ini", "[ConsoleVariables]\nEngine.Python.IsEnabledByDefault=0", "Python off", "Remove"),
        ("Saved/Logs/Jeu.log", "LogPython: Python disabled via CVar 'X'", "disabled via CVar", "-EnablePython"),
        ("Saved/Logs/Jeu.log", "LogPython: Warning: UE Agent: The bridge did not start.", "did not start", "restart"),
        ("Saved/UEAgent/bridge.json", "{", "is stale", "writes a new one"),
    ],
)
def test_a_broken_project(cli, project, installed, file, content, cause, fix):
    write(project / file, content)
    said = cli.fails("doctor")
    assert cause in said
    assert fix in first_fix(said)


if os.name != "nt":

    def test_a_server_in_wsl_and_an_editor_on_windows(cli, project, installed):
        announcement = {"port": 1, "pid": 4, "token": "t", "project": "C:\\Games\\Jeu\\Jeu.uproject"}
        write(project / "Saved/UEAgent/bridge.json", json.dumps(announcement))
        said = cli.fails("doctor")
        assert "WSL" in said
        assert "Windows' own Python" in first_fix(said)


def test_a_studios_broken_file_is_named(cli, editor):
    editor.stop()
    write(editor.project / "Content/Python/ue_agent_commands/props.py", "import missing_module")
    editor.start()
    said = cli.fails("doctor", "--no-client")
    assert "props.py" in said and "missing_module" in said and "ue_agent_commands" in first_fix(said)


def test_broken_settings_are_named(cli, editor):
    write(editor.project / "Config/UEAgent.toml", 'locks = ["/Game/Final"]')
    said = cli.fails("doctor", "--no-client")
    assert "'locks'" in said and "UEAgent.toml" in first_fix(said)
