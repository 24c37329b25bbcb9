"""Textures, and the record of the file that an asset was imported from."""

from __future__ import annotations

from .bases import EnumBase
from .core import Object
from .declare import component, internal, method, running
from .structs import writable

IMPORT_DATA = {"AssetImportData": ("AssetImportData", "asset_import_data")}
_NEVER_SRGB = ("TC_NORMALMAP", "TC_MASKS", "TC_ALPHA", "TC_HDR")


class AssetImportData(Object):
    source_file = internal("str")

    @method(returns="str")
    def get_first_filename(self) -> object:
        kept = self._object["source_file"]
        return kept and (running().project.folder / kept).as_posix()


class TextureCompressionSettings(EnumBase):
    TC_DEFAULT = 0
    TC_NORMALMAP = 1
    TC_MASKS = 2
    TC_GRAYSCALE = 3
    TC_HDR = 6
    TC_EDITOR_ICON = 7
    TC_ALPHA = 8
    TC_BC7 = 11


class StreamableRenderAsset(Object, abstract=True):
    never_stream = writable("bool", engine_name="NeverStream")


class Texture(StreamableRenderAsset, abstract=True, components=IMPORT_DATA):
    srgb = writable("bool", True, engine_name="SRGB")
    lod_bias = writable("int32")
    compression_settings = writable("TextureCompressionSettings")
    max_texture_size = writable("int32")
    flip_green_channel = writable("bool")
    asset_import_data = component("AssetImportData", attribute="none")
    source_id = internal("str")

    def _after_edit(self) -> None:
        if self._object["compression_settings"] in _NEVER_SRGB:
            self._object["srgb"] = False

    @method(returns="Optional[str]")
    def blueprint_get_texture_source_id_string(self) -> object:
        return self._object["source_id"] or None


class Texture2D(Texture):
    size = internal("Array[int32]", (64, 64))
