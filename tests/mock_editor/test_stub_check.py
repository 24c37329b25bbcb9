"""The checks against Epic's stub pass on the mock, and can fail."""

import importlib
import importlib.metadata

import pytest

from ue_agent_mcp.mock_editor.api import build_module
from ue_agent_mcp.mock_editor.api.beyond_stub import BEYOND_STUB


@pytest.fixture(scope="module")
def scripts(pytestconfig):
    if not any(importlib.metadata.distributions(name="unreal-stub")):
        pytest.skip("Epic's stub comes with the dev extra.")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(pytestconfig.rootpath / "scripts")
        yield importlib.import_module


@pytest.fixture(scope="module")
def problems(scripts):
    stub = scripts("epic_stub").load()
    return lambda module, cited=BEYOND_STUB: scripts("check_mock").check(module, stub, cited)


def test_the_mock_invents_nothing_but_what_is_cited(problems):
    assert problems(build_module("5.8")) == []
    assert "ToolsetLibrary is not in the stub" in problems(build_module("5.8"), cited=())


@pytest.mark.parametrize(
    ("owner", "name", "value", "expected"),
    [
        (None, "Teapot", type("Teapot", (), {}), "Teapot is not in the stub"),
        (None, "log", lambda arg, level=0: None, "log takes (arg, level=)"),
        (None, "Pawn", type("Pawn", (), {}), "Pawn has the bases []"),
        ("Actor", "explode", lambda self: None, "Actor.explode is not in the stub"),
        ("Actor", "get_actor_label", lambda self, fresh=True: "", "Actor.get_actor_label takes (fresh=)"),
        ("Paths", "project_dir", lambda self: "", "Paths.project_dir is a class method"),
        ("BlendMode", "BLEND_MAGIC", 9, "BlendMode.BLEND_MAGIC is not in the stub"),
        ("BlendMode", "BLEND_MASKED", 9, "BlendMode.BLEND_MASKED does not have the stub's value"),
        ("Material", "two_sided", True, "Material.two_sided is not in the stub"),
        ("Material", "__doc__", "- ``shine`` (bool):  [Read-Write]", "Material.shine is an editor property"),
        ("Material", "__doc__", "- ``two_sided`` (int32):  [Read-Write]", "Material.two_sided is an editor property"),
        ("DataTable", "__doc__", "- ``row_struct`` (ScriptStruct):  [Read-Write]", "DataTable.row_struct is an editor"),
    ],
)
def test_an_invention_is_caught(problems, monkeypatch, owner, name, value, expected):
    module = build_module("5.6")
    monkeypatch.setattr(getattr(module, owner) if owner else module, name, value, raising=False)
    assert any(problem.startswith(expected) for problem in problems(module))


def test_the_type_check_catches_an_invented_call(scripts, tmp_path, capfd):
    (tmp_path / "wishful.py").write_text("import unreal\n\nunreal.log_flush()\nunreal.SystemLibrary.flush_log()\n")
    assert scripts("typecheck_bridge").typecheck(tmp_path) == 1
    output = capfd.readouterr().out
    assert 'has no attribute "flush_log"' in output
    assert "Found 1 error" in output
