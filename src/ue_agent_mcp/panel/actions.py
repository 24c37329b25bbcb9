"""What the page's buttons do. Each request is a model, so that the page can ask for nothing else."""

from abc import ABC, abstractmethod
from typing import Literal

from pydantic import BaseModel, ConfigDict

from ue_agent_mcp import approvals, controls
from ue_agent_mcp.envelope import Json, Refusal
from ue_agent_mcp.panel.person import Person
from ue_agent_mcp.panel.reports import report
from ue_agent_mcp.panel.values import visible

# The argument of each command that names what to take back.
_SUBJECTS = {
    "revert_step": "step",
    "rollback_agent_session": "session",
    "restore_from_trash": "item",
    "restore_checkpoint": "checkpoint",
}
# What these two take back grows while agents work, so they run only on the revision that was previewed.
_OPEN_ENDED = ("rollback_agent_session", "restore_checkpoint")


class Action(BaseModel, ABC):
    model_config = ConfigDict(extra="forbid", strict=True)

    @abstractmethod
    async def run(self, person: Person) -> Json:
        """Raises `Refusal`."""


class Answer(Action):
    token: str
    approved: bool
    for_session: bool = False

    async def run(self, person: Person) -> Json:
        approvals.answer(person.project, self.token, approved=self.approved, for_session=self.for_session)
        return {}


class Control(Action):
    paused: bool | None = None
    revoke: str | None = None
    allow: str | None = None

    async def run(self, person: Person) -> Json:
        await controls.change(person.editor, paused=self.paused, revoke=self.revoke, allow=self.allow)
        return {}


class CancelJob(Action):
    job_id: str

    async def run(self, person: Person) -> Json:
        await person.call("cancel_job", job_id=self.job_id)
        return {}


class Preview(Action):
    command: Literal["revert_step", "rollback_agent_session", "restore_from_trash", "restore_checkpoint"]
    subject: int | str
    include_user_edits: bool = False

    def params(self) -> Json:
        options = {"include_user_edits": True} if self.include_user_edits else {}
        return {_SUBJECTS[self.command]: self.subject, **options}

    async def run(self, person: Person) -> Json:
        return report(await person.call(self.command, **self.params(), dry_run=True))


class TakeBack(Preview):
    revision: int
    loss: str | None = None
    """As the preview gave them."""

    async def run(self, person: Person) -> Json:
        params = {**self.params(), "expected_revision": self.revision if self.command in _OPEN_ENDED else None}
        try:
            return report(await person.call(self.command, **params))
        except Refusal as refusal:
            if refusal.code != "confirmation_required":
                raise
            token = refusal.details["confirm_token"]
        self._approve_if_shown(person, token)
        return report(await person.call(self.command, **params, confirm_token=token))

    def _approve_if_shown(self, person: Person, token: str) -> None:
        """The click approves only the loss that the person has read."""
        request = approvals.find(person.project, token)
        is_shown = request is not None and visible(request.loss) == self.loss
        if request:
            approvals.answer(person.project, token, approved=is_shown)
        if not is_shown:
            raise Refusal("revision_conflict", "What would be lost has changed since the preview.", "Preview it again.")


ACTIONS: dict[str, type[Action]] = {
    "answer": Answer,
    "control": Control,
    "cancel-job": CancelJob,
    "preview": Preview,
    "take-back": TakeBack,
}
