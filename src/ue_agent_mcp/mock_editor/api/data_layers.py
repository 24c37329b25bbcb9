"""Data layers. The engine keeps a level's in an actor of their own, and the mock under its World Partition object."""

from __future__ import annotations

from typing import Any

from ..engine.objects import TYPES, UObject, construct
from .assets import Factory
from .bases import StructBase
from .core import EditorSubsystem, Object
from .data_assets import DataAsset
from .declare import internal, method, running
from .structs import writable


class DataLayerAsset(DataAsset): ...


class DataLayerFactory(Factory, module="DataLayerEditor"):
    _makes = "DataLayerAsset"


class DataLayerInstance(Object):
    asset = internal("DataLayerAsset")

    @method(returns="DataLayerAsset")
    def get_asset(self) -> object:
        return self._object["asset"]

    @method(returns="bool")
    def is_runtime(self) -> bool:
        """The mock has editor layers only, and none can be hidden."""
        return False

    @method(returns="bool")
    def is_effective_visible(self) -> bool:
        return True


class DataLayerCreationParameters(StructBase, module="DataLayerEditor"):
    data_layer_asset = writable("DataLayerAsset")


def _partition() -> UObject | None:
    found: UObject | None = running().levels.level.inners["worldsettings"]["world_partition"]
    return found


class DataLayerEditorSubsystem(EditorSubsystem, module="DataLayerEditor"):
    @method(returns="Array[DataLayerInstance]")
    def get_all_data_layers(self) -> list[UObject]:
        return list(holder.inners.values()) if (holder := _partition()) else []

    @method("DataLayerCreationParameters", "DataLayerInstance")
    def create_data_layer_instance(self, parameters: tuple[Any, ...]) -> UObject | None:
        if (holder := _partition()) is None:
            return None
        layer = construct(TYPES["DataLayerInstance"], running().memory.free_name("DataLayer", holder), holder)
        layer["asset"] = parameters[0]
        holder.package.mark_dirty()
        return layer
