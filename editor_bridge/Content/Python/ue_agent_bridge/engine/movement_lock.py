"""Whether the person has locked an actor with Transform > Lock Actor Movement.

The flag is protected, so Python cannot read it. The viewport's own question, CanMoveElement, is false exactly when it
is set (ActorElementWorldInterface.cpp). The object that answers has no Python methods, so it is called by reflection.
"""

from typing import Any

import unreal


def is_set(actor: unreal.Actor) -> bool:
    handle = unreal.EngineElementsLibrary.k2_acquire_editor_actor_element_handle(actor)
    registry = unreal.TypedElementRegistry.get_default_typed_element_registry()
    interface = registry.get_element_interface(handle, unreal.TypedElementWorldInterface.static_class())
    arguments: Any = (handle, unreal.TypedElementWorldType.EDITOR)
    return interface.call_method("CanMoveElement", arguments) is False
