"""Materials and their instances."""

from typing import Annotated

import unreal

from ..changes import AddAsset, planning
from ..changes.change import asset_subject
from ..engine import assets
from ..guards.preconditions import ASSETS_SCANNED, NO_PLAY
from . import cautions
from .arguments import Name, Values
from .context import Context
from .declare import Effect, Example, Plan, command
from .schema import Arg


@command(
    Effect.EDIT,
    Example({"asset_path": "/Game/Props/MI_Red", "parent": "/Game/Props/M_Crate"}),
    needs=[NO_PLAY, ASSETS_SCANNED],
    listed=True,
    in_batch=True,
    makes_asset=True,
)
def create_material_instance(
    context: Context,
    asset_path: Annotated[Name, Arg("The new asset, such as /Game/Props/MI_Red.")],
    parent: Annotated[Name, Arg("A material or material instance.")],
) -> Plan:
    """Creates a material instance. It stays unsaved until save_assets."""
    path = assets.new_path(asset_path)
    parent_path = assets.path_of(assets.resolve(parent, unreal.MaterialInterface))
    return Plan([AddAsset(**asset_subject(path), parent=parent_path)], lambda _: {"asset_path": path})


@command(
    Effect.EDIT,
    Example({"asset_path": "/Game/Props/MI_Crate", "values": {"Roughness": 0.3, "Tint": "#C04020"}}),
    needs=[NO_PLAY],
    listed=True,
    destructive=True,
    in_batch=True,
)
def set_material_properties(
    context: Context, asset_path: Name, values: Annotated[Values, Arg('Such as {"Roughness": 0.3, "Tint": "#FF8800"}.')]
) -> Plan:
    """Sets a material instance's scalar, colour and texture parameters by name (null removes an override), or a
    material's properties, such as two_sided. get_properties lists both."""
    material = assets.resolve(asset_path, unreal.MaterialInterface)
    path = assets.path_of(material)
    changes = planning.set_values(material, values)
    context.warnings += cautions.about(material, changes)
    return Plan(changes, lambda _: {"asset_path": path})
