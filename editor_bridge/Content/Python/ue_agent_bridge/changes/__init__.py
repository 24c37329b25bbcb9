"""The few kinds of change that every edit is made of."""

from .actor_changes import AddActor, RemoveActor
from .asset_changes import AddAsset, RemoveAsset
from .asset_imports import ImportAsset
from .asset_moves import MoveAsset
from .change import Change, find_thing, from_json
from .file_changes import OpenLevel, SavePackages
from .level_changes import AddLevel, RemoveLevel
from .package_changes import RestorePackages
from .package_edits import EditPackage
from .redirector_changes import RemoveRedirector, RestoreRedirector
from .value_changes import SetUnrecorded, SetValue

__all__ = [
    "AddActor",
    "AddAsset",
    "AddLevel",
    "Change",
    "EditPackage",
    "ImportAsset",
    "MoveAsset",
    "OpenLevel",
    "RemoveActor",
    "RemoveAsset",
    "RemoveLevel",
    "RemoveRedirector",
    "RestorePackages",
    "RestoreRedirector",
    "SavePackages",
    "SetUnrecorded",
    "SetValue",
    "find_thing",
    "from_json",
]
