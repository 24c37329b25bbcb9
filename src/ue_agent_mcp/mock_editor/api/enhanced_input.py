"""Enhanced Input: actions, and the contexts that map keys to them."""

from __future__ import annotations

import string

from ..engine.objects import Field
from .assets import Factory
from .bases import EnumBase, StructBase
from .convert import Place, visible_field
from .core import BlueprintFunctionLibrary, Object
from .data_assets import DataAsset
from .declare import Property, running, static
from .structs import writable

_KEYS = {
    *string.ascii_uppercase,
    *("SpaceBar", "Enter", "Escape", "Tab", "LeftShift", "LeftControl", "Up", "Down", "Left", "Right", "One", "Two"),
    *("LeftMouseButton", "RightMouseButton", "Mouse2D", "MouseWheelAxis"),
    *("Gamepad_Left2D", "Gamepad_Right2D", "Gamepad_FaceButton_Bottom", "Gamepad_RightTrigger"),
}


class Key(StructBase, module="InputCore", positional=False):
    key_name = Property("Name", attribute="none")


class InputLibrary(BlueprintFunctionLibrary):
    @static("Key", "bool")
    def key_is_valid(cls, key: tuple[str]) -> bool:
        return key[0].lower() in map(str.lower, _KEYS)


class InputActionValueType(EnumBase, module="EnhancedInput"):
    BOOLEAN = 0
    AXIS1D = 1
    AXIS2D = 2
    AXIS3D = 3


class InputAxisSwizzle(EnumBase, module="EnhancedInput"):
    YXZ = 0
    ZYX = 1
    XZY = 2
    YZX = 3
    ZXY = 4


class InputModifier(Object, module="EnhancedInput", abstract=True): ...


class InputModifierNegate(InputModifier, module="EnhancedInput"):
    x = writable("bool", True)
    y = writable("bool", True)
    z = writable("bool", True)


class InputModifierSwizzleAxis(InputModifier, module="EnhancedInput"):
    order = writable("InputAxisSwizzle")


class InputTrigger(Object, module="EnhancedInput", abstract=True):
    actuation_threshold = writable("float", 0.5)


class InputTriggerPressed(InputTrigger, module="EnhancedInput"): ...


class InputTriggerTimedBase(InputTrigger, module="EnhancedInput", abstract=True): ...


class InputTriggerHold(InputTriggerTimedBase, module="EnhancedInput"):
    hold_time_threshold = writable("float", 1.0)


class PlayerMappableKeySettings(Object, module="EnhancedInput"):
    name = Property("Name", attribute="none")


class InputAction(DataAsset, module="EnhancedInput"):
    value_type = Property("InputActionValueType")
    action_description = Property("Text")
    trigger_when_paused = Property("bool")
    consume_input = writable("bool", True)


class EnhancedActionKeyMapping(StructBase, module="EnhancedInput", positional=False):
    triggers = writable("Array[InputTrigger]")
    modifiers = writable("Array[InputModifier]")
    action = writable("InputAction")
    key = writable("Key")
    player_mappable_key_settings = Property("PlayerMappableKeySettings", attribute="none")


class InputMappingContextMappingData(StructBase, module="EnhancedInput"):
    mappings = Property("Array[EnhancedActionKeyMapping]")


class InputMappingContext(DataAsset, module="EnhancedInput"):
    mappings = Property("Array[EnhancedActionKeyMapping]")  # from 5.7 on, still there but not used
    default_key_mappings = Property("InputMappingContextMappingData", attribute="none")
    context_description = Property("Text")

    def _locate(self, name: str, call: str, writing: bool = False) -> tuple[Field, Place]:
        if name == "default_key_mappings" and running().version < "5.7":
            visible_field(self, None, name)
        return super()._locate(name, call, writing)


class InputAction_Factory(Factory, module="InputEditor"):
    _makes = "InputAction"


class InputMappingContext_Factory(Factory, module="InputEditor"):
    _makes = "InputMappingContext"
