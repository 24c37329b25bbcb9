"""Describing a Blueprint, and setting its class defaults."""

from typing import Annotated, Any

import unreal

from ...engine import assets, blueprints, plain, slots, variables
from ...guards.preconditions import NO_PLAY
from ..arguments import Values
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg
from . import shared
from .shared import BlueprintPath

DOOR = "/Game/Blueprints/BP_Door"
NEW = "/Game/Blueprints/BP_Torch"
CREATE = ("create_blueprint", {"asset_path": NEW})


@command(Effect.READ, Example({"asset_path": DOOR}))
def get_blueprint(
    context: Context,
    asset_path: BlueprintPath,
    names: Annotated[list[str] | None, Arg("Only these defaults, such as Mesh.static_mesh.", maxItems=1000)] = None,
) -> dict[str, Any]:
    """Describes a Blueprint: its parent class, components, variables, functions and graphs, and the class defaults
    that it has changed. Before Unreal 5.8 variables cannot be listed, but can be read by name."""
    blueprint = assets.resolve(asset_path, unreal.Blueprint)
    if names:
        return {"asset_path": assets.path_of(blueprint), "values": shared.read_paths(blueprint, names)}
    defaults, listed = blueprints.defaults_of(blueprint), blueprints.variable_names(blueprint, inherited=True)
    return {
        "asset_path": assets.path_of(blueprint),
        "parent": blueprints.parent_of(blueprint),
        "components": [_component(*item) for item in blueprints.components_of(blueprint).items()],
        "variables": listed and [_variable(defaults, name) for name in listed],
        "graphs": blueprints.graph_names(blueprint),
        "values": shared.own_values(defaults),
    }


def _component(name: str, component: blueprints.Component) -> dict[str, Any]:
    kind = component.template.get_class().get_name()
    details = {"inherited": True} if component.is_inherited else {"values": shared.own_values(component.template)}
    return {"name": name, "class": kind, "parent": component.parent or None, **details}


def _variable(defaults: unreal.Object, name: str) -> dict[str, Any]:
    value = plain.for_display(slots.read(defaults, variables.VALUE.slot(name)))
    return {"name": name, "type": variables.type_of(defaults, name), "default": value}


@command(
    Effect.EDIT,
    Example({"asset_path": NEW, "values": {"initial_life_span": 30, "tags": ["Torch"]}}, setup=[CREATE]),
    needs=[NO_PLAY],
    destructive=True,
)
def set_blueprint_defaults(
    context: Context,
    asset_path: BlueprintPath,
    values: Annotated[Values, Arg('Such as {"Health": 100, "Mesh.static_mesh": "/Game/Props/SM_Crate"}.')],
) -> Plan:
    """Sets a Blueprint's class defaults: its variables' default values, and properties of the class and of its
    components. Placed actors that had the old default follow, and are listed in `followers`. To change a variable on
    one placed actor, use set_properties."""
    return shared.defaults_plan(context, assets.resolve(asset_path, unreal.Blueprint), values)
