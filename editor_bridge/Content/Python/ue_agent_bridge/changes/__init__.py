"""The few kinds of change that every edit is made of."""

from .actor_changes import AddActor, RemoveActor
from .asset_changes import AddAsset, RemoveAsset
from .asset_moves import MoveAsset
from .change import Change, find_thing, from_json
from .file_changes import OpenLevel, SavePackages
from .package_changes import RestorePackages
from .value_changes import SetValue

__all__ = [
    "AddActor",
    "AddAsset",
    "Change",
    "MoveAsset",
    "OpenLevel",
    "RemoveActor",
    "RemoveAsset",
    "RestorePackages",
    "SavePackages",
    "SetValue",
    "find_thing",
    "from_json",
]
