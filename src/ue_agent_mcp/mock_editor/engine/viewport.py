"""The level editor's window: one viewport, its tabs, and screenshots."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from . import maths, rendering, scene
from .maths import Pose, Triple
from .objects import UObject

if TYPE_CHECKING:
    from .core import Engine

KEY = "FourPanes2x2.Viewport 1.Viewport1"
VIEWPORT_TAB = "LevelEditorViewport"
_OPEN_TABS = (VIEWPORT_TAB, "LevelEditorSceneOutliner", "LevelEditorSelectionDetails")
_OTHER_TABS = (
    "WorldSettingsTab",
    "PlacementBrowser",
    "LevelEditorLayerBrowser",
    "LevelEditorDataLayerBrowser",
    "WorldBrowserPartitionEditor",
    "LevelEditorStatsViewer",
)


class Viewport:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.location: Triple = (-800.0, -550.0, 450.0)
        self.rotation: Triple = (0.0, -22.0, 32.0)
        self.view_mode = "VMI_LIT"
        self.switches = {"game_view": False, "exact_camera_view": True, "cinematic_control": False}
        self.tabs = {tab: tab in _OPEN_TABS for tab in (*_OPEN_TABS, *_OTHER_TABS)}
        self.asset_editors: list[str] = []
        self.minimised = False
        self.screenshot: tuple[Path, tuple[int, int]] | None = None
        self._piloted = ""  # a path, since the engine's pointer is weak
        self._unwritten: tuple[Path, bytes] | None = None

    @property
    def exists(self) -> bool:
        return self.tabs[VIEWPORT_TAB] and "-nullrhi" not in self._engine.command_line.lower().split()

    @property
    def piloted(self) -> UObject | None:
        actor = self._engine.memory.find(self._piloted, None) if self._piloted else None
        return actor if actor and not actor.garbage else None

    def pilot(self, actor: UObject | None) -> None:
        self._piloted = actor.path if actor else ""
        self._follow()

    def _follow(self) -> None:
        if actor := self.piloted:
            pose = scene.world_pose(actor["root_component"])
            self.location, self.rotation = pose.location, maths.rotator(pose.rotation)

    def draw(self) -> None:
        """Once a frame. A screenshot waits until the window is drawn, and its file is whole only a frame later."""
        self._follow()
        if self._unwritten:
            self._unwritten[0].write_bytes(self._unwritten[1])
            self._unwritten = None
        if self.screenshot and self.exists and not self.minimised:
            (file, size), self.screenshot, levels = self.screenshot, None, self._engine.levels
            game_view = self.switches["game_view"] or levels.game_world is not None
            png = rendering.picture(levels.game_world or levels.world, self._camera(), size, self.view_mode, game_view)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(png[: len(png) // 2])
            self._unwritten = (file, png)

    def _camera(self) -> Pose:
        if (simulation := self._engine.levels.simulation) and simulation.player:
            return scene.world_pose(simulation.player["root_component"])
        return Pose(self.location, maths.quaternion(self.rotation))
