"""The user's own folder, which no project can write to."""

import os
from pathlib import Path


def user_folder() -> Path:
    return Path(os.environ.get("UE_AGENT_HOME") or Path.home() / ".ue-agent")
