"""Widget Blueprints, and a few widgets with their slots."""

from __future__ import annotations

from ..engine.objects import UObject
from .bases import StructBase
from .blueprints import Blueprint
from .core import Object
from .declare import Property, internal, method
from .structs import writable


class Margin(StructBase, module="SlateCore"):
    left = writable("float")
    top = writable("float")
    right = writable("float")
    bottom = writable("float")


class Anchors(StructBase, module="Slate"):
    minimum = writable("Vector2D")
    maximum = writable("Vector2D")


class AnchorData(StructBase, module="UMG"):
    offsets = writable("Margin")
    anchors = writable("Anchors")
    alignment = writable("Vector2D")


class WidgetTree(Object, module="UMG", exposed=False):
    root_widget = internal("Widget")


class UserWidgetBlueprint(Blueprint, module="UMG"): ...


class BaseWidgetBlueprint(UserWidgetBlueprint, module="UnrealEd"): ...


class WidgetBlueprint(BaseWidgetBlueprint, module="UMGEditor", components={"WidgetTree": ("WidgetTree",)}): ...


class Visual(Object, module="UMG"): ...


class PanelSlot(Visual, module="UMG"):
    content = internal("Widget")


class CanvasPanelSlot(PanelSlot, module="UMG"):
    layout_data = writable("AnchorData", ((0.0, 0.0, 100.0, 30.0), ((0.0, 0.0), (0.0, 0.0)), (0.0, 0.0)))
    auto_size = writable("bool")
    z_order = writable("int32")


class VerticalBoxSlot(PanelSlot, module="UMG"):
    padding = writable("Margin")


class ButtonSlot(PanelSlot, module="UMG"):
    padding = writable("Margin", (4.0, 2.0, 4.0, 2.0))


class Widget(Visual, module="UMG", abstract=True):
    slot = Property("PanelSlot")
    is_enabled = writable("bool", True)
    render_opacity = Property("float", 1.0, attribute="none")

    @method(returns="PanelWidget")
    def get_parent(self) -> object:
        return self._object["slot"] and self._object["slot"].outer


class UserWidget(Widget, module="UMG", abstract=True): ...


class TextLayoutWidget(Widget, module="UMG", abstract=True): ...


class TextBlock(TextLayoutWidget, module="UMG"):
    text = writable("Text", "Text Block")


class ProgressBar(Widget, module="UMG"):
    percent = writable("float")


class PanelWidget(Widget, module="UMG", abstract=True):
    @method(returns="Array[Widget]")
    def get_all_children(self) -> list[UObject]:
        return [slot["content"] for slot in self._object.inners.values()]


class CanvasPanel(PanelWidget, module="UMG"): ...


class VerticalBox(PanelWidget, module="UMG"): ...


class ContentWidget(PanelWidget, module="UMG", abstract=True): ...


class Button(ContentWidget, module="UMG"): ...
