"""How likely a class or member is to be what an editor script wants, whatever the question."""

import math
import re
from collections.abc import Sequence

from ue_agent_mcp.knowledge.model import ApiClass, Kind, Member

_EDITOR_MODULE = re.compile(r"Editor|UnrealEd|Blutility|AssetTools|AssetRegistry|Scripting|SourceControl|ToolMenus")
_TOOLBOX = re.compile(r"(Subsystem|Library|Utils|Tools|Helpers|Statics|Extensions)$")
# Graph nodes, import internals and the engine's own tests: many, and full of everyday words.
_INTERNAL = re.compile(
    r"RigUnit|RigVM|RigDispatch|AnimNode|AnimGraphNode|^Interchange.*Node|^PyTest|Test(?![a-z])|^VREditor|TypedElement"
    r"|^ViewportInteract|^MeshDescription|^Optimus|Tool(Properties|Settings|Builder)|^Datasmith|^BT[A-Z]|^EnvQuery"
)
_EVERYDAY = frozenset(
    """_ObjectBase Actor ActorComponent SceneComponent PrimitiveComponent MeshComponent StaticMeshComponent StaticMesh
    SkeletalMesh SkeletalMeshComponent SkinnedMeshComponent InstancedStaticMeshComponent LightComponent
    LightComponentBase CameraComponent SplineComponent Material MaterialInstance Texture Texture2D WorldSettings
    PostProcessSettings DataTable SystemLibrary GameplayStatics Paths Vector Rotator Transform AssetTools AssetRegistry
    AssetData SourceControl AnimationLibrary MovieSceneSequence MovieSceneBindingProxy MovieSceneTrack MovieSceneSection
    NiagaraComponent LandscapeProxy ScopedSlowTask ScopedEditorTransaction AutomationLibrary RenderingLibrary
    """.split()  # noqa: SIM905
)
_FIRST_CHOICE = frozenset(
    """EditorActorSubsystem EditorAssetSubsystem EditorAssetLibrary LevelEditorSubsystem UnrealEditorSubsystem
    EditorLoadingAndSavingUtils EditorUtilityLibrary MaterialEditingLibrary StaticMeshEditorSubsystem
    BlueprintEditorLibrary AssetTools Actor""".split()  # noqa: SIM905
)
_KINDS = {Kind.PROPERTY: 0.92, Kind.EDITOR_PROPERTY: 0.92, Kind.CONSTANT: 0.7}
CLASS_ITSELF = 0.8
MODULE_FUNCTIONS = 0.95
_DEPRECATED = 0.6


def of_class(api_class: ApiClass, lineage: Sequence[str], members: Sequence[Member], mentions: int) -> float:
    """From 0 to 1. `mentions` counts the members of the whole API that take or give it."""
    name = api_class.name
    functions = [member for member in members if member.is_callable]
    # The engine marks the functions of a retired library one by one, and misses some.
    is_retired = 2 * sum(bool(member.deprecation) for member in functions) > len(functions) > 3
    if api_class.deprecation or is_retired or {"DelegateBase", "MulticastDelegateBase"} & {*lineage}:
        return 0.45
    if name in _FIRST_CHOICE:
        return 1.0
    if name in _EVERYDAY:
        return 0.93
    if _INTERNAL.search(name):
        return 0.58
    is_editors = bool(_EDITOR_MODULE.search(api_class.module))
    if _TOOLBOX.search(name) or any(function.kind == Kind.CLASS_METHOD for function in functions):
        return 0.9 if is_editors else 0.8
    standing = 0.7 + 0.07 * (api_class.module in ("Engine", "CoreUObject")) + 0.02 * min(math.log1p(mentions), 3)
    return standing + 0.05 * ("ActorComponent" in lineage) - 0.04 * ("StructBase" in lineage)


def of_member(member: Member) -> float:
    """A factor on its class's standing."""
    if member.deprecation:
        return _DEPRECATED
    # A dialog holds the editor until the person answers; events and callbacks are for Blueprints to implement.
    is_awkward = "_with_dialog" in member.name or member.name.startswith(("on_", "receive_", "override_"))
    return _KINDS.get(member.kind, 1.0) * (0.8 if is_awkward else 1.0)
