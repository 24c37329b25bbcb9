"""Takes the README's picture of the panel, on the mock editor: `cd tests && python -m panel.screenshot`."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

from anyio.from_thread import start_blocking_portal

from panel.support import Page, chromium, running_panel
from ue_agent_mcp.dispatcher import Dispatcher
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.testing import Agent, MockEditor

PICTURE = Path(__file__).parents[2] / "docs" / "panel.png"


@contextmanager
def stage(**options):
    """A mock editor, its panel and a browser, outside pytest."""
    with tempfile.TemporaryDirectory() as folder, start_blocking_portal() as portal:
        os.environ["UE_AGENT_HOME"] = folder
        project = Path(folder) / "Harbour"
        with (
            portal.wrap_async_context_manager(EditorClient(project)) as client,
            MockEditor(project, Agent("set-dresser", Dispatcher(client), portal), **options) as editor,
            running_panel(project) as panel,
            chromium(shutil.which("chromium"), shutil.which("chromedriver")) as driver,
        ):
            yield editor, panel, Page(driver)


def dress_the_set(editor):
    lighter = editor.agent("lighting")
    editor.ok("begin_agent_session", name="Evening pass on the dock")
    editor.ok("create_material_instance", asset_path="/Game/Props/MI_WetCrate", parent="/Game/Props/M_Crate")
    editor.ok("set_material_properties", asset_path="/Game/Props/MI_Crate", values={"Roughness": 0.15})
    editor.ok("delete_assets", assets=["/Game/Props/M_Unused"])
    lighter.ok("spawn_actor", source="PointLight", label="Lantern", location=[320, -140, 260])
    moved = editor.ok("set_transform", actors=["Crate"], location={"x": 240, "z": 75})["step"]
    editor.ok("revert_step", step=moved)
    warm = {"light_component.intensity": 1800, "light_component.light_color": "#ffb066"}
    lighter.ok("set_properties", targets=["Lamp"], values=warm)
    editor.refused("empty_trash")


def main():
    with stage() as (editor, panel, page):
        dress_the_set(editor)
        page.prefer("dark")
        page.driver.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride",
            {"width": 1200, "height": 800, "deviceScaleFactor": 1.5, "mobile": False},
        )
        page.driver.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
        page.open(panel.url).until(lambda: page.button("Approve") and page.steps())
        page.driver.save_screenshot(str(PICTURE))


if __name__ == "__main__":
    main()
