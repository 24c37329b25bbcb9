"""Making many actors at once: copies, grids, scatters and rows along a spline."""

import itertools
import random
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any

import unreal

from ...changes import AddActor, Change
from ...engine import actors as level_actors
from ...engine import addressing, assets, bounds, geometry, hierarchy, identity, partition, slots, traces
from ...engine.geometry import Point
from ...errors import Refusal
from ...guards import limits, locks
from ...guards.preconditions import NO_PLAY
from ..arguments import ActorNames, Name, Scale, Where, chosen_actors
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg
from . import layouts
from .arranging import Jitter, ScaleRange, Seed, Tilt, Transform, Variation, YawRange, resting_on
from .basics import short_name, spawn_source
from .layouts import Along, Count, Grid, Scatter, Spot, Vector


class _FreeLabels:
    """Numbers labels, past those that are in use."""

    def __init__(self) -> None:
        self._taken = {actor.get_actor_label().casefold() for actor in identity.all_actors()}
        self._numbers: dict[str, Iterator[int]] = {}

    def after(self, stem: str, first: int) -> str:
        labels = (f"{stem}{number}" for number in self._numbers.setdefault(stem, itertools.count(first)))
        label = addressing.label(next(label for label in labels if label.casefold() not in self._taken))
        self._taken.add(label.casefold())
        return label


def _made(changes: Sequence[Change]) -> dict[str, Any]:
    return {"placed": len(changes), "first_label": changes[0].label, "last_label": changes[-1].label}


@command(
    Effect.EDIT,
    Example(
        {
            "sources": ["/Game/Props/SM_Crate"],
            "grid": {"center": {"y": 600}, "columns": 2, "spacing": {"x": 300}},
            "label": "Pillar",
            "folder": "Hall",
            "yaw_range": [-5, 5],
        }
    ),
    needs=[NO_PLAY],
    in_batch=True,
)
def place_actors(
    context: Context,
    sources: Annotated[list[Name], Arg("Meshes or classes, picked at random.", minItems=1, maxItems=100)],
    grid: Grid | None = None,
    scatter: Scatter | None = None,
    along: Along | None = None,
    points: Annotated[list[Vector] | None, Arg(minItems=1, maxItems=layouts.MOST_SPOTS)] = None,
    label: Annotated[Name | None, Arg("Gets a number.")] = None,
    folder: str | None = None,
    scale: Scale | None = None,
    yaw_range: YawRange | None = None,
    tilt: Tilt | None = None,
    scale_range: ScaleRange | None = None,
    jitter: Jitter | None = None,
    seed: Seed = 1,
    on_ground: Annotated[bool, Arg("Drop each onto what is below its spot.")] = False,
    align_to_slope: Annotated[bool, Arg("Drop each, and lean it with the ground.")] = False,
) -> Plan:
    """Places many actors in one step: in a `grid` (a row, array or colonnade), by random `scatter` (rocks, trees),
    `along` a spline (a fence), or at `points`."""
    if sum(layout is not None for layout in (grid, scatter, along, points)) != 1:
        hint = "Give exactly one of `grid`, `scatter`, `along` and `points`."
        raise Refusal("invalid_arguments", "It is not clear where the actors go.", hint)
    resolved, dice = [spawn_source(source) for source in sources], random.Random(seed)
    spots = _spots(grid, scatter, along, points, dice)
    limits.require_few_actors(len(spots), context.settings)
    variation, labels = Variation(yaw_range, tilt, scale_range, jitter), _FreeLabels()
    boxes = {source: _box_of(source) for source in resolved}
    blank, size, changes = AddActor.planned(""), geometry.given(scale, 1.0)._asdict(), []
    for spot in spots:
        source = dice.choice(resolved)
        plain = {"location": spot.location._asdict(), "rotation": geometry.facing(spot.yaw), "scale": size}
        transform = {part: geometry.tidy(axes) for part, axes in plain.items()} | variation.of(plain, dice)
        if (on_ground or align_to_slope) and not _drop(transform, boxes[source], align_to_slope):
            continue
        name = labels.after(f"{(label or short_name(source).removesuffix('_C')).strip()}_", 1)
        placement = {**transform, "label": name, **({"folder": addressing.folder(folder)} if folder else {})}
        changes.append(replace(blank, label=name, source=source, placement=placement))
    if missed := len(spots) - len(changes):
        problem = f"There is no ground under {missed} of the {len(spots)} spots."
        hint = " ".join(["The spots must be above it.", *partition.coverage_notes()])
        if not changes:
            raise Refusal("not_found", problem, hint)
        context.warnings.append(f"{problem} Those are left out. {hint}")
    return Plan(changes, _made)


def _spots(
    grid: Grid | None, scatter: Scatter | None, along: Along | None, points: list[Vector] | None, dice: random.Random
) -> list[Spot]:
    if grid is not None:
        return layouts.in_grid(grid)
    if scatter is not None:
        return layouts.scattered(scatter, dice)
    return layouts.on_spline(along) if along is not None else [Spot(geometry.given(point)) for point in points or ()]


def _box_of(source: str) -> bounds.Box:
    """A class has no size until it is spawned, so it stands on its pivot."""
    asset = None if "." in source else assets.load(source)
    return bounds.of_mesh(asset) if hasattr(asset, "get_bounds") else bounds.Box(Point(), Point())


def _drop(transform: Transform, box: bounds.Box, align: bool) -> bool:
    """Puts it on the ground, if there is any. A spot that lies right on the surface counts as above it."""
    ground = traces.ground_under(geometry.moved(geometry.given(transform["location"]), geometry.UP))
    if ground is None:
        return False
    rotation, size = geometry.facing(0) if align else transform["rotation"], geometry.given(transform["scale"])
    depth = -min(geometry.turned(geometry.scaled(corner, size), rotation).z for corner in box.corners)
    for part, axes in resting_on(ground, depth, transform["rotation"]["yaw"] if align else None).items():
        transform[part] |= axes
    return True


@command(Effect.EDIT, Example({"actors": ["Crate"], "offset": {"y": 150}, "count": 2}), needs=[NO_PLAY], in_batch=True)
def duplicate_actors(
    context: Context,
    actors: ActorNames | None = None,
    where: Where | None = None,
    offset: Annotated[Vector | None, Arg("From each copy to the next, in world space.")] = None,
    count: Count = 1,
    with_children: Annotated[bool, Arg("Also copy all that is attached to them.")] = False,
    folder: Annotated[str | None, Arg("Outliner folder, if not the original's.")] = None,
) -> Plan:
    """Duplicates, copies or clones actors with all their settings, once or as a repeated row. A copy is attached to
    the copy of its parent, or else to the same parent."""
    chosen = chosen_actors(context, actors, where)
    originals = hierarchy.with_descendants(chosen) if with_children else chosen
    originals.sort(key=lambda actor: len(list(hierarchy.ancestors(actor))))
    layouts.require_few(len(originals) * count)
    for actor in originals:
        if lock := context.locks.on_actor(actor, ignoring_tag=True):
            raise replace(lock, through="so would its copy be, which could then not be taken back").refusal()
    blank, labels, changes = AddActor.planned(""), _FreeLabels(), []
    parents = {actor.get_attach_parent_actor() for actor in originals}
    for number in range(1, count + 1):
        # A child's change must name its parent's copy, so that one gets its id ahead.
        ids = {actor: uuid.uuid4().hex.upper() for actor in originals if actor in parents}
        shift = geometry.moved(Point(), geometry.given(offset), number)
        for actor in originals:
            name = labels.after(actor.get_actor_label().rstrip("0123456789"), 2)
            attachment, transform = _place_of_copy(actor, shift, ids, blank.sublevel)
            own_folder = level_actors.folder_of(actor) if folder is None else addressing.folder(folder)
            tags = [str(tag) for tag in actor.tags if not locks.is_the_tag(tag)]
            copy = replace(
                blank,
                thing=ids.get(actor, ""),
                label=name,
                original=identity.remember(actor),
                placement={**transform, "label": name, "folder": own_folder},
                values={slots.ATTACHMENT: attachment, locks.TAGS_SLOT: tags},
            )
            changes.append(copy)
    return Plan(changes, _made)


def _place_of_copy(
    actor: unreal.Actor, shift: Point, ids: dict[unreal.Actor, str], sublevel: str
) -> tuple[dict[str, str] | None, Transform]:
    """Its attachment, and its transform relative to that."""
    parent, attachment = actor.get_attach_parent_actor(), slots.read(actor, slots.ATTACHMENT)
    if parent in ids:
        own = {part: slots.read(actor, slots.transform_slot(actor, part)) for part in slots.TRANSFORM_PROPERTIES}
        return {**attachment, "parent": ids[parent]}, own
    if parent is not None and level_actors.sublevel_of(parent) == sublevel:
        return attachment, hierarchy.relative_transform(actor, parent, attachment["socket"], shift)
    hierarchy.root_of(actor)
    world = slots.world_transform(actor)
    return None, world | {"location": geometry.moved(geometry.given(world["location"]), shift)._asdict()}
