"""Where the editor plugin's files lie."""

from pathlib import Path


def plugin_folder() -> Path:
    """The folder that holds `UEAgentBridge.uplugin`: inside the package in a wheel, beside `src` in a checkout."""
    package = Path(__file__).resolve().parent
    bundled = package / "editor_bridge"
    return bundled if bundled.is_dir() else package.parents[1] / "editor_bridge"
