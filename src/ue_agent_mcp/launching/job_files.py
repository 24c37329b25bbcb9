"""Launches, closings and packagings as files, so that any server or `call` can follow one, with no editor."""

import json
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ue_agent_mcp.editor.discovery import state_folder
from ue_agent_mcp.envelope import Envelope, Json, Refusal

FORMAT = 1
KEPT_JOBS = 20
_ABANDONED_LOCK_SECONDS = 60


@dataclass
class ProcessJob:
    command: str
    agent: str
    pid: int
    details: Json = field(default_factory=dict)
    """Fields for the reply."""
    warnings: list[str] = field(default_factory=list)
    held_by_bridge: bool = False
    """The bridge has a job with the same id, and answers for it as long as it can."""
    job_id: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    status: str = "running"
    reply: Envelope | None = None
    started_at: float = field(default_factory=time.time)
    ended_at: float | None = None
    progress: Json = field(default_factory=dict)

    @property
    def seconds(self) -> float:
        return round((self.ended_at or time.time()) - self.started_at, 2)

    def summary(self) -> Json:
        summary = {key: getattr(self, key) for key in ("job_id", "command", "agent", "status", "seconds")}
        return summary | ({"progress": self.progress} if self.progress else {})

    def end(self, reply: Envelope, status: str = "") -> None:
        self.reply, self.ended_at = reply, time.time()
        self.status = status or ("done" if reply["ok"] else "failed")


class JobFiles:
    def __init__(self, project: Path) -> None:
        self.project = project
        self._folder = state_folder(project) / "process_jobs"

    def newest_first(self) -> list[ProcessJob]:
        jobs = filter(None, map(_read, self._folder.glob("*.json")))
        return sorted(jobs, key=lambda job: job.started_at, reverse=True)

    def find(self, job_id: str) -> ProcessJob | None:
        return _read(self._folder / f"{job_id}.json") if job_id.isascii() and job_id.isalnum() else None

    def add(self, job: ProcessJob) -> None:
        self.save(job)
        for old in self.newest_first()[KEPT_JOBS:]:
            with suppress(OSError):
                (self._folder / f"{old.job_id}.json").unlink()

    def save(self, job: ProcessJob) -> None:
        """A failure is not the job's: the process goes its way, and the next look at it comes to the same end."""
        partial = self._folder / f"{uuid.uuid4().hex}.partial"
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            try:
                partial.write_text(json.dumps({"format": FORMAT, **asdict(job)}), "utf-8")
                partial.replace(self._folder / f"{job.job_id}.json")
            finally:
                partial.unlink(missing_ok=True)

    @contextmanager
    def launching_alone(self) -> Iterator[None]:
        """Keeps two servers from launching at the same moment. Raises `Refusal` or `OSError`."""
        lock = self._folder / "launch.lock"
        self._folder.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            if time.time() - lock.stat().st_mtime > _ABANDONED_LOCK_SECONDS:
                lock.unlink()
        try:
            lock.touch(exist_ok=False)
        except FileExistsError:
            raise Refusal(
                "editor_busy",
                "Another server is launching this project's editor.",
                "Call launch_editor again to wait for the same editor.",
                retryable=True,
            ) from None
        try:
            yield
        finally:
            lock.unlink(missing_ok=True)


def _read(file: Path) -> ProcessJob | None:
    """A file that is damaged, or of another format, is no job."""
    try:
        fields = json.loads(file.read_bytes())
        return ProcessJob(**fields) if fields.pop("format") == FORMAT else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
