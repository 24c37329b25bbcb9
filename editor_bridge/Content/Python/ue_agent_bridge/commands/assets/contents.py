"""Data assets and metadata."""

from typing import Annotated, Any

import unreal

from ...changes import AddAsset, planning
from ...engine import assets as project_assets
from ...engine import classes, conversion, operations, reflection
from ...engine.metadata import METADATA, OWN_TAGS
from ...errors import Refusal, engine_error
from ...guards.preconditions import ASSETS_SCANNED, NO_PLAY
from ..arguments import AssetNames, Name, Values
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg


@operations.operation
def make_data_asset(path: str, class_path: str) -> unreal.Object:
    kind, factory = classes.resolve(class_path, unreal.DataAsset), unreal.DataAssetFactory()
    factory.set_editor_property("data_asset_class", kind)
    folder, _, name = path.rpartition("/")
    asset = unreal.AssetToolsHelpers.get_asset_tools().create_asset(name, folder, kind, factory)
    if asset is None:
        raise engine_error(f"The editor did not create {path}.")
    return asset


@command(
    Effect.EDIT,
    Example({"asset_path": "/Game/Data/DA_Chunk", "class": "PrimaryAssetLabel"}),
    needs=[NO_PLAY, ASSETS_SCANNED],
    in_batch=True,
    makes_asset=True,
)
def create_data_asset(
    context: Context, asset_path: Name, class_: Annotated[Name, Arg("A DataAsset class, native or Blueprint.")]
) -> Plan:
    """Creates a data asset, to be filled in with set_properties. It stays unsaved until save_assets."""
    path, kind = project_assets.new_path(asset_path), classes.resolve(class_, unreal.DataAsset)
    try:
        # The only way to learn that a class is abstract. The factory would assert.
        unreal.new_object(kind)
    except Exception as error:
        if not reflection.is_unreadable(error):
            raise
        raise Refusal("validation", f"{kind.get_name()} is abstract.", "Name a class that derives from it.") from None
    return Plan(
        [AddAsset.planned(path, make_data_asset, class_path=kind.get_path_name())], lambda _: {"asset_path": path}
    )


@command(
    Effect.EDIT,
    Example({"assets": ["/Game/Props/SM_Crate"], "values": {"Status": "Final"}}),
    needs=[NO_PLAY],
    destructive=True,
)
def set_asset_metadata(
    context: Context, assets: AssetNames, values: Annotated[Values, Arg("Text by tag. Null removes a tag.")]
) -> Plan:
    """Sets or removes metadata tags on assets, such as an author or a review status. get_asset_info reads them."""
    wanted = {_tag(tag): _text(tag, value) for tag, value in values.items()}
    if len({tag.casefold() for tag in wanted}) < len(values):
        raise Refusal("validation", "A tag is given twice: letter case does not tell tags apart.", "Give each once.")
    changes = []
    for path in dict.fromkeys(project_assets.require(name).path for name in assets):
        asset = project_assets.resolve(path, unreal.Object)
        spelled = {tag.casefold(): tag for tag in METADATA.read(asset)}
        changes += planning.set_parts(asset, METADATA, {spelled.get(t.casefold(), t): v for t, v in wanted.items()})
    return Plan(changes)


def _tag(given: str) -> str:
    tag = str(conversion.to_engine(given.strip(), "Name", "A tag"))
    if tag.casefold() in ("", "none", *map(str.casefold, OWN_TAGS)):
        raise Refusal("validation", f"{given!r} cannot be a tag.", "Choose another name.")
    return tag


def _text(tag: str, given: Any) -> str | None:
    return None if given is None else conversion.to_engine(str(given) if isinstance(given, bool) else given, "str", tag)
