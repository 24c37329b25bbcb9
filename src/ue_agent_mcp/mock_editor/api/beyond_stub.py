"""All that the mock has and the 5.6 stub lacks, each with its source. `scripts/check_mock.py` allows nothing else."""

from typing import NamedTuple

from .beyond_stub_effects import EFFECTS


class Addition(NamedTuple):
    since: str  # the first engine version in which the mock offers it
    source: str
    declaration: str = ""  # how a stub would declare it, for type-checking the bridge


_TICKER = "5.7 release notes; Epic's 5.8 toolset registry pumps from it"
_TOOLSETS = "The ToolsetRegistry plugin, as public scripts call it and a live probe of 5.8.0 lists its tools"
_ENUM_ENTRY = "PyWrapperEnum.cpp gives every enum entry a name and a value; the stub generator leaves them out"
_SLOTS = "The stub derives its containers from the mutable ABCs, but leaves out the methods that are C type slots"
_KEY_MAPPINGS = "5.7 deprecates InputMappingContext.mappings for it; public editor scripts read and set it"

BEYOND_STUB = {
    **{name: Addition(*cited) for name, cited in EFFECTS.items()},
    "register_ticker_callback": Addition(
        "5.7",
        _TICKER,
        "def register_ticker_callback(callable: Callable[[float], bool], delay: float = ...) -> object: ...",
    ),
    "unregister_ticker_callback": Addition(
        "5.7", _TICKER, "def unregister_ticker_callback(handle: object) -> None: ..."
    ),
    "ToolsetLibrary": Addition(
        "5.8",
        "The experimental ToolsetRegistry plugin: its tests, and editor_toolset/toolsets/programmatic.py",
        "class ToolsetLibrary(BlueprintFunctionLibrary):\n"
        "    @classmethod\n"
        "    def get_active_undo_count(cls) -> int: ...\n"
        "    @classmethod\n"
        "    def undo_transaction(cls, can_redo: bool = ...) -> bool: ...",
    ),
    "InputMappingContextMappingData": Addition("5.7", _KEY_MAPPINGS),
    "InputMappingContext.default_key_mappings": Addition("5.7", _KEY_MAPPINGS),
    "BlueprintEditorLibrary.compile_blueprint": Addition("5.6", "5.8 BlueprintEditorLibrary.h: it returns a bool"),
    "BlueprintGraphEditor": Addition("5.8", "5.8 BlueprintGraphEditor.h", "BlueprintGraphEditor: Any"),
    "ToolsetRegistry": Addition("5.8", _TOOLSETS, "ToolsetRegistry: Any"),
    "ToolCallAsyncResultString": Addition("5.8", _TOOLSETS),
    "BlueprintGraphPin": Addition("5.8", "5.8 BlueprintGraphPin.h"),
    **{
        f"BlueprintEditorLibrary.{function}": Addition("5.8", "5.8 BlueprintEditorLibrary.h", f"{function}: Any")
        for function in (
            "add_event_override",
            "get_node_pos",
            "get_node_title",
            "list_input_pins",
            "list_member_variable_names",
            "list_output_pins",
            "set_node_pos",
        )
    },
    **{
        f"MaterialEditingLibrary.{name}": Addition(
            "5.8",
            "MaterialEditingLibrary.h of 5.8",
            f"@classmethod\n    def {name}(cls, instance: MaterialInstanceConstant, name: Name{more}) -> bool: ...",
        )
        for name, more in [
            ("is_material_instance_parameter_overridden", ""),
            ("set_material_instance_parameter_override", ", override: bool"),
        ]
    },
    "EnumBase.name": Addition("5.6", _ENUM_ENTRY, "name: str"),
    "EnumBase.value": Addition("5.6", _ENUM_ENTRY, "value: int"),
    **{
        f"{container}.{slot}": Addition("5.6", _SLOTS, f"def {slot}({parameters}) -> {returns}: ...")
        for container, item in {"Array": "_ElemType", "Set": "_ElemType", "Map": "_KeyType"}.items()
        for slot, parameters, returns in [
            ("__len__", "self", "int"),
            ("__iter__", "self", f"Iterator[{item}]"),
            ("__contains__", "self, item: object", "bool"),
            *([] if container == "Set" else [("__delitem__", "self, key: Any", "None")]),
        ]
    },
}
