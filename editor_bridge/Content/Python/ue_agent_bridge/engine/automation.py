"""Automation tests. Python starts them from the console, and learns of them from the log."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..log_text import Entry

_FOUND = re.compile(r"Found (\d+) automation tests", re.IGNORECASE)
_COMPLETED = re.compile(r"Test Completed\. Result=\{(\w+)\} Name=\{.*\} Path=\{(.*)\}")
_RESULTS = {"Success": "passed", "Passed": "passed", "Skipped": "skipped", "NotRun": "skipped"}


@dataclass
class Transcript:
    names: list[str] = field(default_factory=list)
    results: dict[str, str] = field(default_factory=dict)
    problems: dict[str, list[Entry]] = field(default_factory=dict)
    """By test. Those that belong to none are under the empty name."""
    is_over: bool = False
    _expected: int = 0
    _reporting: str = ""

    def follow(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if entry.category == "LogAutomationCommandLine":
                self._from_command_line(entry)
            elif entry.category == "LogAutomationController":
                self._from_controller(entry)

    def _from_command_line(self, entry: Entry) -> None:
        if found := _FOUND.match(entry.message):
            self.names, self._expected = [], int(found[1])
        elif "Automation Test Queue Empty" in entry.message:
            self.is_over = True
        elif entry.is_at_least("warning"):
            self.problems.setdefault("", []).append(entry)
        elif len(self.names) < self._expected:
            self.names.append(entry.message.removeprefix("'").removesuffix("'"))

    def _from_controller(self, entry: Entry) -> None:
        # A test's own errors follow its result.
        if completed := _COMPLETED.match(entry.message):
            self._reporting = completed[2]
            self.results[completed[2]] = _RESULTS.get(completed[1], "failed")
        elif entry.message.startswith(("EndEvents:", "Test Started.")):
            self._reporting = ""
        elif entry.is_at_least("error"):
            self.problems.setdefault(self._reporting, []).append(entry)
