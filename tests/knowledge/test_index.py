"""The index of Epic's real stub."""

import importlib
import re

from ue_agent_mcp.knowledge import docstrings
from ue_agent_mcp.knowledge.model import MODULE, Kind, Parameter


def test_it_holds_every_class_and_agrees_with_the_other_reader_of_the_stub(epic_index, pytestconfig, monkeypatch):
    monkeypatch.syspath_prepend(pytestconfig.rootpath / "scripts")
    other = importlib.import_module("epic_stub")
    stub = other.load()
    assert set(epic_index.class_names()) == set(stub.classes)
    for name in sorted(stub.classes)[::40]:
        known, members = stub.classes[name], epic_index.members(name)
        assert {function.name for function in known.functions} | set(known.constants) <= set(members), name
        listed = other.editor_properties(known.docstring)
        found = epic_index.editor_properties(name)
        assert {key: found[key].writable for key in listed} == {key: value[1] for key, value in listed.items()}, name


def test_a_method_has_its_parameters_and_return_type(epic_index):
    spawn = epic_index.member("EditorActorSubsystem", "spawn_actor_from_class")
    assert (spawn.kind, spawn.type, spawn.deprecation) == (Kind.METHOD, "Actor", None)
    assert [parameter.name for parameter in spawn.parameters] == ["actor_class", "location", "rotation", "transient"]
    assert spawn.parameters[1] == Parameter("location", "Vector", None)
    assert spawn.parameters[2].default.count(",") == 2
    assert epic_index.member("EditorAssetLibrary", "load_asset").kind == Kind.CLASS_METHOD
    assert epic_index.member(MODULE, "load_asset").kind == Kind.FUNCTION
    assert epic_index.member("Rotator", "__init__").parameters[0].name == "roll"


def test_members_and_editor_properties_are_inherited(epic_index):
    assert epic_index.lineage("PointLight")[:4] == ["PointLight", "Light", "Actor", "Object"]
    assert epic_index.member("PointLight", "set_actor_label").owner == "Actor"
    assert epic_index.member("PointLight", "set_actor_labell") is None
    assert epic_index.member("NoSuchClass", "get_name") is None
    shadows = epic_index.editor_property("PointLightComponent", "cast_shadows")
    assert (shadows.owner, shadows.type, shadows.writable) == ("LightComponentBase", "bool", True)
    assert not epic_index.member("PointLightComponent", "cast_shadows").writable
    assert epic_index.editor_property("Texture2D", "source_color_settings").type == "TextureSourceColorSettings"


def test_constants_deprecations_and_edges(epic_index):
    assert epic_index.member("ComponentMobility", "MOVABLE").kind == Kind.CONSTANT
    assert epic_index.member("Vector", "ZERO").type == "Vector"
    assert "Subsystem" in epic_index.member("EditorLevelLibrary", "get_all_level_actors").deprecation
    assert "MaterialExpressionSubstrateBSDF" in epic_index.find_class("MaterialExpressionStrataBSDF").deprecation
    assert "AssetToolsHelpers.get_asset_tools" in [m.full_name for m in epic_index.members_that("gives", "AssetTools")]
    assert "AssetTools.import_asset_tasks" in [m.full_name for m in epic_index.members_that("takes", "AssetImportTask")]
    assert epic_index.subsystem_getter("LayersSubsystem") == "unreal.get_editor_subsystem(unreal.LayersSubsystem)"
    assert epic_index.subsystem_getter("Actor") is None


def test_docstrings_alone_give_the_stubs_signatures(epic_stub):
    """A running editor has only the docstrings, so this is the evidence that introspection reads a real one."""
    text = epic_stub.read_text(encoding="utf-8-sig")
    methods = re.findall(r'^    def (\w+)\((.*)\) -> .*:\n        r"""\n        ([xX]\..*)', text, re.MULTILINE)
    assert len(methods) > 10_000

    def shape(parameters):
        return [(parameter.name, parameter.default is None) for parameter in parameters or ()]

    differing = [
        name
        for name, declared, doc in methods
        if shape(docstrings.read_callable("X", name, Kind.METHOD, doc).parameters)
        != shape(docstrings.read_parameters(declared))
    ]
    assert differing == []
