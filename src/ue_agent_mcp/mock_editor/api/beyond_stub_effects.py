"""What the PCG plugin and Niagara in 5.8 add to the stub, as `(since, source, declaration)`. See `beyond_stub.py`."""

_PCG = "Epic's Python reference with the PCG plugin on (radial-hks/unreal-python-stubhub), and PCGGraph.h"
_SCRIPTS = "Public scripts that build PCG graphs with add_node_of_type and PCGMeshSelectorWeightedEntry"
_GETTERS = "NiagaraComponent.h of 5.8; public scripts unpack the result as (value, is_valid)"
_LISTING = "Public scripts for 5.8, which read parameter_name and type_name"


def _class(header: str, *members: str) -> str:
    return "\n    ".join([f"class {header}:", *(members or ["..."])])


_PCG_CLASSES = [
    _class("PCGSettings(Object)"),
    _class("PCGEdge(Object)"),
    _class("PCGPinProperties(StructBase)"),
    _class("PCGPin(Object)", "edges: list[PCGEdge]", "properties: PCGPinProperties"),
    _class(
        "PCGNode(Object)",
        "node_title: Name",
        "input_pins: list[PCGPin]",
        "output_pins: list[PCGPin]",
        "def get_settings(self) -> PCGSettings | None: ...",
        "def set_node_position(self, position_x: int, position_y: int) -> None: ...",
    ),
    _class("PCGGraphInterface(Object)"),
    _class("PCGGraphInstance(PCGGraphInterface)"),
    _class(
        "PCGGraph(PCGGraphInterface)",
        "nodes: list[PCGNode]",
        "def get_input_node(self) -> PCGNode: ...",
        "def get_output_node(self) -> PCGNode: ...",
        "def add_node_of_type(self, settings_class: Class) -> tuple[PCGNode, PCGSettings]: ...",
        "def add_edge(self, from_: PCGNode, from_pin_label: Name, to: PCGNode, to_pin_label: Name) -> PCGNode: ...",
    ),
    _class("PCGGraphFactory(Factory)"),
    _class(
        "PCGComponent(ActorComponent)",
        "graph_instance: PCGGraphInstance",
        "generated: bool",
        "def generate(self, force: bool) -> None: ...",
        "def cleanup(self, remove_components: bool) -> None: ...",
    ),
    _class("PCGVolume(Volume)"),
]
_PCG_NODES = (
    "PCGCreatePointsGridSettings",
    "PCGSurfaceSamplerSettings",
    "PCGStaticMeshSpawnerSettings",
    "PCGMeshSelectorWeighted",
    "PCGMeshSelectorWeightedEntry",
    "PCGSoftISMComponentDescriptor",
)

EFFECTS = {
    **{declared.split()[1].partition("(")[0]: ("5.6", _PCG, declared) for declared in _PCG_CLASSES},
    **dict.fromkeys(_PCG_NODES, ("5.6", _SCRIPTS, "")),
    **{f"NiagaraComponent.get_variable_{k}": ("5.8", _GETTERS, "") for k in ("float", "int", "bool", "vec3", "color")},
    "NiagaraUserParameterInfo": (
        "5.8",
        _LISTING,
        _class("NiagaraUserParameterInfo(StructBase)", "parameter_name: Name", "type_name: str"),
    ),
    "NiagaraFunctionLibrary.get_all_user_parameters": (
        "5.8",
        _LISTING,
        "@classmethod\n"
        "    def get_all_user_parameters(cls, system: NiagaraSystem) -> list[NiagaraUserParameterInfo]: ...",
    ),
}
