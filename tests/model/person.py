"""What the person can do in the editor, as code for the mock to run. An edit of something absent does nothing."""

import textwrap

_PRELUDE = """
actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
assets = unreal.get_editor_subsystem(unreal.EditorAssetSubsystem)
levels = unreal.get_editor_subsystem(unreal.LevelEditorSubsystem)
by_label = {actor.get_actor_label(): actor for actor in actors.get_all_level_actors()}
"""

_EDITS = {
    "set_light": "thing.light_component.set_editor_property(other, value)",
    "move": "thing.modify(); thing.set_actor_relative_location(unreal.Vector(value, 0, 0), False, False)",
    "assign": """
        if other is None or assets.does_asset_exist(other):
            thing.static_mesh_component.modify()
            thing.static_mesh_component.set_material(0, other and assets.load_asset(other))
    """,
    "attach": """
        if other in by_label:
            keep = unreal.AttachmentRule.KEEP_WORLD
            thing.modify()
            by_label[other].modify()
            thing.attach_to_actor(by_label[other], "", keep, keep, keep, False)
    """,
    "delete_actor": "actors.destroy_actor(thing)",
    "click": "actors.set_selected_level_actors([] if thing in actors.get_selected_level_actors() else [thing])",
    "set_roughness": """
        thing.modify()
        unreal.MaterialEditingLibrary.set_material_instance_scalar_parameter_value(thing, "Roughness", value)
    """,
}

SAVE_LEVEL = "levels.save_current_level()"
SAVE_ALL = "unreal.EditorLoadingAndSavingUtils.save_dirty_packages(True, True)"


def script(code):
    return _PRELUDE + textwrap.dedent(code)


def edit(action, target, other, value, recorded):
    body = textwrap.dedent(_EDITS[action]).strip()
    if recorded:
        body = f"with unreal.ScopedEditorTransaction({action!r}):\n{textwrap.indent(body, '    ')}"
    is_asset = target.startswith("/")
    find = "assets.does_asset_exist(target) and assets.load_asset(target)" if is_asset else "by_label.get(target)"
    return f"target, other, value = {(target, other, value)!r}\nif thing := {find}:\n{textwrap.indent(body, '    ')}"


def spawn(label, x):
    return f"""
        with unreal.ScopedEditorTransaction("Place"):
            cube = assets.load_asset("/Engine/BasicShapes/Cube")
            actors.spawn_actor_from_object(cube, unreal.Vector({x}, 0, 0)).set_actor_label({label!r})
    """


def delete_asset(path):
    return f"assets.does_asset_exist({path!r}) and assets.delete_asset({path!r})"


def make_instance(path, mark):
    """Like the agent's in every value. Only the mark, which the bridge does not know of, tells it apart."""
    folder, _, name = path.rpartition("/")
    return f"""
        if not assets.does_asset_exist({path!r}):
            kind, factory = unreal.MaterialInstanceConstant, unreal.MaterialInstanceConstantFactoryNew()
            made = unreal.AssetToolsHelpers.get_asset_tools().create_asset({name!r}, {folder!r}, kind, factory)
            unreal.MaterialEditingLibrary.set_material_instance_parent(made, assets.load_asset("/Game/Props/M_Crate"))
            assets.set_metadata_tag(made, "Maker", {mark!r})
    """


def save_asset(path):
    return f"assets.does_asset_exist({path!r}) and assets.save_asset({path!r})"


def open_level(level):
    return f"by_label.clear(); levels.load_level({level!r})"


def press(verb):
    return f"unreal.SystemLibrary.execute_console_command(None, 'TRANSACTION {verb}')"
