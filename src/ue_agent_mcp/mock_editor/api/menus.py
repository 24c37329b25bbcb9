"""ToolMenus. A menu can be extended before it is registered, and nothing tells of a misspelt name."""

from __future__ import annotations

from typing import Any

from ..engine.menus import MenuEntry
from ..engine.objects import TYPES, UObject, construct
from .bases import EnumBase, StructBase
from .core import Object
from .declare import Property, internal, method, running, static


class MultiBlockType(EnumBase, module="Slate"):
    NONE = 0
    MENU_ENTRY = 4


class ToolMenuStringCommandType(EnumBase, module="ToolMenus"):
    COMMAND = 0
    PYTHON = 1
    CUSTOM = 2


class ToolMenuOwner(StructBase, module="ToolMenus"):
    """Made by a native function, so it has no properties."""

    name = internal("Name")

    def __init__(self, name: str = "None") -> None:
        super().__init__()
        self._place.set((str(name),))


class ToolMenuEntry(StructBase, module="ToolMenus"):
    name = Property("Name", attribute="write")
    owner = Property("ToolMenuOwner", attribute="write")
    type = Property("MultiBlockType", attribute="write")
    label = internal("Text")
    tool_tip = internal("Text")
    python = internal("str")

    @method("Text")
    def set_label(self, label: str) -> None:
        self._field_place("label").set(label)

    @method("Text")
    def set_tool_tip(self, tool_tip: str) -> None:
        self._field_place("tool_tip").set(tool_tip)

    @method("ToolMenuStringCommandType, Name, str")
    def set_string_command(self, type: str, custom_type: str, string: str) -> None:
        self._field_place("python").set(string if type == "PYTHON" else "")


def _extend(name: str) -> UObject:
    menus, object_name = running().memory.singleton("ToolMenus"), name.replace(".", "_")
    menu = menus.inners.get(object_name.lower()) or construct(TYPES["ToolMenu"], object_name, menus)
    menu["menu_name"] = name
    return menu


class ToolMenuBase(Object, module="Slate"): ...


class ToolMenu(ToolMenuBase, module="ToolMenus"):
    menu_name = Property("Name")

    @method("Name, Name, Name, Text, Text", "ToolMenu")
    def add_sub_menu(self, owner: str, section_name: str, name: str, label: str, tool_tip: str = "") -> UObject:
        below = f"{self._object['menu_name']}.{name}"
        running().menus.add(self._object["menu_name"], name, MenuEntry(owner, label, opens=below))
        return _extend(below)

    @method("Name, ToolMenuEntry")
    def add_menu_entry(self, section_name: str, args: tuple[Any, ...]) -> None:
        """An entry whose type was left at NONE is never drawn."""
        name, (owner,), kind, label, _, python = args
        if kind == "MENU_ENTRY":
            running().menus.add(self._object["menu_name"], name, MenuEntry(owner, label, python))


class ToolMenus(Object, module="ToolMenus"):
    @static(returns="ToolMenus")
    def get(cls) -> UObject:
        return running().memory.singleton("ToolMenus")

    @method("Name", "ToolMenu")
    def extend_menu(self, name: str) -> UObject:
        return _extend(name)

    @method("Name")
    def unregister_owner_by_name(self, owner_name: str) -> None:
        running().menus.remove_owned_by(owner_name)
