"""The few kinds of change that every edit is made of."""

from .actor_changes import AddActor, RemoveActor
from .asset_changes import AddAsset, MoveAsset, RemoveAsset
from .change import Change, find_thing, from_json
from .file_changes import OpenLevel, SavePackages
from .value_changes import SetValue

__all__ = [
    "AddActor",
    "AddAsset",
    "Change",
    "MoveAsset",
    "OpenLevel",
    "RemoveActor",
    "RemoveAsset",
    "SavePackages",
    "SetValue",
    "find_thing",
    "from_json",
]
