"""Material instances, and the parameters that they override."""

from dataclasses import replace
from typing import Annotated, Any

import unreal

from ...changes import AddAsset, Change, EditPackage, planning
from ...changes.change import asset_subject
from ...engine import assets, parameter_lists, parameters
from ...errors import Refusal
from ...guards import preconditions
from ...guards.preconditions import ASSETS_SCANNED, NO_PLAY
from .. import cautions
from ..arguments import Cursor, Limit, Name, Values, in_words, page
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg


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
    values: Annotated[dict[str, Any] | None, Arg("Parameters, static switches too.")] = None,
) -> Plan:
    """Creates a material instance. It stays unsaved until save_assets."""
    path, source = assets.new_path(asset_path), assets.resolve(parent, unreal.MaterialInterface)
    made = AddAsset(**asset_subject(path), parent=assets.path_of(source))
    if overrides := parameters.checked(source, values or {}):
        recipe = {"parent": made.parent, "values": overrides}
        made = replace(made, maker=parameters.make_material_instance.__name__, recipe=recipe)
        context.warnings += cautions.about_parameters(overrides)
    return Plan([made], lambda _: {"asset_path": path})


def _switch_by_snapshot(context: Context, instance: unreal.MaterialInstanceConstant, given: Values) -> list[Change]:
    """Before 5.8 Python can neither see nor remove a switch's override, so no value could take one back."""
    wanted, switch = parameters.checked(instance, given), parameters.SWITCH
    if len(wanted) < len(given):
        message = "Before Unreal 5.8, Python cannot remove a static switch's override."
        raise Refusal("unsupported", message, "Give it the parent's value instead.")
    flipped = {name: value for name, value in wanted.items() if value != switch.effective(instance, name)}
    if flipped and context.command == "batch":
        hint = "Call this on its own, or give the switches to create_material_instance as `values`."
        raise Refusal("unsupported", "Before Unreal 5.8, a static switch cannot be changed in a batch.", hint)
    if not flipped:
        return []
    preconditions.require([preconditions.PACKAGE_SNAPSHOT], context.history.watcher.facts)
    summary = f"Set {in_words([f'{name} to {value}' for name, value in flipped.items()])}"
    return [EditPackage.planned(instance, parameters.override_parameters, summary, values=flipped)]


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
    """Sets a material instance's scalar, colour, texture and switch parameters by name (null removes an override), or
    a material's properties, such as two_sided. get_properties lists both."""
    material = assets.resolve(asset_path, unreal.MaterialInterface)
    path = assets.path_of(material)
    switches: Values = {}
    edits: list[Change] = []
    if isinstance(material, unreal.MaterialInstanceConstant) and not parameters.SWITCH.shows_overrides:
        named = ((name, parameters.find(material, name)) for name in values)
        switches = {name: values[name] for name, found in named if found and found[1] is parameters.SWITCH}
        edits = _switch_by_snapshot(context, material, switches)
    changes = planning.set_values(material, {name: values[name] for name in values if name not in switches})
    context.warnings += cautions.about(material, changes)
    return Plan([*edits, *changes], lambda _: {"asset_path": path})


@command(Effect.EDIT, Example({"asset_path": "/Game/Props/MI_Crate", "values": {"Roughness": 0.8}}), destructive=True)
def tune_material_instance(context: Context, asset_path: Name, values: Values) -> Plan:
    """Tweaks a material instance's scalar, colour and texture parameters live, while the game runs in Play. The change
    outlasts Play, and can be taken back once it has ended."""
    instance = assets.resolve(asset_path, unreal.MaterialInstanceConstant)
    wanted = {}
    for title, given in values.items():
        name, kind = parameters.require(instance, title)
        if kind is parameters.SWITCH:
            message = f"{name} is a static switch, and changing it compiles shaders."
            raise Refusal("validation", message, "Set it with set_material_properties, outside Play.")
        wanted[name] = given
    changes, path = planning.set_values(instance, wanted), assets.path_of(instance)
    context.warnings += cautions.about(instance, changes)
    return Plan(changes, lambda _: {"asset_path": path})


@command(Effect.READ, Example({"asset_path": "/Game/Surfaces/MI_Wall"}))
def get_material_parameters(
    context: Context,
    asset_path: Annotated[Name, Arg("A material, an instance or a parameter collection.")],
    limit: Limit = 200,
    cursor: Cursor | None = None,
) -> dict[str, Any]:
    """Lists a material's parameters of every type (scalar, colour, texture, static switch, font, virtual texture and
    more), each with its value, group and description, and whether an instance overrides it."""
    asset = assets.resolve(asset_path, unreal.Object)
    if isinstance(asset, unreal.MaterialParameterCollection):
        listed = parameter_lists.of_collection(asset)
    else:
        listed = parameter_lists.of_material(assets.resolve(asset_path, unreal.MaterialInterface))
    path = assets.path_of(asset)
    if isinstance(asset, unreal.MaterialInstanceConstant):
        for kind in parameters.KINDS.values():
            held = kind.overridden(asset)
            context.seen |= {(path, f"@{kind.name}:{name}"): held.get(name) for name in kind.names(asset)}
    return {"asset_path": path, **page("parameters", listed, dict, limit, cursor)}
