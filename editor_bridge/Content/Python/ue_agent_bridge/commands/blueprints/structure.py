"""Making a Blueprint, and changing its parent, components, variables and functions."""

from collections.abc import Collection, Iterable, Sequence
from typing import Annotated, Any, NotRequired, TypedDict

import unreal

from ...changes import AddAsset
from ...engine import (
    actors,
    addressing,
    assets,
    blueprint_edits,
    blueprints,
    classes,
    conversion,
    plain,
    slots,
    variables,
)
from ...errors import Refusal
from ...guards import preconditions
from ...guards.preconditions import ASSETS_SCANNED, NO_PLAY, PACKAGE_SNAPSHOT
from ..arguments import Name, in_words
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg
from . import shared
from .defaults import CREATE, NEW
from .shared import BlueprintPath

_FAMILIES = (unreal.Actor, unreal.ActorComponent, unreal.UserWidget, unreal.DataAsset)
_Type = Annotated[Name, Arg("bool, int, float, string, text, name, Vector, Rotator or a class; add [] for an array.")]
_Parameters = Annotated[dict[str, Any], Arg('Types by name, such as {"Amount": "float"}. Needs Unreal 5.8.')]
_Names = Annotated[list[Name], Arg(maxItems=200)]

_Component = TypedDict(
    "_Component",
    {
        "name": Name,
        "class": Annotated[Name, Arg("Such as StaticMeshComponent.")],
        "parent": NotRequired[Annotated[Name, Arg("The component to attach it to. Omit for the root.")]],
        "values": NotRequired[dict[str, Any]],
    },
)


class _Variable(TypedDict):
    name: Name
    type: _Type
    default: NotRequired[Any]
    instance_editable: NotRequired[Annotated[bool, Arg("Whether a placed actor can have its own. Default true.")]]


class _Function(TypedDict):
    name: Name
    inputs: NotRequired[_Parameters]
    outputs: NotRequired[_Parameters]


@command(Effect.EDIT, Example(CREATE[1]), needs=[NO_PLAY, ASSETS_SCANNED], in_batch=True, makes_asset=True)
def create_blueprint(
    context: Context,
    asset_path: Annotated[Name, Arg("The new asset, such as /Game/Blueprints/BP_Torch.")],
    parent: Annotated[Name, Arg("A class, such as Actor, Pawn or ActorComponent, or another Blueprint.")] = "Actor",
) -> Plan:
    """Creates a Blueprint class, or a child of another Blueprint. Fill it with edit_blueprint, and place it with
    spawn_actor. It stays unsaved until save_assets."""
    path, kind = assets.new_path(asset_path), classes.resolve(parent, unreal.Object)
    change = AddAsset.planned(path, blueprint_edits.make_blueprint, parent=kind.get_path_name())
    return Plan([change], lambda _: {"asset_path": path})


@command(
    Effect.EDIT,
    Example(
        {
            "asset_path": NEW,
            "add_components": [{"name": "Flame", "class": "PointLightComponent", "values": {"intensity": 800}}],
            "add_variables": [{"name": "Fuel", "type": "float", "default": 60}],
            "add_functions": [{"name": "Extinguish"}],
        },
        setup=[CREATE],
    ),
    needs=[NO_PLAY, ASSETS_SCANNED, PACKAGE_SNAPSHOT],
    destructive=True,
)
def edit_blueprint(
    context: Context,
    asset_path: BlueprintPath,
    parent: Annotated[Name | None, Arg("A new parent class.")] = None,
    add_components: Annotated[list[_Component] | None, Arg(maxItems=200)] = None,
    add_variables: Annotated[list[_Variable] | None, Arg(maxItems=200)] = None,
    add_functions: Annotated[list[_Function] | None, Arg(maxItems=200)] = None,
    remove_components: _Names | None = None,
    remove_variables: Annotated[_Names | None, Arg("Needs Unreal 5.8. Their nodes go too.")] = None,
    remove_functions: _Names | None = None,
) -> Plan:
    """Adds or removes a Blueprint's components, variables and functions, or reparents it, then compiles it and gives
    the errors. Put all the changes into one call."""
    if not any(
        (parent, add_components, add_variables, add_functions, remove_components, remove_variables, remove_functions)
    ):
        raise Refusal("invalid_arguments", "There is nothing to change.", "Give something to add or to remove.")
    if remove_variables or any(function.get("inputs") or function.get("outputs") for function in add_functions or ()):
        preconditions.require([preconditions.engine_at_least("5.8")], context.history.watcher.facts)
    blueprint = assets.resolve(asset_path, unreal.Blueprint)
    draft = _Draft(blueprint)
    shared.require_unlocked(context, draft.placed)
    remove = draft.removals(remove_components or [], remove_variables or [], remove_functions or [])
    arguments: dict[str, Any] = {
        "parent": draft.parent(parent) if parent else "",
        "components": [draft.component(wanted) for wanted in add_components or ()],
        "new_variables": [draft.variable(wanted) for wanted in add_variables or ()],
        "functions": [draft.function(wanted) for wanted in add_functions or ()],
    }
    added = [member["name"] for key in ("components", "new_variables", "functions") for member in arguments[key]]
    deeds = {"Add": added, "Remove": draft.removed, "Reparent to": [arguments["parent"]] if parent else []}
    summary = "; ".join(f"{verb} {in_words(names)}" for verb, names in deeds.items() if names)
    operation = blueprint_edits.restructure_blueprint
    return shared.snapshot_edit(context, blueprint, operation, summary, remove=remove, values=draft.values, **arguments)


class _Draft:
    """Checks each part of an edit against the Blueprint as the earlier parts would leave it."""

    def __init__(self, blueprint: unreal.Blueprint) -> None:
        self._blueprint, self._defaults = blueprint, blueprints.defaults_of(blueprint)
        self._components = blueprints.components_of(blueprint)
        self._can_hold = {n for n, c in self._components.items() if isinstance(c.template, unreal.SceneComponent)}
        self._taken = {name.lower() for name in (*self._components, *blueprints.graph_names(blueprint))}
        self.placed = blueprints.placed(blueprint)
        self.removed: list[str] = []
        self.values: dict[str, Any] = {}

    def _claim(self, name: str) -> str:
        is_freed = name.strip().lower() in map(str.lower, self.removed)
        return shared.claim_name(name, self._taken, lambda n: not is_freed and addressing.has_member(self._defaults, n))

    def removals(self, components: list[str], names: list[str], functions: list[str]) -> dict[str, list[str]]:
        blueprint = self._blueprint
        graphs = set(blueprints.graph_names(blueprint)) - {"EventGraph", "UserConstructionScript"}
        remove = {
            "components": _among(components, [n for n, c in self._components.items() if c.can_be_removed], "component"),
            "variables": _among(names, blueprints.variable_names(blueprint, inherited=False) or [], "variable"),
            "functions": _among(functions, graphs, "function"),
        }
        for name in remove["components"]:
            component = self._components[name]
            template, placed_name = slots.properties(component.template), component.name_when_placed
            parts = ((actor, actors.components_of(actor).get(placed_name)) for actor in self.placed)
            _require_none_own(name, (a for a, part in parts if part and _differs(slots.properties(part), template)))
        for name in remove["variables"]:
            slot = variables.VALUE.slot(name)
            default = slots.read(self._defaults, slot)
            _require_none_own(name, (a for a in self.placed if not plain.same(slots.read(a, slot), default)))
        self.removed = [name for listed in remove.values() for name in listed]
        self._taken -= {name.lower() for name in self.removed}
        self._can_hold -= set(self.removed)
        return remove

    def parent(self, name: str) -> str:
        """The engine checks nothing here, and crashes on a ring."""
        family = next((base for base in _FAMILIES if isinstance(self._defaults, base)), type(self._defaults))
        new, old = classes.resolve(name, family), blueprints.parent_of(self._blueprint)
        if unreal.MathLibrary.class_is_child_of(new, blueprints.class_of(self._blueprint)):
            raise Refusal("validation", "The Blueprint would be its own ancestor.", "Choose another parent.")
        if new.get_path_name() == old:
            raise Refusal("validation", f"Its parent is {new.get_name()} already.", "Leave `parent` out.")
        if self.placed and not unreal.MathLibrary.class_is_child_of(new, classes.resolve(old, unreal.Object)):
            labels = in_words([actor.get_actor_label() for actor in self.placed])
            message = f"{new.get_name()} does not derive from {old}, so {labels} could lose values for good."
            raise Refusal("referenced", message, "Choose a class that does, or ask the person to reparent it.")
        return new.get_path_name()

    def component(self, wanted: _Component) -> dict[str, Any]:
        if not isinstance(self._defaults, unreal.Actor):
            raise Refusal("validation", "Only a Blueprint of an actor has components.", "Leave them out.")
        spelled = wanted["class"]
        spelled += "Component" if classes.native(f"{spelled}Component") else ""
        kind = classes.resolve(spelled, unreal.ActorComponent)
        sample, name = classes.sample_of(kind), self._claim(wanted["name"])
        parent = _among([wanted["parent"]], self._can_hold, "parent component")[0] if "parent" in wanted else ""
        if isinstance(sample, unreal.SceneComponent):
            self._can_hold.add(name)
        elif parent:
            raise Refusal("validation", f"A {kind.get_name()} has no position to attach.", "Leave `parent` out.")
        for path, given in wanted.get("values", {}).items():
            addressing.assignments(sample, path, given, {})
            self.values[f"{name}.{path}"] = given
        return {"name": name, "class": kind.get_path_name(), "parent": parent}

    def variable(self, wanted: _Variable) -> dict[str, Any]:
        name, type_name = self._claim(wanted["name"]), blueprint_edits.pin_type(wanted["type"])[1]
        if wanted.get("default") is not None:
            value = conversion.to_engine(wanted["default"], type_name, name)
            if any(isinstance(item, unreal.Actor) for item in (value if isinstance(value, list) else [value])):
                raise Refusal("validation", "A default cannot be a placed actor.", "Set it on each placed actor.")
            self.values[name] = wanted["default"]
        return {"name": name, "type": wanted["type"], "instance_editable": wanted.get("instance_editable", True)}

    def function(self, wanted: _Function) -> dict[str, Any]:
        taken = {"execute", "then"}
        sides = {
            side: {shared.claim_name(name, taken, lambda _: False): str(kind) for name, kind in listed.items()}
            for side, listed in (("inputs", wanted.get("inputs", {})), ("outputs", wanted.get("outputs", {})))
        }
        for type_name in (*sides["inputs"].values(), *sides["outputs"].values()):
            blueprint_edits.pin_type(type_name)
        return {"name": self._claim(wanted["name"]), **sides}


def _among(names: Sequence[str], known: Collection[str], what: str) -> list[str]:
    own = {name.lower(): name for name in known}
    for name in (name for name in names if name.strip().lower() not in own):
        message = f"The Blueprint has no {what} {name[:200]!r} that can be used here."
        raise Refusal("not_found", message, "Name one of those allowed.", allowed=sorted(known)[:50])
    return list(dict.fromkeys(own[name.strip().lower()] for name in names))


def _differs(held: dict[str, Any], template: dict[str, Any]) -> bool:
    """A value that leads to a part of the actor or the template differs without anyone having set it."""
    plain_slots = (slot for slot, value in template.items() if not (isinstance(value, str) and ":" in value))
    return any(not plain.same(held.get(slot), template[slot]) for slot in plain_slots)


def _require_none_own(name: str, placed: Iterable[unreal.Actor]) -> None:
    if labels := [actor.get_actor_label() for actor in placed]:
        message = f"{in_words(labels)} would lose values of their own for {name}, which no rollback brings back."
        raise Refusal("referenced", message, "Set those to the Blueprint's defaults first, or ask the person.")
