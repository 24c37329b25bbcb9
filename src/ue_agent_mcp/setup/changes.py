"""Makes or previews the changes of one `install` or `uninstall`, and tells the user of each."""

import difflib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from ue_agent_mcp.setup.document import Document
from ue_agent_mcp.setup.files import backups_of, read_file, replace_file, require_writable
from ue_agent_mcp.setup.problem import Problem


@dataclass
class Changes:
    dry_run: bool
    made: int = 0
    refused: int = 0

    def say(self, label: str, text: str) -> None:
        print(f"{label:<13}{text}")

    def note(self, text: str) -> None:
        self.say("note", text)

    def report(self, verb: str, text: str) -> None:
        """`verb` is `create`, `update` or `remove`."""
        self.made += 1
        self.say(f"would {verb}" if self.dry_run else f"{verb}d", text)

    @contextmanager
    def step(self) -> Iterator[None]:
        """A problem with one file does not hold up the others."""
        try:
            yield
        except Problem as problem:
            self.refused += 1
            self.say("LEFT ALONE", problem.cause)
            self.say("", problem.fix)

    def save(self, old: Document, new: Document | None, what: str) -> None:
        """Writes `new` over `old`, or deletes the file if it is None."""
        path = old.path
        if new is not None and new.text == old.text:
            self.say("unchanged", f"{path} ({what})")
            return
        require_writable(path)
        verb = "remove" if new is None else "create" if old.original is None else "update"
        if self.dry_run:
            self.report(verb, f"{path} ({what})")
            _print_difference(old.text if old.original else "", new.text if new else "")
            return
        if read_file(path) != old.original:
            raise Problem(f"{path} was changed by another program meanwhile.", "Run this again.")
        content = new.content if new else None
        # Going back to a backup uses it up, so an uninstall leaves none behind.
        spent = [backup for backup in backups_of(path) if read_file(backup) == content]
        backup = replace_file(path, content, back_up=new is not None and not spent)
        self.report(verb, f"{path} ({what})" + (f"; backup: {backup.name}" if backup else ""))
        for used in spent:
            with suppress(OSError):
                used.unlink()

    def finish(self, next_steps: str) -> int:
        """Prints the outcome, and returns the exit code."""
        if self.dry_run:
            print("\nThis was a dry run: nothing was changed.")
        if self.refused:
            print(f"\nIncomplete: see LEFT ALONE above ({self.refused}). Running this again is safe.")
        elif not self.dry_run:
            print(f"\n{next_steps}" if self.made else "\nThere was nothing to change.")
        return 1 if self.refused else 0


def _print_difference(old: str, new: str) -> None:
    # No context lines: they could show other servers' secrets.
    for line in list(difflib.unified_diff(old.splitlines(), new.splitlines(), n=0, lineterm=""))[2:]:
        if not line.startswith("@@"):
            print(f"{'':<13}{line}")
