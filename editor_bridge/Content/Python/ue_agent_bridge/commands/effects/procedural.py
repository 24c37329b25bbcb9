"""PCG: making and reading graphs, giving one to an actor, and running it."""

import time
from collections.abc import Callable, Generator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, TypedDict

import unreal

from ...changes import AddAsset, planning
from ...engine import actors as level_actors
from ...engine import assets, editor, identity, packages, pcg
from ...errors import Refusal, engine_error, near_matches
from ...guards.preconditions import ASSETS_SCANNED, NO_PLAY, plugin
from ..arguments import ActorNames, Cursor, Limit, Name, Where, chosen_actors, page
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg

_PCG = plugin("PCG")
_Title = Annotated[str, Arg(minLength=1, maxLength=200)]


class _Named(TypedDict):
    name: _Title
    type: Annotated[Name, Arg("Such as GetLandscape, SurfaceSampler, TransformPoints or StaticMeshSpawner.")]


class Node(_Named, total=False):
    settings: Annotated[dict[str, Any], Arg("By dotted path.")]


_Ends = TypedDict("_Ends", {"from": Annotated[str, Arg("A node's name, or Input.")], "to": str})


class Edge(_Ends, total=False):
    from_pin: Annotated[str, Arg("Omit for the first.")]
    to_pin: str


_GRAPH = "/Game/Effects/PCG_Crates"
_MESHES = {"mesh_selector_parameters.mesh_entries": [{"descriptor": {"static_mesh": "/Game/Props/SM_Crate"}}]}
_CREATE = {
    "asset_path": _GRAPH,
    "nodes": [
        {"name": "Grid", "type": "CreatePointsGrid", "settings": {"cell_size": {"x": 250}}},
        {"name": "Crates", "type": "StaticMeshSpawner", "settings": _MESHES},
    ],
    "edges": [{"from": "Grid", "to": "Crates"}, {"from": "Crates", "to": "Output"}],
}
_SETUP: list[tuple[str, dict[str, Any]]] = [
    ("create_pcg_graph", _CREATE),
    ("spawn_actor", {"source": "PCGVolume", "label": "Yard"}),
]
_ASSIGN = {"actors": ["Yard"], "graph": _GRAPH}


@command(Effect.EDIT, Example(_CREATE), needs=[NO_PLAY, ASSETS_SCANNED, _PCG])
def create_pcg_graph(
    context: Context,
    asset_path: Name,
    nodes: Annotated[list[Node], Arg(maxItems=200)],
    edges: Annotated[list[Edge], Arg(maxItems=1000)],
) -> Plan:
    """Builds a procedural content generation (PCG) graph in one call, such as one that scatters trees or rocks. It has
    the nodes Input and Output already. A dry run cannot check the pins."""
    path = assets.new_path(asset_path)
    names = [pcg.INPUT, pcg.OUTPUT, *(node["name"] for node in nodes)]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise Refusal("validation", f"Two nodes are named {repeated[0]!r}.", "Input and Output exist already.")
    if unknown := [name for edge in edges for name in (edge["from"], edge["to"]) if name not in names]:
        message = f"An edge names {unknown[0][:200]!r}, which is no node."
        raise Refusal("validation", message, "Use the names in `nodes`.", allowed=near_matches(unknown[0], names))
    try:
        TopologicalSorter(pcg.sources_of(edges)).prepare()
    except CycleError as error:
        raise Refusal("validation", f"{' > '.join(error.args[1])} is a loop.", "Remove one of its edges.") from None
    planned = [{"settings": {}, **node} for node in nodes]
    for node in nodes:
        blank = pcg.settings_class(node["type"])()
        for name, value in node.get("settings", {}).items():
            pcg.converted(blank, name, value)
    change = AddAsset.planned(path, pcg.make_pcg_graph, nodes=planned, edges=edges)
    return Plan([change], lambda _: {"asset_path": path})


@command(Effect.READ, Example({"asset_path": _GRAPH}, setup=_SETUP[:1]), needs=[_PCG])
def get_pcg_graph(
    context: Context, asset_path: Name, limit: Limit = 100, cursor: Cursor | None = None
) -> dict[str, Any]:
    """Reads a procedural (PCG) graph as create_pcg_graph takes it: its nodes, with the settings that are not at their
    defaults, and the edges into those nodes."""
    outline = pcg.outline(assets.resolve(asset_path, unreal.PCGGraph))
    shown = page("nodes", outline["nodes"], dict, limit, cursor)
    names = {pcg.OUTPUT if shown["next_cursor"] is None else None, *(node["name"] for node in shown["nodes"])}
    return {**shown, "edges": [edge for edge in outline["edges"] if edge["to"] in names]}


def _component(actor: unreal.Actor) -> "unreal.PCGComponent":
    if component := pcg.component_of(actor):
        return component
    raise Refusal("validation", f"{actor.get_actor_label()} has no PCG component.", "spawn_actor places a PCGVolume.")


@command(Effect.EDIT, Example(_ASSIGN, setup=_SETUP), needs=[NO_PLAY, _PCG], in_batch=True)
def assign_pcg_graph(
    context: Context, graph: Name, actors: ActorNames | None = None, where: Where | None = None
) -> Plan:
    """Gives a procedural graph to PCG volumes, or to other actors with a PCG component. generate_pcg then runs it."""
    path = assets.path_of(assets.resolve(graph, unreal.PCGGraphInterface))
    chosen = [actor for actor in chosen_actors(context, actors, where) if _component(actor)]
    changes = [change for actor in chosen for change in planning.set_parts(actor, pcg.ASSIGNMENT, {"graph": path})]
    if taken := next((change for change in changes if change.before), None):
        raise Refusal(
            "validation",
            f"{taken.label} has the graph {taken.before}, and its overrides of that graph could not be brought back.",
            "Place another PCGVolume, or take back the step that gave it that graph.",
        )
    return Plan(changes, lambda _: {"matched": len(chosen)})


@command(
    Effect.CONTROL, Example({"actors": ["Yard"]}, setup=[*_SETUP, ("assign_pcg_graph", _ASSIGN)]), needs=[NO_PLAY, _PCG]
)
def generate_pcg(
    context: Context,
    actors: ActorNames | None = None,
    where: Where | None = None,
    clean_up: Annotated[bool, Arg("Only remove what was generated.")] = False,
    timeout_seconds: Annotated[float, Arg(minimum=0, maximum=3600)] = 120,
) -> Generator[None, None, dict[str, Any]]:
    """Runs the procedural (PCG) graphs of actors anew, and waits: use start_job for a large one. What they generate is
    derived data, which undo does not take back, but which goes with its actor."""
    chosen = chosen_actors(context, actors, where)
    ids = [_runnable(context, actor, clean_up) for actor in chosen]
    packages.require_writable(*{actor.get_package().get_name() for actor in chosen})
    del chosen  # no actor is held between frames
    if context.dry_run:
        return {"matched": len(ids), "seconds": None}
    started = time.monotonic()
    # A component says only whether it has output, so a run's end shows only if it began with none.
    yield from _until(ids, lambda component: component.cleanup(True), False, started + timeout_seconds)
    if not clean_up:
        yield from _until(ids, lambda component: component.generate(True), True, started + timeout_seconds)
    return {"matched": len(ids), "seconds": round(time.monotonic() - started, 2)}


def _runnable(context: Context, actor: unreal.Actor, clean_up: bool) -> str:
    label = actor.get_actor_label()
    if lock := context.locks.on_path(editor.open_level_path()) or context.locks.on_actor(actor):
        raise lock.refusal()
    if _component(actor).get_editor_property("is_component_partitioned"):
        message = f"{label} is partitioned, and Python cannot tell when its generation ends."
        raise Refusal("unsupported", message, "Ask the person to press Generate.")
    if not (clean_up or pcg.ASSIGNMENT.read(actor)):
        raise Refusal("validation", f"{label} has no graph.", "Give it one with assign_pcg_graph.")
    return identity.remember(actor)


def _until(
    ids: Sequence[str], start: Callable[["unreal.PCGComponent"], None], generated: bool, deadline: float
) -> Generator[None, None, None]:
    """Holds no actor between frames."""

    def waiting() -> list[str]:
        return [name for name in ids if _component(level_actors.resolve(name)).generated != generated]

    def start_all() -> None:
        for name in waiting():
            start(_component(level_actors.resolve(name)))

    editor.insist(start_all)
    while late := editor.insist(waiting):
        if time.monotonic() >= deadline:
            label = level_actors.resolve(late[0]).get_actor_label()
            raise engine_error(f"{label} has not finished. It may still be running.", made_no_changes=False)
        yield
