"""What the commands on Blueprints and on widgets have in common."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

import unreal

from ...changes import Change, EditPackage, planning
from ...engine import addressing, assets, blueprints, identity, partition, plain, slots, templates
from ...errors import Refusal
from ..arguments import Name
from ..context import Context
from ..declare import Plan
from ..schema import Arg

BlueprintPath = Annotated[Name, Arg("The Blueprint, such as /Game/Blueprints/BP_Door.")]
_MOST_LABELS = 50


def require_unlocked(context: Context, placed: Iterable[unreal.Actor]) -> None:
    for actor in placed:
        if lock := context.locks.on_actor(actor) or context.locks.on_path(actor.get_package().get_name()):
            raise replace(lock, through="would change with its Blueprint").refusal()


def snapshot_edit(
    context: Context, blueprint: unreal.Blueprint, operation: Callable[..., Any], summary: str, **arguments: Any
) -> Plan:
    """The reply has what the operation returns, the compiler's report among it."""
    path = assets.path_of(blueprint)

    def describe(changes: Sequence[Change]) -> dict[str, Any]:
        assert isinstance(changes[0], EditPackage)
        result = changes[0].result or {}
        if result.get("compiled") is False:
            context.warnings.append(f"{path} does not compile: see `errors`. Play will stop at a dialog about it.")
        context.warnings += [f"Skipped, and the rest was done: {problem}" for problem in result.get("skipped", ())]
        return {"asset_path": path, **result}

    return Plan([EditPackage.planned(blueprint, operation, summary, **arguments)], describe)


def defaults_plan(context: Context, blueprint: unreal.Blueprint, values: Mapping[str, Any]) -> Plan:
    changes = planning.set_parts(blueprint, templates.DEFAULT, templates.assignments(blueprint, values))
    placed = {identity.remember(actor): actor for actor in blueprints.placed(blueprint)}
    followers, planned = {}, []
    for change, slot in zip(changes, templates.slots_when_placed(blueprint, [c.name for c in changes]), strict=True):
        pinned = {}
        for name, held in _values_in(placed, slot).items():
            if plain.same(held, change.before):
                followers[name] = placed[name]
                context.seen[name, slot] = change.after
            elif plain.same(held, change.after):
                pinned[name] = [slot, held]
        planned.append(replace(change, name=templates.display_name(change.name), pinned=pinned or None))
    require_unlocked(context, followers.values())
    context.warnings += (
        partition.coverage_notes() if isinstance(blueprints.defaults_of(blueprint), unreal.Actor) else []
    )
    labels = sorted(actor.get_actor_label() for actor in followers.values())
    data = {"asset_path": assets.path_of(blueprint), "followers": labels[:_MOST_LABELS], "follower_count": len(labels)}
    return Plan(planned, lambda _: data)


def _values_in(placed: Mapping[str, unreal.Actor], slot: str) -> dict[str, Any]:
    """Without the actors that lack the component, as they do until the Blueprint is compiled."""
    component = "" if slot.startswith("@") else slot.partition(":")[0]
    having = (item for item in placed.items() if not component or unreal.find_object(item[1], component))
    return {name: slots.read(actor, slot) for name, actor in having}


def own_values(holder: unreal.Object, but: Sequence[str] = ()) -> dict[str, Any]:
    """Those that differ from its native class's."""
    native = slots.properties(unreal.get_default_object(type(holder)))
    held = slots.properties(holder).items()
    differing = ((slot[1:], value) for slot, value in held if not plain.same(value, native.get(slot)))
    return {name: plain.for_display(value) for name, value in differing if name not in but}


def read_paths(blueprint: unreal.Blueprint, paths: Sequence[str]) -> dict[str, Any]:
    holders = templates.holders_of(blueprint)
    places = {path: templates.locate(blueprint, holders, path) for path in paths}
    return {path: addressing.read(holders[holder], rest)[0] for path, (holder, rest) in places.items()}


def claim_name(name: str, taken: set[str], is_property: Callable[[str], bool]) -> str:
    """`taken` has names in lower case, and gains this one."""
    name = blueprints.require_member_name(name)
    if name.lower() in taken or is_property(name):
        raise Refusal("validation", f"The Blueprint already has something named {name}.", "Choose another name.")
    taken.add(name.lower())
    return name
