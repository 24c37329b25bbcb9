"""How far each of Epic's tools is trusted. They declare no effects, so this goes by their names."""

import re
from typing import Literal

from ..engine.toolsets import Tool

Kind = Literal["read", "edit", "script", "refused"]

# Epic's toolsets that work on actors and assets. Any other may change settings, press buttons or run code.
_CONTENT = re.compile(
    r"(editor_toolset\.toolsets\.(?!programmatic\.)|(animation|conversation|state_tree|aimodule)_toolset\.toolsets\."
    r"|(NiagaraToolsets|PCGToolset|UMGToolSet|PhysicsToolsets|DataflowAgent|WorldConditionsToolset)\.).*"
)
# Of these, only the reads are trusted.
_EDITOR = re.compile(
    r"(EditorToolset|ConfigSettingsToolset|DataRegistryToolset|GASToolsets|GameFeaturesToolset|GameplayTagsToolset"
    r"|AutomationTestToolset|PluginToolset|SemanticSearchToolset|ToolsetRegistry)\..*"
)
_READ_VERBS = {"get", "list", "find", "search", "is", "has", "can", "exists", "read", "trace"}
_ALSO_WRITES = {"create", "add"}
_ON_FILES = {"file", "export", "import"}
# Their work could lose the person's, or crash the editor inside an undo step.
_INSTEAD = {
    "ProgrammaticToolset.execute_tool_script": "run_python",
    "SceneTools.load_level": "open_level",
    "SceneTools.save_actor": "save_level",
    "AssetTools.save_assets": "save_assets",
    "AssetTools.delete": "delete_assets",
    "AssetTools.move": "move_asset",
    "AssetTools.duplicate": "duplicate_asset",
    "AssetTools.reload_asset": "discard_pending_edits",
    "EditorAppToolset.StartPIE": "start_play",
    "EditorAppToolset.StopPIE": "stop_play",
}


def command_instead(tool: Tool) -> str | None:
    return _INSTEAD.get(tool.short_name)


def kind_of(tool: Tool, arguments: str = "") -> Kind:
    """A `script` can do more than a checkpoint holds, so it obeys the `run_python` setting."""
    if command_instead(tool):
        return "refused"
    is_content = bool(_CONTENT.fullmatch(tool.name))
    if _ON_FILES.intersection(tool.words) or not (is_content or _EDITOR.fullmatch(tool.name)):
        return "script"
    if _READ_VERBS.intersection(tool.words[:1]) and _ALSO_WRITES.isdisjoint(tool.words):
        return "read"
    # It sets properties of any object, and the project's settings are objects too.
    leaves_content = tool.short_name.startswith("ObjectTools.") and re.search(r'"refPath": "(?!/Game/)', arguments)
    return "edit" if is_content and not leaves_content else "script"
