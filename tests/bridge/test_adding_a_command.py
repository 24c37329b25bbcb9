"""The example in docs/adding-a-command.md does all that the page says of it."""

import re
import shutil
from pathlib import Path

import pytest

from ue_agent_mcp.arguments.calls import prepare
from ue_agent_mcp.catalog import Catalog
from ue_agent_mcp.envelope import Refusal

PAGE = Path(__file__).parents[2] / "docs" / "adding-a-command.md"


@pytest.fixture
def call(bench):
    """Adds the page's code to `actors/basics.py`, and validates calls against the catalog that this gives."""
    (code,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    exec(code, vars(bench.module("commands.actors.basics")))
    catalog = Catalog.from_document(bench.module("commands").catalog_document())

    def call(command, **params):
        return bench.collect(bench.send(command, prepare(catalog, command, params).params))

    return call


def test_it_is_validated_previewed_and_one_undo_step(bench, call):
    example, before = bench.module("commands").CATALOG["add_tag"].example.params, bench.dump()
    with pytest.raises(Refusal, match="tag is required"):
        call("add_tag", actors="Crate")
    assert call("add_tag", **example, dry_run=True)["data"]["change_count"] == 1
    assert call("add_tag", **example, expected_revision=10**6)["error"]["code"] == "revision_conflict"
    assert bench.dump() == before
    assert call("add_tag", **example)["ok"]
    assert (bench.now.actor("Crate")["tags"][-1], bench.dump()["undo"]) == ("Loot", ["Agent: add_tag"])
    bench.person.ctrl_z()
    assert bench.state == before["state"]


def test_it_meets_conflicts_joins_a_batch_and_is_rolled_back(bench, call):
    bench.read("Floor", "tags")
    bench.person.edit("actor('Floor').set_editor_property('tags', ['Mine'])")
    assert call("add_tag", actors="Floor", tag="Loot")["error"]["code"] == "conflict"
    before = bench.state
    bench.ok("begin_agent_session")
    commands = [{"command": "add_tag", "params": {"where": {"class": "Light"}, "tag": tag}} for tag in "ABA"]
    assert call("batch", commands=commands)["ok"]
    assert bench.now.actor("Lamp")["tags"] == bench.now.actor("Sun")["tags"] == ["A", "B"]
    bench.ok("rollback_agent_session")
    assert bench.state == before


def test_a_crash_does_not_lose_it(benches, bench, call, tmp_path):
    assert call("add_tag", actors="Lamp", tag="Loot")["ok"]
    # The files as a kill would leave them, without what a clean exit adds.
    shutil.copytree(bench.state_folder, tmp_path / "killed", ignore=shutil.ignore_patterns("*.lock"))
    benches.stop()
    shutil.rmtree(bench.state_folder)
    (tmp_path / "killed").rename(bench.state_folder)
    bench = benches.reopen()
    assert "tags" not in bench.now.actor("Lamp")
    bench.ok("recover_work")
    assert bench.now.actor("Lamp")["tags"] == ["Loot"]
