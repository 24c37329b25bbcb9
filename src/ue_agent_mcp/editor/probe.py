"""The seam for looking at the editor's windows from outside, which the bridge cannot do."""

from typing import Protocol

from ue_agent_mcp.envelope import Json


class WindowProbe(Protocol):
    def refine(self, pid: int, state: Json) -> Json:
        """Given `get_editor_state` data that says `stalled` or `dialog`, returns it with what the windows add."""


class NoWindowProbe:
    """For systems whose windows cannot be read: a file picker stays `stalled`, and a dialog has no title."""

    def refine(self, pid: int, state: Json) -> Json:
        return state
