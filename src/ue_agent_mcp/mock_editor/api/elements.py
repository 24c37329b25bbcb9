"""The typed element framework, as far as it tells whether an actor is locked."""

from __future__ import annotations

from ..engine.objects import UObject
from .bases import EnumBase
from .core import BlueprintFunctionLibrary, Interface, Object
from .declare import method, running, static


class TypedElementWorldType(EnumBase):
    GAME = 0
    EDITOR = 1


class TypedElementWorldInterface(Interface): ...


class ActorElementEditorWorldInterface(Object, module="UnrealEd", exposed=False):
    """Python sees a bare Object, whose functions only `call_method` reaches."""

    @method("ScriptTypedElementHandle, TypedElementWorldType", "bool")
    def _CanMoveElement(self, element_handle: tuple[UObject | None], world_type: str) -> bool:
        (actor,) = element_handle
        if actor is None:
            raise RuntimeError("TypedElementWorldInterface: InElementHandle is not a valid handle.")
        if world_type == "EDITOR":
            return not actor["lock_location"]
        return actor["root_component"] is None or actor["root_component"]["mobility"] == "MOVABLE"


class EngineElementsLibrary(BlueprintFunctionLibrary):
    @static("Actor, bool", "ScriptTypedElementHandle")
    def k2_acquire_editor_actor_element_handle(
        cls, actor: UObject | None, allow_create: bool = True
    ) -> tuple[UObject | None]:
        return (actor,)


class TypedElementRegistry(Object, module="TypedElementFramework"):
    @static(returns="TypedElementRegistry")
    def get_default_typed_element_registry(cls) -> UObject:
        return running().memory.singleton("TypedElementRegistry")

    @method("ScriptTypedElementHandle, Class", "Object")
    def get_element_interface(
        self, element_handle: tuple[UObject | None], base_interface_type: UObject | None
    ) -> UObject | None:
        if element_handle[0] and base_interface_type and base_interface_type.name == "TypedElementWorldInterface":
            return running().memory.singleton("ActorElementEditorWorldInterface")
        return None
