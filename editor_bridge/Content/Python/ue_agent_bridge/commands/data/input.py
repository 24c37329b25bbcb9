"""Enhanced Input: actions, and the contexts that map keys to them."""

from typing import Annotated, Any, Literal, TypedDict

import unreal

from ...changes import AddAsset, planning
from ...engine import assets, key_mappings, plain
from ...engine.key_mappings import MAPPINGS, PART
from ...errors import Refusal
from ...guards.preconditions import ASSETS_SCANNED, NO_PLAY, plugin
from ..arguments import Cursor, Limit, Name, page
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg

_PLUGIN = plugin("EnhancedInput")
_ACTION = {"asset_path": "/Game/Input/IA_Move", "value_type": "axis2d"}
_CONTEXT = {"asset_path": "/Game/Input/IMC_Player"}
_SETUP = [("create_input_action", _ACTION), ("create_input_mapping_context", _CONTEXT)]
_BACKWARDS = {"action": _ACTION["asset_path"], "key": "S", "modifiers": [{"class": "SwizzleAxis"}, {"class": "Negate"}]}


class Binding(TypedDict):
    action: Name
    key: Annotated[Name, Arg("Such as W, SpaceBar, Mouse2D or Gamepad_FaceButton_Bottom.")]


class KeyMapping(Binding, total=False):
    modifiers: Annotated[list[dict[str, Any]], Arg('Such as [{"class": "Negate", "x": false}].', maxItems=32)]
    triggers: Annotated[list[dict[str, Any]], Arg('Such as [{"class": "Hold"}].', maxItems=32)]


@command(Effect.EDIT, Example(_ACTION), needs=[NO_PLAY, ASSETS_SCANNED, _PLUGIN], in_batch=True, makes_asset=True)
def create_input_action(
    context: Context, asset_path: Name, value_type: Literal["boolean", "axis1d", "axis2d", "axis3d"] = "boolean"
) -> Plan:
    """Creates an Enhanced Input action, such as jump, move or look. set_properties changes its other settings."""
    path = assets.new_path(asset_path)
    made = AddAsset.planned(path, key_mappings.make_input_action, value_type=value_type)
    return Plan([made], lambda _: {"asset_path": path})


@command(Effect.EDIT, Example(_CONTEXT), needs=[NO_PLAY, ASSETS_SCANNED, _PLUGIN], in_batch=True, makes_asset=True)
def create_input_mapping_context(context: Context, asset_path: Name) -> Plan:
    """Creates an empty Enhanced Input mapping context. set_input_mappings binds keys in it."""
    path = assets.new_path(asset_path)
    return Plan([AddAsset.planned(path, key_mappings.make_input_mapping_context)], lambda _: {"asset_path": path})


def _shown(mapping: dict[str, Any]) -> Any:
    return plain.for_display({field: mapping[field] for field in KeyMapping.__annotations__})


@command(Effect.READ, Example(_CONTEXT, setup=_SETUP), needs=[_PLUGIN])
def get_input_mappings(
    context: Context, asset_path: Name, limit: Limit = 200, cursor: Cursor | None = None
) -> dict[str, Any]:
    """Lists the controls of an input mapping context: each key binding's action, modifiers and triggers."""
    asset = assets.resolve(asset_path, unreal.InputMappingContext)
    mappings = MAPPINGS.read(asset)[PART]
    context.seen[assets.path_of(asset), MAPPINGS.slot(PART)] = mappings
    return page("mappings", mappings, _shown, limit, cursor)


def _find(mappings: list[dict[str, Any]], binding: Binding) -> tuple[dict[str, str], list[dict[str, Any]]]:
    """The binding under its own names, and the mappings that it has."""
    action = assets.path_of(assets.resolve(binding["action"], unreal.InputAction))
    key = key_mappings.key_named(binding["key"])
    found = [old for old in mappings if old["action"] == action and old["key"].casefold() == key.casefold()]
    return {"action": action, "key": key}, found


@command(
    Effect.EDIT,
    Example({**_CONTEXT, "mappings": [_BACKWARDS]}, setup=_SETUP),
    needs=[NO_PLAY, _PLUGIN],
    destructive=True,
    in_batch=True,
)
def set_input_mappings(
    context: Context,
    asset_path: Name,
    mappings: Annotated[list[KeyMapping] | None, Arg("To add, or to change.", maxItems=1000)] = None,
    remove: Annotated[list[Binding] | None, Arg(maxItems=1000)] = None,
) -> Plan:
    """Binds or unbinds keyboard, mouse and gamepad keys to actions in an input mapping context, with modifiers (Negate,
    SwizzleAxis, DeadZone) and triggers (Pressed, Hold, Tap). Such as the space bar to jump. Other bindings stay."""
    if not (mappings or remove):
        raise Refusal("invalid_arguments", "Neither `mappings` nor `remove` says what to change.", "Give one or both.")
    asset = assets.resolve(asset_path, unreal.InputMappingContext)
    wanted = MAPPINGS.read(asset)[PART]
    for binding in remove or ():
        own, found = _find(wanted, binding)
        if not found:
            raise Refusal(
                "not_found", "{key} is not bound to {action}.".format(**own), "get_input_mappings lists them."
            )
        wanted = [old for old in wanted if old not in found]
    for mapping in mappings or ():
        own, found = _find(wanted, mapping)
        if not found:
            found = [key_mappings.described(unreal.EnhancedActionKeyMapping()) | own]
            wanted += found
        for field, given in (("modifiers", mapping.get("modifiers")), ("triggers", mapping.get("triggers"))):
            tried = [key_mappings.tried(item, field, (own, index)) for index, item in enumerate(given or ())]
            if given is not None and not plain.same(tried, found[0][field]):
                found[0][field] = tried
    path = assets.path_of(asset)
    return Plan(planning.set_parts(asset, MAPPINGS, {PART: wanted}), lambda _: {"asset_path": path})
