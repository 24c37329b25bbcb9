"""The person's controls in the editor's Tools menu.

A click comes from inside Slate and a Python script, where no command may run and a dialog would read as a stall. So
each entry is an errand that the pump runs in real frames, and its commands are jobs like anyone's.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from typing import Any

from ..commands.context import PERSON
from ..engine import editor, menus
from ..envelope import Envelope
from ..errors import as_refusal
from ..guards.approvals import Approvals
from . import panel_process, rollback_text
from .desk import Desk

_ENTRIES = {
    "open_panel": ("Open the Panel", "Shows in your browser what the agents are doing"),
    "pause": ("Pause Agents", "Stops all edits by agents, queued ones too"),
    "resume": ("Resume Agents", "Lets agents edit again"),
    "review": ("Review a Waiting Approval...", "Shows the oldest request, to approve or deny"),
    "roll_back": ("Roll Back the Session...", "Shows what taking back the agent's session would do, and asks"),
}
_actions: dict[str, Callable[[], None]] = {}


def click(name: str) -> None:
    if name in _actions:
        _actions[name]()


def install(desk: Desk, approvals: Approvals, parts: ExitStack) -> None:
    """Never raises: the bridge works without its menu."""
    menu = _Menu(desk, approvals)
    _actions.update({name: getattr(menu, name) for name in _ENTRIES})
    parts.callback(_actions.clear)
    parts.callback(menus.remove)
    # An import statement would leave a name behind in the person's Python console.
    call = f"__import__({__name__!r}, fromlist=['click']).click"
    try:
        menus.add(menus.Entry(name, label, tip, f"{call}({name!r})") for name, (label, tip) in _ENTRIES.items())
    except Exception as error:
        editor.warn(f"The Tools menu was not added. {as_refusal(error).message} Use `ue-agent-mcp panel` instead.")


def _tell(text: str) -> Iterator[None]:
    yield
    menus.tell(text)


def _problem(reply: Envelope) -> str:
    return f"{reply['error']['message']} {reply['error']['hint']}"


class _Menu:
    def __init__(self, desk: Desk, approvals: Approvals) -> None:
        self._desk = desk
        self._approvals = approvals
        self._is_rolling_back = False

    def _begin(self, errand: Iterator[None]) -> None:
        def telling_failure() -> Iterator[None]:
            try:
                yield from errand
            except Exception as error:
                menus.tell(f"That did not work. {as_refusal(error).message}")

        self._desk.add_errand(telling_failure())

    def open_panel(self) -> None:
        self._begin(self._start_panel())

    def _start_panel(self) -> Iterator[None]:
        project = self._desk.project.file
        if problem := (yield from panel_process.start(project)):
            menus.tell(f'{problem}\n\nType this in a terminal:\n\nue-agent-mcp panel --project "{project.parent}"')

    def pause(self) -> None:
        self._switch(True, "Agents are paused. They can read, but not edit, until you resume them.")

    def resume(self) -> None:
        self._switch(False, "Agents can edit again.")

    def _switch(self, paused: bool, done: str) -> None:
        """At the click itself, so that no queued edit gets in first."""
        try:
            self._desk.controls.set_paused(paused)
            text = done if self._desk.editor_state()["paused"] == paused else "The switch was changed back at once."
        except OSError as error:
            text = f"Agents were not {'paused' if paused else 'resumed'}. {as_refusal(error).message}"
        self._begin(_tell(text))

    def review(self) -> None:
        self._begin(self._review())

    def _review(self) -> Iterator[None]:
        yield
        waiting = self._approvals.waiting()
        if not waiting:
            menus.tell("No agent is waiting for your approval.")
            return
        request = waiting[0]
        others = f" {len(waiting) - 1} more wait after it." if waiting[1:] else ""
        # The agent's words come last, where they cannot pass for the editor's.
        approved = menus.ask(
            f"Yes approves this request, No denies it, and Cancel leaves it waiting.{others}\n\n"
            f"{request.command}, asked for by {request.agent!r}:\n\n{request.loss}"
        )
        if approved is None:
            return
        if self._approvals.is_waiting(request.token):
            self._approvals.answer(request.token, approved)
        else:
            menus.tell("Your answer was not used: the request has expired, or was answered or withdrawn elsewhere.")

    def roll_back(self) -> None:
        if not self._is_rolling_back:
            self._is_rolling_back = True
            self._begin(self._roll_back())

    def _roll_back(self) -> Iterator[None]:
        try:
            if outcome := (yield from self._offer_rollback()):
                menus.tell(outcome)
        finally:
            self._is_rolling_back = False

    def _run(self, command: str, **params: Any) -> Generator[None, None, Envelope]:
        job_id = self._desk.start_job(command, params, PERSON)["job_id"]
        while (reply := self._desk.job(job_id, 0)["reply"]) is None:
            yield
        return dict(reply)

    def _offer_rollback(self) -> Generator[None, None, str | None]:
        """The open session, or else the last one. Returns what to tell the person."""
        ledger = yield from self._run("get_agent_session")
        if not ledger["ok"] and ledger["error"]["code"] == "no_session":
            if not ledger["error"]["allowed"]:
                return "No agent has begun a session. The panel can revert single steps."
            ledger = yield from self._run("get_agent_session", session=ledger["error"]["allowed"][0])
        if not ledger["ok"]:
            return _problem(ledger)
        session, news = ledger["data"], ""
        while True:
            preview = yield from self._run("rollback_agent_session", session=session["session"], dry_run=True)
            if not preview["ok"]:
                return f"The session cannot be rolled back now. {_problem(preview)}"
            if not menus.ask(news + rollback_text.question(session, preview["data"], preview.get("warnings", ()))):
                return None
            reply = yield from self._run(
                "rollback_agent_session", session=session["session"], expected_revision=preview["revision"]
            )
            if reply["ok"]:
                return rollback_text.outcome(reply["data"])
            if reply["error"]["code"] != "revision_conflict":
                how_far = "Nothing was rolled back." if reply["error"]["made_no_changes"] else "It stopped part-way."
                return f"{how_far} {_problem(reply)}"
            news = "Something changed after the preview, so here is a new one. Pause the agents if this repeats.\n\n"
