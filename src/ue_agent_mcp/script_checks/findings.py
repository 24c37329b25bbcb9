"""What a check reports."""

from typing import Literal, NamedTuple

# In the order in which findings are kept when there are too many, so that a flood of slips cannot bury a trap.
KINDS = ("syntax", "unchecked", "trap", "name", "argument", "deprecated", "undo")
MOST_FINDINGS = 40


class Finding(NamedTuple):
    line: int
    kind: Literal["syntax", "unchecked", "trap", "name", "argument", "deprecated", "undo"]
    message: str


def shown(text: str) -> str:
    """The script's own words, on one short line, so that they cannot pass for a finding."""
    return repr(text[:60]) + "..." * (len(text) > 60)
