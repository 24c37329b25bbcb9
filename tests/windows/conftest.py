import os
import sys

import pytest


def pytest_configure(config):
    config.addinivalue_line("markers", "windows: needs Windows, or Wine")


def pytest_runtest_setup(item):
    if item.get_closest_marker("windows") and sys.platform != "win32":
        give_up = pytest.fail if os.environ.get("UE_AGENT_WINDOWS_CI") else pytest.skip
        give_up("This test needs Windows. On Linux, .ci/windows runs it under Wine.")
