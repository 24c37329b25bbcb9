"""Parts and snapshot edits, tried on small commands that are declared here."""

import sys

import pytest

from bridge.support import M_CRATE, MI_CRATE, MI_RED
from ue_agent_mcp import approvals

NEW = "/Game/Props/M_New"


@pytest.fixture
def edit(bench):
    """Calls `note` (a part that undo does not record) or `scribble` (a snapshot edit, which Python cannot see)."""
    unreal, declare, changes = sys.modules["unreal"], bench.module("commands.declare"), bench.module("changes")
    parts, assets = bench.module("engine.parts"), bench.module("engine.assets")
    library = unreal.get_editor_subsystem(unreal.EditorAssetSubsystem)

    def read(asset):
        return {key: value for key in ("A", "B") if (value := library.get_metadata_tag(asset, key))}

    def write(asset, values):
        for key, value in values.items():
            library.set_metadata_tag(asset, key, value) if value else library.remove_metadata_tag(asset, key)

    kind = parts.declare(parts.PartKind("note", lambda thing: isinstance(thing, unreal.Material), read, write, False))

    @declare.command(declare.Effect.EDIT, declare.Example())
    def note(context, path, values):
        """Sets notes."""
        return declare.Plan(bench.module("changes.planning").set_parts(assets.load(path), kind, values))

    @bench.module("engine.operations").operation
    def write_unseen(asset, text):
        library.set_metadata_tag(asset, "Unseen", text)
        assert text != "fail"

    @declare.command(declare.Effect.EDIT, declare.Example())
    def scribble(context, path, text):
        """Scribbles."""
        return declare.Plan([changes.EditPackage.planned(assets.load(path), write_unseen, "Scribble", text=text)])

    def call(command, path, succeeds=True, **params):
        reply = bench.collect(bench.send(command, {"path": path, **params}))
        assert reply["ok"] == succeeds, reply
        return reply

    bench.ok("begin_agent_session")
    return call


def approved(bench, command, **params):
    error = bench.refused_cleanly(command, **params)
    assert error["code"] == "confirmation_required"
    approvals.answer(bench.project, error["confirm_token"], approved=True)
    return bench.ok(command, **params, confirm_token=error["confirm_token"])


def contents(bench):
    dump = bench.dump()
    return dump["state"], dump["disk"]


def test_parts_go_back_one_by_one_beside_other_changes(bench, edit):
    edit("note", M_CRATE, values={"A": "1", "B": "2"})
    bench.lift("Crate", 9)
    bench.person.run(f"assets.set_metadata_tag(unreal.load_asset({M_CRATE!r}), 'B', 'theirs')")
    assert edit("note", M_CRATE, succeeds=False, values={"B": "3"})["error"]["code"] == "conflict"
    report = bench.ok("rollback_agent_session")
    assert [item["property"] for item in report["kept_user_edits"]] == ["B"]
    assert bench.now.assets[M_CRATE]["metadata"] == {"B": "theirs"}
    assert bench.now.location("Crate")[2] != 9


def test_an_asset_that_the_agent_made_goes_with_its_parts_and_edits_unasked(bench, edit):
    before = contents(bench)
    bench.ok("duplicate_asset", asset_path=M_CRATE, destination=NEW)
    edit("note", NEW, values={"A": "1"})
    edit("scribble", NEW, text="one")
    first = bench.state
    edit("scribble", NEW, text="two")
    assert bench.ok("undo")["verdict"] == "pass"
    assert bench.state == first
    bench.ok("redo")
    assert bench.now.assets[NEW]["metadata"]["Unseen"] == "two"
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert contents(bench) == before


@pytest.mark.parametrize("then", ["nothing", "save", "move", "delete"])
def test_a_snapshot_goes_back_with_the_values_around_it_once_approved(bench, edit, then):
    before, path = contents(bench), "/Game/Props/M_Unused"
    bench.ok("set_properties", targets=[path], values={"two_sided": True})
    edit("scribble", path, text="one")
    edit("note", path, values={"A": "1"})
    edit("scribble", path, text="two")
    bench.ok("create_material_instance", asset_path=MI_RED, parent=M_CRATE)
    if then != "nothing":
        bench.ok("save_assets", assets=[path])
    if then == "move":
        bench.ok("move_asset", asset_path=path, destination="/Game/Moved/")
    if then == "delete":
        bench.ok("delete_assets", assets=[path])
    report = approved(bench, "rollback_agent_session")
    assert report["verdict"] == "pass" and path in report["resaved"]
    assert contents(bench) == before


def test_the_rest_can_be_rolled_back_without_asking(bench, edit):
    edit("scribble", M_CRATE, text="one")
    edited = bench.state
    bench.lift("Crate", 9)
    report = bench.ok("rollback_agent_session", skip_snapshots=True)
    assert [item["target"] for item in report["unresolved"]] == [M_CRATE]
    assert bench.state == edited


def test_a_visible_edit_of_the_persons_keeps_the_package(bench, edit):
    edit("scribble", M_CRATE, text="one")
    bench.person.set_on_asset(M_CRATE, "two_sided", True)
    theirs = contents(bench)
    assert [item["target"] for item in bench.ok("rollback_agent_session")["kept_user_edits"]] == [M_CRATE]
    assert contents(bench) == theirs


def test_a_later_step_that_stays_keeps_the_package(bench, edit):
    step = edit("scribble", M_CRATE, text="one")["data"]["step"]
    edit("note", M_CRATE, values={"A": "1"})
    before = contents(bench)
    assert "Take that step back first" in bench.ok("revert_step", step=step)["unresolved"][0]["reason"]
    assert contents(bench) == before


def test_the_persons_unsaved_edits_refuse_a_snapshot_edit(bench, edit):
    bench.person.set_on_asset(M_CRATE, "two_sided", True)
    before = bench.dump()
    assert edit("scribble", M_CRATE, succeeds=False, text="one")["error"]["code"] == "unsaved_changes"
    assert bench.dump() == before


def test_an_edit_that_fails_is_taken_back(bench, edit):
    before = contents(bench)
    assert edit("scribble", MI_CRATE, succeeds=False, text="fail")["error"]["made_no_changes"]
    assert contents(bench) == before
    assert bench.ok("get_undo_history")["steps"] == []
