import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

pytest_plugins = ["ue_agent_mcp.testing", "epic_api"]

# Each of several hundred editors imports the bridge afresh, and compiling it would double their start-up.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture(autouse=True)
def _no_real_editors(ue_agent_home: Path) -> None:
    """No test may find an editor that the developer has open."""


@pytest.fixture
def require_program() -> Callable[[str], str]:
    """Finds a program on the PATH. Without it the test skips, or fails in CI."""

    def require(name: str) -> str:
        give_up = pytest.fail if os.environ.get("UE_AGENT_CI") else pytest.skip
        return shutil.which(name) or give_up(f"This test needs {name}, which is not on the PATH.")

    return require
