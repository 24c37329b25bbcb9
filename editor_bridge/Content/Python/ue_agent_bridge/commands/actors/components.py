"""Listing, adding and removing the components of actors in the level."""

import itertools
import re
from typing import Annotated, Any, TypeVar

import unreal

from ...changes import SetValue, planning
from ...engine import actors as level_actors
from ...engine import addressing, classes, components, hierarchy, identity, plain, reflection, slots, spelling
from ...errors import Refusal, near_matches
from ...guards.preconditions import COMPONENT_RETURN, NO_PLAY
from ..arguments import ActorNames, Cursor, Limit, Name, Values, Where, chosen_actors, in_words, page
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg

ComponentName = Annotated[Name, Arg("A component's name, as list_components shows it.")]

_Component = TypeVar("_Component", bound=unreal.ActorComponent)
_GOOD_NAME = re.compile(r"[A-Za-z]\w{0,99}", re.ASCII)
_MOBILITIES = ("STATIC", "STATIONARY", "MOVABLE")
_GLOW = {"actors": ["Crate"], "class": "PointLight", "name": "Glow", "values": {"intensity": 800}}


def find_component(actor: unreal.Actor, name: str) -> unreal.Object:
    """By its own name, or by that of the actor's property for it."""
    shown = addressing.components(actor)
    known = {"root_component": actor.root_component, **shown, **level_actors.components_of(actor)}
    found = known.get(name) or {spelling.fold(own): part for own, part in known.items()}.get(spelling.fold(name))
    if found is None:
        message = f"{actor.get_actor_label()} has no component {name[:200]!r}."
        raise Refusal("not_found", message, "list_components shows them.", allowed=near_matches(name, shown))
    return found


def only_component(actor: unreal.Actor, name: str | None, kind: type[_Component]) -> _Component:
    parts = [find_component(actor, name)] if name else list(level_actors.components_of(actor).values())
    fitting = [part for part in parts if isinstance(part, kind) and (name or not part.is_editor_only)]
    if len(fitting) > 1:
        message = f"{actor.get_actor_label()} has {len(fitting)} of the kind {kind.__name__}."
        raise Refusal("ambiguous", message, "Give `component`.", allowed=[part.get_name() for part in fitting[:25]])
    if not fitting:
        message = f"{actor.get_actor_label()} has no {kind.__name__}{f' named {name}' if name else ''}."
        raise Refusal("not_found", message, "list_components shows what it has.")
    return fitting[0]


def mesh_property(part: unreal.Object) -> str | None:
    known = reflection.properties_of(type(part))
    return next((name for name in ("static_mesh", "skeletal_mesh_asset") if name in known), None)


@command(Effect.READ, Example({"actor": "Crate"}), needs=[NO_PLAY])
def list_components(
    context: Context, actor: Annotated[Name, Arg("An id or label.")], limit: Limit = 100, cursor: Cursor | None = None
) -> dict[str, Any]:
    """Lists an actor's components with their hierarchy, meshes and material slots, and which can be removed."""
    owner = level_actors.resolve(actor)
    parts, added = addressing.components(owner), components.added_to(owner)
    shown_as = {part.get_name(): name for name, part in parts.items()}

    def show(name: str) -> dict[str, Any]:
        part = parts[name]
        row: dict[str, Any] = {"name": name, "class": part.get_class().get_name()}
        row |= {"parent": shown_as.get(components.parent_name(part)), "removable": part.get_name() in added}
        if isinstance(part, unreal.SceneComponent):
            row |= {field: slots.read(part, f":{field}") for field in slots.TRANSFORM_PROPERTIES.values()}
        if mesh := mesh_property(part):
            row["mesh"] = slots.read(part, f":{mesh}")
        return row | ({"materials": _materials(part)} if isinstance(part, unreal.MeshComponent) else {})

    return page("components", list(parts), show, limit, cursor)


def _materials(part: unreal.MeshComponent) -> list[dict[str, Any]]:
    names = dict(enumerate(map(str, part.get_material_slot_names())))
    overrides = dict(enumerate(slots.read(part, ":override_materials")))
    return [
        {
            "index": index,
            "slot": names.get(index),
            "material": plain.to_plain(part.get_material(index), "MaterialInterface"),
            "overridden": overrides.get(index) is not None,
        }
        for index in range(part.get_num_materials())
    ]


@command(Effect.EDIT, Example(_GLOW), needs=[NO_PLAY], in_batch=True)
def add_component(
    context: Context,
    class_: Annotated[Name, Arg("Such as PointLight, StaticMesh, Box or Spline, or a Blueprint component.")],
    actors: ActorNames | None = None,
    where: Where | None = None,
    name: Annotated[Name | None, Arg("Its properties are then <name>.<property>.")] = None,
    parent: Annotated[ComponentName | None, Arg("The component to attach it to. The root by default.")] = None,
    values: Annotated[Values | None, Arg('Its first values: {"relative_location": [0, 0, 80]}.')] = None,
) -> Plan:
    """Adds a component, such as a light, a mesh or a collision box, to placed actors. Their Blueprint is unchanged."""
    kind = classes.resolve(
        f"{class_}Component" if classes.native(f"{class_}Component") else class_, unreal.ActorComponent
    )
    sample = _sample_of(kind)
    given: dict[str, Any] = {}
    for path, value in (values or {}).items():
        given |= {wanted.slot: wanted.value for wanted in addressing.assignments(sample, path, value, given)}
    chosen, changes = chosen_actors(context, actors, where), []
    for actor in chosen:
        first = {slot.removeprefix(":"): value for slot, value in given.items()}
        holder = _holder(actor, parent) if isinstance(sample, unreal.SceneComponent) else None
        if holder is not None:
            # Nothing can be more static than what it hangs on.
            own = first.get("mobility") or slots.read(sample, ":mobility")
            first["mobility"] = max(own, slots.read(holder, ":mobility"), key=_MOBILITIES.index)
        elif parent:
            raise Refusal("validation", f"A {kind.get_name()} has no position to attach.", "Leave `parent` out.")
        below = holder.get_name() if holder is not None and holder != actor.root_component else ""
        part = components.described(kind.get_path_name(), below, first)
        changes += planning.set_parts(actor, components.ADDED, {_free_name(actor, name, kind): part})
    return Plan(changes, lambda _: {"matched": len(chosen), "name": changes[0].name})


def _sample_of(kind: unreal.Class) -> unreal.Object:
    sample = classes.sample_of(kind)
    if type(sample).__name__ == "ChildActorComponent":
        hint = "Spawn the actor, and attach it with attach_actors."
        raise Refusal("unsupported", "Python cannot remove a ChildActorComponent again.", hint)
    return sample


def _holder(actor: unreal.Actor, parent: str | None) -> unreal.SceneComponent:
    return only_component(actor, parent, unreal.SceneComponent) if parent else hierarchy.root_of(actor)


def _free_name(actor: unreal.Actor, wanted: str | None, kind: unreal.Class) -> str:
    taken = {*map(spelling.fold, [*level_actors.components_of(actor), *reflection.properties_of(type(actor)), "None"])}
    if wanted is None:
        stem = kind.get_name().removesuffix("_C").removesuffix("Component")
        names = (f"{stem}{number if number > 1 else ''}" for number in itertools.count(1))
        return next(name for name in names if spelling.fold(name) not in taken)
    if not _GOOD_NAME.fullmatch(name := wanted.strip()):
        hint = "Use up to 100 letters, digits and underscores, with a letter first."
        raise Refusal("validation", f"{name[:100]!r} cannot be a component's name.", hint)
    if spelling.fold(name) in taken:
        message = f"{actor.get_actor_label()} already has a component or property named {name}."
        raise Refusal("validation", message, "Choose another name, or leave it out.")
    return name


@command(
    Effect.EDIT,
    Example({"actors": ["Crate"], "component": "Glow"}, setup=[("add_component", _GLOW)]),
    needs=[NO_PLAY, COMPONENT_RETURN],
    destructive=True,
    in_batch=True,
)
def remove_component(
    context: Context, component: ComponentName, actors: ActorNames | None = None, where: Where | None = None
) -> Plan:
    """Removes or deletes a component that was added to placed actors, but none of their class's or Blueprint's own."""
    chosen = chosen_actors(context, actors, where)
    return Plan(
        [_removal(actor, find_component(actor, component)) for actor in chosen], lambda _: {"matched": len(chosen)}
    )


def _removal(actor: unreal.Actor, part: unreal.Object) -> SetValue:
    name = part.get_name()
    title, reference = f"{name} of {actor.get_actor_label()}", f"{identity.remember(actor)}:{name}"
    if not (changes := planning.set_parts(actor, components.ADDED, {name: None})):
        hint = "Hide it with set_properties, or remove it from the Blueprint."
        raise Refusal("validation", f"{title} is the root, or belongs to the actor's class.", hint)
    if attached := components.dependants(actor, name):
        raise Refusal("referenced", f"{title} holds {in_words(attached)}.", "Remove or detach those first.")
    # A copy would come back without the objects inside it, and nothing would refer to it.
    inside = re.compile(re.escape(reference) + r"\b")
    if users := [slots.display_name(slot) for slot, held in slots.describe(actor).items() if inside.search(str(held))]:
        raise Refusal("referenced", f"{in_words(users)} refers to {title}, or into it.", "Clear that first.")
    return changes[0]
