"""Listing and running the project's automation tests."""

import re
import time
from collections import Counter
from collections.abc import Generator
from typing import Annotated, Any

from ... import log_text
from ...engine import editor, logs
from ...engine.automation import Transcript
from ...errors import Refusal
from ...guards.preconditions import LEVEL_SAVED, NO_PLAY
from ..arguments import ConfirmToken, Cursor, Limit, in_words, page
from ..context import Context
from ..declare import Effect, Example, command
from ..schema import Arg

LISTING_SECONDS = 120.0
_FRAMES_BETWEEN_LOOKS = 10
_ORDER = ("failed", "skipped", "passed")


def _follow(context: Context, order: str, seconds: float) -> Generator[None, None, Transcript]:
    mark, transcript, deadline = logs.Mark(), Transcript(), time.monotonic() + seconds
    editor.run_console(f"Automation {order}")
    while True:
        yield from [None] * _FRAMES_BETWEEN_LOOKS
        transcript.follow(mark.advance())
        context.progress.update(done=len(transcript.results), total=len(transcript.names))
        if transcript.is_over or time.monotonic() > deadline:
            return transcript


@command(Effect.READ, Example(), needs=[NO_PLAY])
def list_automation_tests(
    context: Context,
    query: Annotated[str, Arg("Part of the name.", maxLength=500)] | None = None,
    limit: Limit = 100,
    cursor: Cursor | None = None,
) -> Generator[None, None, dict[str, Any]]:
    """Lists the automation and functional tests of the project and the engine. The editor takes about ten seconds."""
    transcript = yield from _follow(context, "List", LISTING_SECONDS)
    if not transcript.is_over:
        hint = "It first waits for a frame rate of 10 or more. get_logs with text Automation shows how far it is."
        raise Refusal("engine_error", "The editor has not listed its tests.", hint, retryable=True)
    names = [name for name in transcript.names if (query or "").strip().casefold() in name.casefold()]
    return page("tests", names, str, limit, cursor)


@command(Effect.CONTROL, Example({"tests": ["System.Core.Math"]}), needs=[NO_PLAY, LEVEL_SAVED], destructive=True)
def run_automation_tests(
    context: Context,
    tests: Annotated[list[str], Arg("Names, or parts of names.", minItems=1, maxItems=100)],
    timeout_seconds: Annotated[float, Arg("Stop waiting then. The tests go on.", minimum=1, maximum=7200)] = 600,
    confirm_token: ConfirmToken | None = None,
) -> Generator[None, None, dict[str, Any]]:
    """Runs automation or functional tests, and gives each result with its errors. Tests may open other levels, so the
    open one must be saved, and the person is asked. Start it as a job."""
    wanted = [test.strip() for test in tests]
    for test in wanted:
        # The console would take what follows a separator for a further command, such as Quit.
        if not 0 < len(test) <= 500 or not test.isprintable() or re.search(r'[;|+"]', test):
            hint = 'Give a part of the name that has none of ; | + " in it. list_automation_tests has the names.'
            raise Refusal("invalid_arguments", f"{test[:80]!r} cannot name a test.", hint)
    loss = f"This runs the tests {in_words(wanted, 100)}. They may change anything, and no rollback covers it."
    context.confirm(loss, wanted, confirm_token)
    if context.dry_run:
        return {"tests": []}
    transcript = yield from _follow(context, f"RunTests {'+'.join(wanted)}", timeout_seconds)
    if transcript.is_over and not transcript.names:
        errors = log_text.brief(transcript.problems.get("", ()))
        raise Refusal("not_found", "No test was found to run.", "list_automation_tests has the names.", errors=errors)
    if not transcript.is_over:
        context.warnings.append("The tests have not ended, and go on. get_logs shows their results as they come.")
    return _report(transcript)


def _report(transcript: Transcript) -> dict[str, Any]:
    counts = Counter(transcript.results.values())
    not_run = len(set(transcript.names) - transcript.results.keys())
    worst_first = sorted(transcript.results.items(), key=lambda each: _ORDER.index(each[1]))

    def shown(each: tuple[str, str]) -> dict[str, Any]:
        errors = log_text.brief(transcript.problems.get(each[0], ()), most=3)
        return {"name": each[0], "result": each[1], "errors": [error["message"] for error in errors]}

    is_whole = transcript.is_over and not not_run
    return {
        "result": "fail" if counts["failed"] else "pass" if is_whole and counts["passed"] else "incomplete",
        **{result: counts[result] for result in _ORDER},
        "not_run": not_run,
        "tests": page("tests", worst_first, shown, 200, None)["tests"],
    }
