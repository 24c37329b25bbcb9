"""A submenu of the editor's Tools menu, and message boxes."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import unreal

from . import editor

TITLE = "UE Agent"
_NAME = "UEAgent"
_TOOLS = "LevelEditor.MainMenu.Tools"


class Entry(NamedTuple):
    name: str
    label: str
    tip: str
    python: str


def add(entries: Iterable[Entry]) -> None:
    """Unlike `find_menu`, extending works before the editor has built its menus."""
    own = unreal.Name(_NAME)
    tools = unreal.ToolMenus.get().extend_menu(unreal.Name(_TOOLS))
    menu = tools.add_sub_menu(own, own, own, unreal.Text(TITLE), unreal.Text("Watch, stop and undo AI agents"))
    owner = unreal.ToolMenuOwner(own)
    for name, label, tip, python in entries:
        entry = unreal.ToolMenuEntry(name=unreal.Name(name), owner=owner, type=unreal.MultiBlockType.MENU_ENTRY)
        entry.set_label(unreal.Text(label))
        entry.set_tool_tip(unreal.Text(tip))
        entry.set_string_command(unreal.ToolMenuStringCommandType.PYTHON, unreal.Name("None"), python)
        menu.add_menu_entry(own, entry)


def remove() -> None:
    # Late in a shutdown the menus are gone already, and `get` gives None.
    with suppress(Exception):
        unreal.ToolMenus.get().unregister_owner_by_name(unreal.Name(_NAME))


def _show(text: str, has_choice: bool) -> bool | None:
    if not editor.has_class("EditorDialog"):
        editor.warn(f"{text}\nThis needs a dialog: switch on the Editor Scripting Utilities plugin.")
        return None
    buttons = unreal.AppMsgType.YES_NO_CANCEL if has_choice else unreal.AppMsgType.OK
    category = unreal.AppMsgCategory.WARNING if has_choice else unreal.AppMsgCategory.INFO
    default = unreal.AppReturnType.CANCEL if has_choice else unreal.AppReturnType.OK
    answer = unreal.EditorDialog.show_message(unreal.Text(TITLE), unreal.Text(text), buttons, default, category)
    return True if answer == unreal.AppReturnType.YES else False if answer == unreal.AppReturnType.NO else None


def tell(text: str) -> None:
    _show(text, has_choice=False)


def ask(text: str) -> bool | None:
    """Yes or No. None for Cancel, which is also the answer of a closed window and of an unattended editor."""
    return _show(text, has_choice=True)
