"""What a command is handed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from ..engine.editor import Project
from ..guards.conflicts import Key
from ..guards.preconditions import Facts
from ..guards.settings import Settings, read_settings
from ..history.history import History


@dataclass(frozen=True)
class Caller:
    agent: str
    read_only: bool = False
    checkpoints: bool = True


class Runtime(Protocol):
    """The parts of the runtime that commands use. Any thread may call them."""

    project: Project
    started_at: float

    def editor_state(self) -> dict[str, Any]: ...

    def recent_facts(self) -> Facts: ...

    def start_job(self, command: str, params: Mapping[str, Any], caller: Caller) -> dict[str, Any]: ...

    def job(self, job_id: str, wait_seconds: float) -> dict[str, Any]: ...

    def cancel_job(self, job_id: str, dry_run: bool) -> dict[str, Any]: ...

    def jobs(self) -> list[dict[str, Any]]: ...


@dataclass
class Context:
    command: str
    caller: Caller
    runtime: Runtime
    history: History
    dry_run: bool = False
    expected_revision: int | None = None
    warnings: list[str] = field(default_factory=list)
    seen: dict[Key, Any] = field(default_factory=dict)
    """The values that this call shows the agent or writes. If it succeeds, later writes are checked against them."""

    written: set[Key] = field(default_factory=set)
    would_check_out: set[str] = field(default_factory=set)
    confirmed: str | None = None
    """The token that this call has used, to be spent unless it is refused."""

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.runtime.project.file)

    def confirm(self, loss: str, changes: Any, token: str | None) -> None:
        """Refuses a permanent operation unless the token allows exactly these changes. A dry run only warns."""
        if self.dry_run:
            self.warnings.append(f"The real run needs confirmation. {loss}")
        else:
            approvals = self.history.approvals
            self.confirmed = approvals.require(token, self.agent, loss, [self.command, changes], self.settings)

    @property
    def agent(self) -> str:
        return self.caller.agent

    def whole_history(self) -> History:
        """For a command that may reach into earlier runs of the editor."""
        self.warnings += self.history.load_all()
        return self.history
