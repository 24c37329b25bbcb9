import os
import sys

import pytest

from bridge.support import BOTH_WAYS, Benches


@pytest.fixture
def benches(tmp_path, tmp_path_factory, monkeypatch):
    # Each editor imports the bridge afresh, and compiling it would be most of a test's time.
    monkeypatch.setattr(sys, "pycache_prefix", str(tmp_path_factory.getbasetemp() / "bytecode"))
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    # An editor in this process never loses power.
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    benches = Benches(tmp_path)
    yield benches
    benches.stop()


@pytest.fixture
def bench(benches):
    return benches.start()


@pytest.fixture(params=BOTH_WAYS)
def either_bench(request, benches):
    """Runs a test on 5.6, and on 5.8 with each unverified behaviour of the mock the other way."""
    return benches.start(**BOTH_WAYS[request.param])
