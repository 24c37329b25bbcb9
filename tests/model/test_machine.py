"""A short, seeded run of the state machine. `explore.py` makes long ones."""

import pytest

from model import machine
from model.shorten import shorten

SEQUENCES = 60
SITUATIONS = (
    "pass",
    "kept_user_edits",
    "unresolved",
    "resaved",
    "saved_on_disk",
    "recreated",
    "removed_assets",
    "restored_assets",
    "reverted in a closed level",
    "crash",
)


def test_random_sequences_lose_nothing_and_report_truly():
    failures = []
    reached = machine.run(SEQUENCES, 0, lambda play, failure: failures.append((play.setup, play.script, failure)))
    if failures:
        pytest.fail(f"{len(failures)} sequences failed. The first:\n{shorten(*failures[0])}", pytrace=False)
    assert [situation for situation in SITUATIONS if not reached[situation]] == []
