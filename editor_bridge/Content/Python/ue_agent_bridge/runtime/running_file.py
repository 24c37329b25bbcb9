"""The file that names the running command, so that a crash can be put down to it."""

import json
from contextlib import suppress
from pathlib import Path

from .jobs import Job

FORMAT = 1
_SIZE = 2048


class RunningFile:
    def __init__(self, folder: Path) -> None:
        path = folder / "running.json"
        self.interrupted: str | None = None
        """The command that was running when the last editor died."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            self.interrupted = json.loads(path.read_bytes())["command"]
        self._file = path.open("wb", buffering=0)
        self.announce(None)

    def announce(self, job: Job | None) -> None:
        """One write of a fixed size, in place: it costs microseconds, and a kill cannot tear it."""
        fields = {"command": job and job.command.name, "agent": job and job.caller.agent, "job_id": job and job.id}
        with suppress(OSError):
            self._file.seek(0)
            self._file.write(json.dumps({"format": FORMAT, **fields}).encode().ljust(_SIZE))

    def close(self) -> None:
        self._file.close()
