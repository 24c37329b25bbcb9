"""The .uproject, and the project's copy of the plugin."""

import json
import shutil
import stat

import pytest

from setup.support import DESCRIPTOR, read_json, replace_in, snapshot, write
from ue_agent_mcp.bridge_files import plugin_folder
from ue_agent_mcp.setup import plugin
from ue_agent_mcp.setup.problem import Problem

PLUGIN = "Plugins/UEAgentBridge"
START_UP = "Content/Python/init_unreal.py"


def descriptor(**fields):
    return json.dumps({"FileVersion": 3, "EngineAssociation": "5.7", **fields}, indent="\t")


PYTHON_OFF = descriptor(
    Plugins=[{"Name": "PythonScriptPlugin", "Enabled": False}, {"Name": "Paper2D", "Enabled": False}]
)
DESCRIPTORS = {
    "no plugins": DESCRIPTOR.encode(),
    "empty plugins": descriptor(Plugins=[]).encode(),
    "python off": PYTHON_OFF.encode(),
    "python on": descriptor(Plugins=[{"Name": "PythonScriptPlugin", "Enabled": True}], TargetPlatforms=[]).encode(),
    "bridge off": descriptor(Plugins=[{"Name": "UEAgentBridge", "Enabled": False}]).encode(),
    "url": descriptor(Plugins=[{"Name": "Shop", "Enabled": True, "MarketplaceURL": "launcher://ue/x"}]).encode(),
    "guid": descriptor(EngineAssociation="{4A1B0C2D-1111-2222-3333-444455556666}", FileVersion="3").encode(),
    "5.10": descriptor(EngineAssociation="5.10").encode(),
    "crlf and bom": (DESCRIPTOR + "\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": DESCRIPTOR.replace('""', '"遊び"').encode("utf-16"),
}


@pytest.mark.parametrize("name", DESCRIPTORS)
def test_both_plugins_are_switched_on_and_the_rest_is_kept(cli, project, name):
    file = write(project / "Jeu.uproject", DESCRIPTORS[name])
    before, files = read_json(file), snapshot(project)
    cli.ok("install", "--no-client")
    after = read_json(file)
    ours = [plugin for plugin in after["Plugins"] if plugin["Name"] in ("PythonScriptPlugin", "UEAgentBridge")]
    assert [plugin["Enabled"] for plugin in ours] == [True, True]
    assert all(
        plugin in after["Plugins"] for plugin in before.get("Plugins", []) if plugin["Name"] in ("Paper2D", "Shop")
    )
    assert after | {"Plugins": []} == before | {"Plugins": []}
    cli.ok("uninstall")
    assert snapshot(project) == files


@pytest.mark.parametrize("name", ["no plugins", "empty plugins", "python off", "python on", "url"])
def test_uninstall_keeps_later_edits(cli, project, name):
    file = write(project / "Jeu.uproject", DESCRIPTORS[name])
    cli.ok("install", "--no-client")
    replace_in(file, '"FileVersion": 3', '"FileVersion": 4')
    cli.ok("uninstall")
    assert file.read_bytes() == DESCRIPTORS[name].replace(b'"FileVersion": 3', b'"FileVersion": 4')


def test_python_stays_on_when_no_backup_says_that_it_was_off(cli, project):
    cli.ok("install", "--no-client")
    next(project.glob("*.bak")).unlink()
    cli.ok("uninstall")
    assert [plugin["Name"] for plugin in read_json(project / "Jeu.uproject")["Plugins"]] == ["PythonScriptPlugin"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (descriptor(EngineAssociation="4.8"), "Unreal 4.8, which is too old"),
        (descriptor(EngineAssociation="4.27"), "too old"),
        (descriptor(EngineAssociation="5.5"), "too old"),
        (descriptor(Plugins={}), "not a list"),
        ("<<<<<<< HEAD\n{}", "cannot be parsed"),
        ("", "is empty"),
    ],
)
def test_a_project_that_cannot_work_is_refused_whole(cli, project, tmp_path, content, cause):
    write(project / "Jeu.uproject", content)
    before = snapshot(tmp_path)
    assert cause in cli.fails("install", "--client", "cursor")
    assert snapshot(tmp_path) == before


def test_finding_the_project(cli, project, monkeypatch):
    assert f"Did you mean {project / 'Jeu.uproject'}?" in cli.bare("install", "--project", project.parent).text
    assert "Give --project" in cli.bare("install").text
    (project / "Content").mkdir()
    monkeypatch.chdir(project / "Content")
    assert str(project / PLUGIN) in cli.bare("install", "--dry-run").text
    write(project / "Old.uproject", DESCRIPTOR)
    assert "Jeu.uproject, Old.uproject" in cli.fails("install")


def test_a_read_only_descriptor_is_named(cli, project):
    file = project / "Jeu.uproject"
    file.chmod(stat.S_IREAD)
    assert f"{file} is read-only" in cli.fails("install", "--no-client")
    assert file.read_text() == DESCRIPTOR


def test_a_target_list_without_the_editor_is_named(cli, project):
    python = {"Name": "PythonScriptPlugin", "Enabled": True, "TargetAllowList": ["Game"]}
    write(project / "Jeu.uproject", descriptor(Plugins=[python]))
    assert "keeps PythonScriptPlugin out of the editor" in cli.fails("install", "--no-client")


@pytest.fixture
def upgrade(cli, monkeypatch):
    """Installs one version of the plugin, and makes the next the shipped one."""
    shipped = {"UEAgentBridge.uplugin": b"{}", "a.py": b"1\n", "b.py": b"1\n", "gone.py": b"1\n"}
    monkeypatch.setattr(plugin, "_shipped", lambda: shipped)
    cli.ok("install", "--no-client")
    shipped.update({"a.py": b"2\n", "b.py": b"2\n"})
    del shipped["gone.py"]


def python_files(project):
    return {file.name: file.read_bytes() for file in (project / PLUGIN).glob("*.py*")}


def test_an_upgrade_replaces_our_files_and_loses_none_of_the_users(cli, project, upgrade):
    write(project / PLUGIN / "a.py", "1\r\n")
    write(project / PLUGIN / "b.py", "edited")
    write(project / PLUGIN / "studio.py", "mine")
    cli.ok("install", "--no-client")
    users = {"b.py.ue-agent-1.bak": b"edited", "studio.py": b"mine"}
    assert python_files(project) == {"a.py": b"2\n", "b.py": b"2\n", **users}
    cli.ok("uninstall")
    assert python_files(project) == users


def test_one_read_only_file_stops_the_whole_upgrade(cli, project, upgrade):
    (project / PLUGIN / "b.py").chmod(stat.S_IREAD)
    before = snapshot(project)
    assert "b.py is read-only" in cli.fails("install", "--no-client")
    assert snapshot(project) == before


def test_an_upgrade_that_fails_halfway_is_taken_back(cli, project, upgrade, monkeypatch):
    def replace_all_but_b(path, content, replace=plugin.replace_file, **options):
        if path.name == "b.py":
            raise Problem("b.py is held.", "Close it.")
        return replace(path, content, **options)

    monkeypatch.setattr(plugin, "replace_file", replace_all_but_b)
    before = snapshot(project)
    assert "b.py is held" in cli.fails("install", "--no-client")
    assert snapshot(project) == before


def test_a_copy_made_by_hand_is_updated_where_it_lies(cli, project):
    copy = shutil.copytree(plugin_folder(), project / "Plugins/Tools/bridge", ignore=lambda *_: ["__pycache__"])
    (copy / START_UP).unlink()
    cli.ok("install", "--no-client")
    assert (copy / START_UP).read_bytes() == (plugin_folder() / START_UP).read_bytes()
    assert not (project / PLUGIN).exists()


def test_the_manifest_cannot_name_files_outside_the_plugin(cli, project):
    cli.ok("install", "--no-client")
    level = write(project / "Content/Level.umap", "work")
    replace_in(project / PLUGIN / plugin.MANIFEST, "{", '{"../../Content/Level.umap": "",')
    cli.ok("uninstall")
    assert level.read_text() == "work"
