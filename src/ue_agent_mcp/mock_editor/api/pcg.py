"""PCG graphs of a few node types. Running one adds a component for each mesh of a connected spawner, a frame later."""

from __future__ import annotations

import itertools
from typing import ClassVar

from ..engine.objects import TYPES, UObject, UType, construct
from .actors import Volume
from .assets import Factory
from .bases import StructBase
from .components import ActorComponent
from .core import Object
from .declare import Property, component, internal, method, running
from .structs import writable

_GENERATED = "PCG Generated Component"


def _add(type_name: str, outer: UObject, stem: str = "") -> UObject:
    names = (f"{stem or type_name}_{number}" for number in itertools.count())
    return construct(TYPES[type_name], next(name for name in names if name.lower() not in outer.inners), outer)


class PCGSettings(Object, module="PCG", abstract=True):
    _pins: ClassVar[tuple[list[str], list[str]]] = (["In"], ["Out"])
    seed = writable("int32", 42)


class PCGCreatePointsGridSettings(PCGSettings, module="PCG"):
    _pins: ClassVar = ([], ["Out"])
    grid_extents = writable("Vector", (500.0, 500.0, 50.0))
    cell_size = writable("Vector", (100.0, 100.0, 100.0))


class PCGSurfaceSamplerSettings(PCGSettings, module="PCG"):
    _pins: ClassVar = (["Surface", "Bounding Shape"], ["Out"])
    looseness = writable("float", 1.0, clamp=(0.0, 1e9))


class PCGSoftISMComponentDescriptor(StructBase, module="PCG", positional=False):
    static_mesh = Property("StaticMesh", attribute="none")
    cast_shadow = Property("bool", True, attribute="none")


class PCGMeshSelectorWeightedEntry(StructBase, module="PCG", positional=False):
    descriptor = Property("PCGSoftISMComponentDescriptor", attribute="none")
    weight = writable("int32", 1)


class PCGMeshSelectorWeighted(Object, module="PCG"):
    mesh_entries = writable("Array[PCGMeshSelectorWeightedEntry]")


class PCGStaticMeshSpawnerSettings(
    PCGSettings,
    module="PCG",
    components={"DefaultSelectorInstance": ("PCGMeshSelectorWeighted", "mesh_selector_parameters")},
):
    mesh_selector_parameters = component("PCGMeshSelectorWeighted")


class PCGEdge(Object, module="PCG"): ...


class PCGPinProperties(StructBase, module="PCG", positional=False):
    label = writable("Name")


class PCGPin(Object, module="PCG"):
    edges = Property("Array[PCGEdge]")
    properties = Property("PCGPinProperties")


class PCGNode(Object, module="PCG"):
    node_title = writable("Name")
    input_pins = Property("Array[PCGPin]", read_only=True)
    output_pins = Property("Array[PCGPin]", read_only=True)
    settings = internal("PCGSettings")
    position = internal("Array[int32]")

    @method(returns="PCGSettings")
    def get_settings(self) -> object:
        return self._object["settings"]

    @method("int32, int32")
    def set_node_position(self, position_x: int, position_y: int) -> None:
        self._object["position"] = (position_x, position_y)


def _with_pins(node: UObject, inputs: list[str], outputs: list[str]) -> UObject:
    for side, labels in {"input_pins": inputs, "output_pins": outputs}.items():
        node[side] = tuple(_add("PCGPin", node) for _ in labels)
        for pin, label in zip(node[side], labels, strict=True):
            pin["properties"] = (label,)
    return node


class PCGGraphInterface(Object, module="PCG", abstract=True): ...


class PCGGraph(PCGGraphInterface, module="PCG"):
    nodes = Property("Array[PCGNode]")

    def _end(self, name: str, inputs: list[str], outputs: list[str]) -> UObject:
        known = self._object.inners.get(name.lower())
        return known or _with_pins(construct(TYPES["PCGNode"], name, self._object), inputs, outputs)

    @method(returns="PCGNode")
    def get_input_node(self) -> UObject:
        return self._end("DefaultInputNode", [], ["In"])

    @method(returns="PCGNode")
    def get_output_node(self) -> UObject:
        return self._end("DefaultOutputNode", ["Out"], [])

    @method("Class", "PCGNode, PCGSettings")
    def add_node_of_type(self, settings_class: UType) -> tuple[UObject, UObject]:
        node = _with_pins(_add("PCGNode", self._object), *settings_class.python._pins)
        node["settings"] = _add(settings_class.name, node)
        self._object["nodes"] += (node,)
        self._object.package.mark_dirty()
        return node, node["settings"]

    @method("PCGNode, Name, PCGNode, Name", "PCGNode")
    def add_edge(self, from_: UObject, from_pin_label: str, to: UObject, to_pin_label: str) -> UObject:
        """Gives the second node whether or not it connected them."""
        pins = [pin for pin in from_["output_pins"] if pin["properties"] == (from_pin_label,)]
        pins += [pin for pin in to["input_pins"] if pin["properties"] == (to_pin_label,)]
        if len(pins) < 2:
            running().log.error("LogPCG", f"There is no pin {from_pin_label} or {to_pin_label}.")
            return to
        edge = _add("PCGEdge", pins[0])
        for pin in pins:
            pin["edges"] += (edge,)
        return to


class PCGGraphFactory(Factory, module="PCGEditor"):
    _makes = "PCGGraph"


class PCGGraphInstance(PCGGraphInterface, module="PCG"):
    graph = Property("PCGGraphInterface")


def _run(owner: UObject, generating: bool) -> None:
    actor, graph = owner.outer, owner["graph_instance"]["graph"]
    if actor is None or actor.garbage or (generating and graph is None):
        return
    for part in list(actor.inners.values()):
        if _GENERATED in part.values.get("component_tags", ()):
            part.leave_outer()
    fed = [n["settings"] for n in (graph["nodes"] if generating else ()) if any(p["edges"] for p in n["input_pins"])]
    for spawner in (settings for settings in fed if settings.is_a("PCGStaticMeshSpawnerSettings")):
        for (mesh, _), _ in spawner["mesh_selector_parameters"]["mesh_entries"]:
            part = _add("StaticMeshComponent", actor, "ISM")
            part["static_mesh"], part["component_tags"] = mesh, (_GENERATED,)
    owner["generated"] = generating
    actor.package.mark_dirty()


class PCGComponent(
    ActorComponent, module="PCG", components={"PCGGraphInstance": ("PCGGraphInstance", "graph_instance")}
):
    graph_instance = component("PCGGraphInstance")
    generated = Property("bool", read_only=True)
    is_component_partitioned = writable("bool")

    def _later(self, generating: bool) -> None:
        owner, pending, handle = self._object, running().loop.post_tick, object()

        def run(_: float) -> None:
            del pending[handle]
            _run(owner, generating)

        pending[handle] = run

    @method("bool")
    def generate(self, force: bool) -> None:
        self._later(generating=True)

    @method("bool")
    def cleanup(self, remove_components: bool) -> None:
        self._later(generating=False)


class PCGVolume(
    Volume, module="PCG", components={**Volume._type.components, "PCG Component": ("PCGComponent", "pcg_component")}
):
    pcg_component = component("PCGComponent")
