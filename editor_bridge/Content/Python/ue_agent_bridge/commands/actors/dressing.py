"""Which meshes and materials actors show."""

import random
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import unreal

from ...changes import SetValue, planning
from ...engine import actors as level_actors
from ...engine import assets, conversion, identity, plain, slots
from ...errors import Refusal, near_matches
from ...guards.preconditions import NO_PLAY
from ..arguments import ActorNames, Name, Where, chosen_actors, in_words
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg
from .arranging import Seed
from .components import ComponentName, mesh_property, only_component


def _dress(
    context: Context, actors: Sequence[str] | None, where: Where | None, values_for: Callable[[unreal.Actor], Any]
) -> Plan:
    """`where` may sweep up actors that lack the mesh or slot, and those are left out. A named one is refused."""
    chosen, changes = chosen_actors(context, actors, where), list[SetValue]()
    skipped: list[tuple[str, Refusal]] = []
    for actor in chosen:
        try:
            values = values_for(actor)
        except Refusal as refusal:
            if actors or refusal.code != "not_found" or len(skipped) + 1 == len(chosen):
                raise
            skipped.append((actor.get_actor_label(), refusal.with_traceback(None)))
            continue
        changes += planning.set_values(actor, values)
    if skipped:
        context.warnings.append(f"Left out {in_words([label for label, _ in skipped])}. {skipped[0][1].message}")
    counts = {"matched": len(chosen) - len(skipped), "skipped": len(skipped)}
    return Plan(changes, lambda _: counts)


def _mesh_components(actor: unreal.Actor, name: str | None, *, every: bool) -> list[unreal.MeshComponent]:
    if name or not every:
        return [only_component(actor, name, unreal.MeshComponent)]
    parts = level_actors.components_of(actor).values()
    return [part for part in parts if isinstance(part, unreal.MeshComponent) and not part.is_editor_only]


@command(
    Effect.EDIT,
    Example({"actors": ["Crate"], "meshes": ["/Engine/BasicShapes/Sphere"]}),
    needs=[NO_PLAY],
    destructive=True,
    in_batch=True,
)
def assign_mesh(
    context: Context,
    meshes: Annotated[list[Name], Arg("One mesh, or several to pick from at random.", minItems=1, maxItems=100)],
    actors: ActorNames | None = None,
    where: Where | None = None,
    replace: Annotated[Name | None, Arg("Only where this mesh shows. `where.mesh` by default.")] = None,
    component: ComponentName | None = None,
    clear_materials: Annotated[bool, Arg("Drop material overrides, to show the new mesh's own.")] = False,
    seed: Seed = 1,
) -> Plan:
    """Swaps or replaces the static or skeletal mesh that actors show, such as placeholders for final art. They keep
    their place, label and settings."""
    paths = [assets.require(name).path for name in meshes]
    old_name = replace or (where or {}).get("mesh")
    old = assets.require(old_name).path if old_name else None

    def values_for(actor: unreal.Actor) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for part in _mesh_components(actor, component, every=old is not None):
            name, field = part.get_name(), mesh_property(part)
            if field and old in (None, slots.read(part, f":{field}")):
                values |= {f"{name}.override_materials": []} if clear_materials else {}
                values[f"{name}.{field}"] = random.Random(f"{seed}:{identity.remember(actor)}:{name}").choice(paths)
        if not values:
            message = f"{actor.get_actor_label()} does not show {old or 'a mesh asset'}."
            raise Refusal("not_found", message, "list_components gives its meshes.")
        return values

    return _dress(context, actors, where, values_for)


@command(
    Effect.EDIT,
    Example({"actors": ["Crate"], "material": "/Game/Props/M_Unused", "slot": "0"}),
    needs=[NO_PLAY],
    destructive=True,
    in_batch=True,
)
def assign_material(
    context: Context,
    material: Annotated[Name, Arg("A material or instance, or None to go back to the mesh's own.")],
    actors: ActorNames | None = None,
    where: Where | None = None,
    slot: Annotated[Name | None, Arg("A slot's name or index. Every slot if omitted.")] = None,
    replace: Annotated[Name | None, Arg("Only the slots that show this material.")] = None,
    component: ComponentName | None = None,
) -> Plan:
    """Applies or swaps a material on actors, by slot name or index, on all their meshes or one component. The mesh
    asset is unchanged."""
    wanted = plain.to_plain(conversion.to_engine(material, "MaterialInterface", "material"), "MaterialInterface")
    old = assets.resolve(replace, unreal.MaterialInterface) if replace else None

    def values_for(actor: unreal.Actor) -> dict[str, Any]:
        parts, values = _mesh_components(actor, component, every=True), {}
        for part in parts:
            if indices := [i for i in _indices(part, slot) if old is None or part.get_material(i) == old]:
                overrides = dict(enumerate(slots.read(part, ":override_materials"))) | dict.fromkeys(indices, wanted)
                count = max((index + 1 for index, held in overrides.items() if held), default=0)
                values[f"{part.get_name()}.override_materials"] = [overrides.get(index) for index in range(count)]
        if not values:
            which = (f" {slot[:200]!r}" if slot else "") + (f" that shows {replace}" if replace else "")
            raise Refusal(
                "not_found",
                f"{actor.get_actor_label()} has no material slot{which}.",
                "list_components gives its slots.",
                allowed=near_matches(slot or "", (str(n) for part in parts for n in part.get_material_slot_names())),
            )
        return values

    return _dress(context, actors, where, values_for)


def _indices(part: unreal.MeshComponent, slot: str | None) -> list[int]:
    """A slot that is named with digits wins over that index."""
    every = range(part.get_num_materials())
    if slot is None:
        return list(every)
    wanted = slot.strip().casefold()
    named = [index for index, name in enumerate(part.get_material_slot_names()) if str(name).casefold() == wanted]
    return named or [index for index in every if str(index) == wanted]
