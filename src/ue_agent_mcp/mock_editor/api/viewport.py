"""View modes, screenshots, tabs and asset editors. The camera's functions are on the subsystems in levels.py."""

from __future__ import annotations

from ..engine.objects import UObject
from .bases import EnumBase
from .core import BlueprintFunctionLibrary, EditorSubsystem, Object
from .declare import method, running, static


class ViewModeIndex(EnumBase):
    VMI_BRUSH_WIREFRAME = 0
    VMI_WIREFRAME = 1
    VMI_UNLIT = 2
    VMI_LIT = 3
    VMI_LIT_DETAIL_LIGHTING = 4
    VMI_LIGHTING_ONLY = 5
    VMI_LIGHT_COMPLEXITY = 6
    VMI_SHADER_COMPLEXITY = 8
    VMI_COLLISION_PAWN = 15
    VMI_LOD_COLORATION = 18
    VMI_PATH_TRACING = 27
    VMI_UNKNOWN = 255


class ComparisonTolerance(EnumBase, module="FunctionalTesting"):
    ZERO = 0
    LOW = 1


class AutomationEditorTask(Object, module="FunctionalTesting"): ...


class AutomationLibrary(BlueprintFunctionLibrary, module="FunctionalTesting"):
    @static(returns="ViewModeIndex")
    def get_editor_active_viewport_view_mode(cls) -> str:
        return running().viewport.view_mode if running().viewport.exists else "VMI_UNKNOWN"

    @static("ViewModeIndex")
    def set_editor_active_viewport_view_mode(cls, index: str) -> None:
        if running().viewport.exists:
            running().viewport.view_mode = index

    @static("int32, int32, str, CameraActor, bool, bool, ComparisonTolerance, str, float, bool", "AutomationEditorTask")
    def take_high_res_screenshot(
        cls,
        res_x: int,
        res_y: int,
        filename: str,
        camera: UObject | None = None,
        mask_enabled: bool = False,
        capture_hdr: bool = False,
        comparison_tolerance: str = "LOW",
        comparison_notes: str = "",
        delay: float = 0.0,
        force_game_view: bool = True,
    ) -> UObject:
        engine = running()
        if camera or mask_enabled or capture_hdr or force_game_view:
            raise NotImplementedError("The mock editor takes only plain screenshots, with force_game_view off.")
        if not engine.viewport.exists:
            engine.loop.crash("EXCEPTION_ACCESS_VIOLATION in SLevelViewport::IsInGameView")
        engine.viewport.screenshot = (engine.project.folder / "Saved" / "Screenshots" / filename, (res_x, res_y))
        return engine.memory.singleton("AutomationEditorTask")


class EditorUtilitySubsystem(EditorSubsystem, module="Blutility"):
    @method("Name", "bool")
    def does_tab_exist(self, new_tab_id: str) -> bool:
        return running().viewport.tabs.get(new_tab_id, False)

    @method("Name", "bool")
    def spawn_registered_tab_by_id(self, new_tab_id: str) -> bool:
        """It opens any tab, but answers True only for a utility widget's."""
        if new_tab_id in running().viewport.tabs:
            running().viewport.tabs[new_tab_id] = True
        return False

    @method("Name", "bool")
    def close_tab_by_id(self, new_tab_id: str) -> bool:
        tabs = running().viewport.tabs
        if was_open := tabs.get(new_tab_id, False):
            tabs[new_tab_id] = False
        return was_open


class AssetTypeActivationOpenedMethod(EnumBase, module="AssetTools"):
    EDIT = 0
    VIEW = 1


class AssetEditorSubsystem(EditorSubsystem, module="UnrealEd"):
    @method("Array[Object], AssetTypeActivationOpenedMethod", "bool")
    def open_editor_for_assets(self, assets: tuple[UObject | None, ...], opened_method: str = "EDIT") -> bool:
        running().viewport.asset_editors += [asset.package.name for asset in assets if asset]
        return any(assets)
