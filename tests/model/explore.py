"""Plays many sequences in several processes, and prints each failure in its shortest form.

PYTHONPATH=tests python -m model.explore --sequences 20000
"""

import argparse
import multiprocessing
import os
import sys
import tempfile
import time
from collections import Counter
from functools import partial

from model import machine
from model.shorten import kind_of, shorten

_SEQUENCES_PER_SEED = 50


def _explore(number, most_shown):
    failures = []
    reached = machine.run(_SEQUENCES_PER_SEED, number, lambda play, e: failures.append((play.setup, play.script, e)))
    kinds = Counter()
    for setup, script, failure in failures:
        kinds[kind_of(failure)] += 1
        if kinds[kind_of(failure)] <= most_shown:
            print(f"\nSeed {number}: {shorten(setup, script, failure)}", flush=True)
    return reached, kinds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sequences", type=int, default=1000, help=f"rounded up to {_SEQUENCES_PER_SEED}s")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--processes", type=int, default=(os.cpu_count() or 1) + 1)
    parser.add_argument("--show", type=int, default=1, help="failures of each kind to shorten, for each seed")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed - (-options.sequences // _SEQUENCES_PER_SEED))
    reached, failed, began = Counter(), Counter(), time.monotonic()
    with tempfile.TemporaryDirectory() as home:
        # These editors must not be listed among the developer's own.
        os.environ["UE_AGENT_HOME"] = home
        # A process grows with each editor that it has run.
        with multiprocessing.get_context("spawn").Pool(options.processes, maxtasksperchild=8) as pool:
            for counts, kinds in pool.imap_unordered(partial(_explore, most_shown=options.show), seeds):
                reached += counts
                failed += kinds
                print(f"{reached['sequences']} played, {failed.total()} failed", file=sys.stderr, flush=True)
    print()
    for name, count in [*sorted(reached.items()), *failed.most_common()]:
        print(f"{count:8} {name}")
    print(f"{reached['sequences']} sequences in {time.monotonic() - began:.0f} s; {failed.total()} failed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
