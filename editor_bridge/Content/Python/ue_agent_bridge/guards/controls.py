"""The person's switches: all agents paused, or one revoked.

They lie in a file that the command line and the panel write too, so they work while the editor is busy or closed.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ..errors import Refusal
from ..storage import durable

FORMAT = 1


@dataclass(frozen=True)
class Switches:
    paused: bool = False
    revoked: Sequence[str] = ()

    def obstacle(self, agent: str, *, edits: bool) -> Refusal | None:
        if agent.strip().casefold() in (name.casefold() for name in self.revoked):
            return Refusal(
                "forbidden",
                f"The person has revoked {agent}'s access to this editor.",
                "Stop, and tell them. They can give it back in the panel, or with `ue-agent-mcp allow`.",
            )
        if self.paused and edits:
            return Refusal(
                "forbidden",
                "The person has paused all agents. Reads still work.",
                "Wait until get_editor_state no longer says paused. They end it with `ue-agent-mcp resume`.",
                retryable=True,
            )
        return None


class Controls:
    def __init__(self, state_folder: Path) -> None:
        self._file = state_folder / "controls.json"

    def read(self) -> Switches:
        """A file that cannot be understood pauses, since it may be the one that does."""
        try:
            stored = json.loads(self._file.read_bytes())
            return Switches(stored["paused"] or stored["format"] > FORMAT, [str(name) for name in stored["revoked"]])
        except FileNotFoundError:
            return Switches()
        except (OSError, ValueError, KeyError, TypeError):
            return Switches(paused=True)

    def set_paused(self, paused: bool) -> None:
        durable.write_json(self._file, {"format": FORMAT, **asdict(replace(self.read(), paused=paused))})
