"""The text tags that an asset's package keeps for it, as under Asset Actions > Show Metadata."""

from collections.abc import Mapping
from typing import Any

import unreal

from . import editor, parts

# A path is no identity: the person may delete an asset and make their own in its place.
ORIGIN_TAG = "UEAgent.Origin"
MOVED_TAG = "UEAgent.MovedFrom"
OWN_TAGS = (ORIGIN_TAG, MOVED_TAG)


def _read(asset: unreal.Object) -> dict[str, Any]:
    if editor.is_playing():  # the subsystem would log an error, and give none
        return {}
    values = editor.subsystem(unreal.EditorAssetSubsystem).get_metadata_tag_values(asset)
    return {str(tag): str(value) for tag, value in values.items() if str(tag) not in OWN_TAGS}


def _write(asset: unreal.Object, values: Mapping[str, Any]) -> None:
    library = editor.subsystem(unreal.EditorAssetSubsystem)
    for tag, value in values.items():
        if value is None:
            library.remove_metadata_tag(asset, unreal.Name(tag))
        else:
            library.set_metadata_tag(asset, unreal.Name(tag), value)


# The package holds the tags, not the asset, so an undo step does not record them.
METADATA = parts.declare(
    parts.PartKind("metadata", lambda thing: not isinstance(thing, unreal.Actor), _read, _write, undoable=False)
)
