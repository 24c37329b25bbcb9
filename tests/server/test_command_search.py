"""find_commands puts the right command near the top for what an artist would say. The pairs are model-labelled."""

import pytest

from ue_agent_mcp.catalog import built_in_catalog
from ue_agent_mcp.own_commands import find_commands

WISHES = {
    "move an actor": "set_transform",
    "make the lamp brighter": "set_properties",
    "turn off shadows on a light": "set_properties",
    "put a cube in the scene": "spawn_actor",
    "scatter rocks randomly": "place_actors",
    "sit these on the ground": "snap_to_ground",
    "take a screenshot": "capture_viewport",
    "focus the camera on it": "set_viewport",
    "what uses this texture": "get_asset_references",
    "clean up unused assets": "find_unused_assets",
    "bulk rename with a prefix": "rename_assets",
    "import fbx files": "import_assets",
    "load my spreadsheet into a table": "import_data_table",
    "change the tint of a material": "set_material_properties",
    "swap the mesh": "assign_mesh",
    "parent one actor to another": "attach_actors",
    "make it night time": "set_environment",
    "make it sunset": "set_environment",
    "add a trigger volume": "spawn_actor",
    "rebuild the navmesh": "build_navigation",
    "why is the frame rate low": "get_frame_stats",
    "show the errors": "get_logs",
    "bring back a deleted asset": "restore_from_trash",
    "take a backup": "create_checkpoint",
    "what is unsaved": "get_pending_edits",
    "protect the floor from agents": "lock_actors",
    "add a variable to a blueprint": "edit_blueprint",
    "keyframe a camera move": "edit_sequence",
    "bind the space bar to jump": "set_input_mappings",
    "make a copy of this map": "create_level",
    "generate LODs": "set_mesh_lods",
    "how big is this mesh": "get_bounds",
    "add a button to the HUD": "add_widgets",
    "cook a shipping build": "package_game",
}


@pytest.mark.parametrize("wish", WISHES)
def test_a_wish_finds_its_command_in_the_top_five(wish):
    assert WISHES[wish] in [entry["name"] for entry in find_commands(built_in_catalog(), wish, limit=5)["commands"]]


def test_each_command_is_first_by_its_own_name_in_words():
    catalog = built_in_catalog()
    firsts = {c.name: find_commands(catalog, c.name.replace("_", " "), limit=1)["commands"][0]["name"] for c in catalog}
    assert {name: first for name, first in firsts.items() if name != first} == {}
