"""Reading and building the graphs of a Blueprint."""

import re
from typing import Annotated, Any, Literal, NotRequired, TypedDict

import unreal

from ...engine import assets, blueprints, graphs, spelling
from ...errors import Refusal, near_matches
from ...guards.preconditions import ASSETS_SCANNED, NO_PLAY, PACKAGE_SNAPSHOT, engine_at_least
from ..arguments import Cursor, Limit, Name, page
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg
from . import shared
from .defaults import CREATE, DOOR, NEW
from .shared import BlueprintPath

_GRAPH_API = engine_at_least("5.8")
_EVENT_GRAPH = "EventGraph"
_Graph = Annotated[Name, Arg("EventGraph, or a function's name.")]
_Coordinate = Annotated[int, Arg(minimum=-1_000_000, maximum=1_000_000)]
_NAME_MEANS = (
    "event: BeginPlay. custom_event: its name. call: one of the Blueprint's functions, or a path such as"
    " /Script/Engine.KismetSystemLibrary.PrintString. get, set: a variable or component."
    " menu: from find_blueprint_nodes."
)


class _Node(TypedDict):
    id: Annotated[Name, Arg("Your own name for it within this call.")]
    kind: Literal["event", "custom_event", "call", "get", "set", "branch", "menu"]
    name: NotRequired[Annotated[str, Arg(_NAME_MEANS, minLength=1, maxLength=500)]]
    x: NotRequired[_Coordinate]
    y: NotRequired[_Coordinate]


class _Link(TypedDict):
    source: Annotated[Name, Arg("An output, such as start.then.")]
    target: Annotated[Name, Arg("An input, such as print.execute.")]


@command(Effect.READ, Example({"asset_path": "/Game/Blueprints/BP_Broken"}), needs=[_GRAPH_API])
def get_blueprint_graph(
    context: Context,
    asset_path: BlueprintPath,
    graph: _Graph = _EVENT_GRAPH,
    limit: Limit = 200,
    cursor: Cursor | None = None,
) -> dict[str, Any]:
    """Reads the logic of a Blueprint's event graph or function: each node with its pins, values and wires."""
    blueprint = assets.resolve(asset_path, unreal.Blueprint)
    name = graphs.resolve_name(blueprint, graph)
    nodes = list(graphs.nodes_of(blueprint, name).values())
    return {"graph": name, **page("nodes", nodes, graphs.described, limit, cursor)}


@command(Effect.READ, Example({"asset_path": DOOR, "query": "print string"}), needs=[_GRAPH_API])
def find_blueprint_nodes(
    context: Context,
    asset_path: BlueprintPath,
    query: Annotated[Name, Arg("Words that must all be in the node's category or name.")],
    graph: _Graph = _EVENT_GRAPH,
    limit: Limit = 30,
    cursor: Cursor | None = None,
) -> dict[str, Any]:
    """Searches the right-click menu of a Blueprint graph for nodes that edit_blueprint_graph can add."""
    blueprint = assets.resolve(asset_path, unreal.Blueprint)
    offered = graphs.editor_of(blueprint, graphs.resolve_name(blueprint, graph)).list_available_nodes([])
    words = query.casefold().split()
    found = {name for name in map(str, offered) if all(word in name.casefold() for word in words)}
    return page("nodes", sorted(found, key=lambda name: (len(name.rpartition("|")[2]), name)), str, limit, cursor)


@command(
    Effect.EDIT,
    Example(
        {
            "asset_path": NEW,
            "nodes": [
                {"id": "start", "kind": "event", "name": "BeginPlay"},
                {"id": "print", "kind": "call", "name": "/Script/Engine.KismetSystemLibrary.PrintString"},
            ],
            "links": [{"source": "start.then", "target": "print.execute"}],
            "values": {"print.InString": "Lit"},
        },
        setup=[CREATE],
    ),
    needs=[NO_PLAY, ASSETS_SCANNED, PACKAGE_SNAPSHOT, _GRAPH_API],
    destructive=True,
)
def edit_blueprint_graph(
    context: Context,
    asset_path: BlueprintPath,
    graph: _Graph = _EVENT_GRAPH,
    nodes: Annotated[list[_Node] | None, Arg("To add.", maxItems=200)] = None,
    links: Annotated[list[_Link] | None, Arg("Between new nodes or existing ones, by id.", maxItems=1000)] = None,
    values: Annotated[dict[str, Any] | None, Arg('Of inputs, such as {"print.InString": "Hi"}.')] = None,
    unlink: Annotated[list[Name] | None, Arg("Inputs whose wires are cut.", maxItems=1000)] = None,
    remove: Annotated[list[Name] | None, Arg("Ids of existing nodes.", maxItems=1000)] = None,
) -> Plan:
    """Builds Blueprint logic in one call: adds, wires and removes nodes in an event graph or function, sets their
    pins, compiles, and gives the errors. A new node or pin that the editor does not accept is listed in `skipped`."""
    if not (nodes or links or values or unlink or remove):
        raise Refusal("invalid_arguments", "There is nothing to change.", "Give `nodes`, `links` or `values`.")
    blueprint = assets.resolve(asset_path, unreal.Blueprint)
    name = graphs.resolve_name(blueprint, graph)
    existing = graphs.nodes_of(blueprint, name)
    for gone in (node for node in remove or () if node not in existing):
        hint = "get_blueprint_graph gives the ids."
        raise Refusal("not_found", f"There is no node {gone[:200]!r}.", hint, allowed=near_matches(gone, existing))
    existing = {node_id: node for node_id, node in existing.items() if node_id not in (remove or ())}
    new = _new_ids(nodes or [], set(existing), name)
    ends = [(link["source"], True) for link in links or ()] + [(link["target"], False) for link in links or ()]
    for address, outputs in [*ends, *((address, False) for address in (*(values or ()), *(unlink or ())))]:
        if address.partition(".")[0] not in new:
            graphs.find_pin(existing, address, outputs=outputs)
    shared.require_unlocked(context, blueprints.placed(blueprint) if name != _EVENT_GRAPH else ())
    counts = f"{len(new)} nodes added, {len(remove or ())} removed, {len(links or ())} wires"
    lists = {"nodes": nodes or [], "links": links or [], "unlink": unlink or [], "remove": remove or []}
    summary = f"Edit {name}: {counts}"
    return shared.snapshot_edit(
        context, blueprint, graphs.build_blueprint_graph, summary, graph=name, values=values or {}, **lists
    )


def _new_ids(nodes: list[_Node], existing: set[str], graph: str) -> set[str]:
    ids: set[str] = set()
    for node in nodes:
        if node["id"] in ids | existing or not re.fullmatch(r"[^.]+", node["id"]):
            message = f"The id {node['id'][:200]!r} is taken, or has a dot."
            raise Refusal("validation", message, "Give each new node an id of its own.")
        if node["kind"] != "branch" and not spelling.fold(node.get("name", "")):
            raise Refusal("invalid_arguments", f"The node {node['id'][:200]} has no `name`.", _NAME_MEANS)
        # The engine would put it into the event graph whichever graph is being edited.
        if node["kind"] == "event" and graph != _EVENT_GRAPH:
            raise Refusal("validation", f"An event cannot be added to {graph}.", "Add it to EventGraph.")
        ids.add(node["id"])
    return ids
