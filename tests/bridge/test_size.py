"""Paging, and the cap on a reply, in a level with thousands of actors."""

import json

import pytest

from bridge.support import View

CAP = 40_000
FILLERS = 2000


def capped(bench, command, **params):
    reply = bench.call(command, **params)
    assert len(json.dumps(reply, ensure_ascii=False)) <= CAP, command
    return reply


def test_pages_cover_every_actor_once(benches):
    bench, ids, cursor = benches.start(actors=FILLERS), [], None
    while cursor or not ids:
        page = capped(bench, "list_actors", limit=1000, cursor=cursor)["data"]
        assert page["total"] == FILLERS + 6
        ids += [actor["id"] for actor in page["actors"]]
        cursor = page["next_cursor"]
    assert sorted(ids) == sorted(bench.state["actors"])


def test_a_bulk_edit_is_one_step_and_each_reply_about_it_fits(benches):
    bench = benches.start(actors=FILLERS)
    before = bench.state
    bench.ok("begin_agent_session")
    edit = {"where": {"label": "Filler_*"}, "location": {"z": 7}}
    assert capped(bench, "set_transform", **edit, dry_run=True)["data"]["matched"] == FILLERS
    assert capped(bench, "set_transform", **edit)["data"]["change_count"] == FILLERS
    dump = bench.dump()
    assert (View(dump["state"]).location(f"Filler_{FILLERS - 1}")[2], dump["undo"]) == (7, ["Agent: set_transform"])
    assert "too long" in capped(bench, "get_agent_session")["warnings"][0]
    assert capped(bench, "get_undo_history", details=True)["ok"]
    bench.person.run("actors.set_selected_level_actors(actors.get_all_level_actors())")
    assert capped(bench, "get_world_info")["data"]["actor_count"] == FILLERS + 6
    assert capped(bench, "rollback_agent_session")["data"]["verdict"] == "pass"
    assert bench.state == before


def test_a_long_report_is_cut_and_says_so(benches):
    bench = benches.start(actors=400)
    bench.ok("set_transform", where={"label": "Filler_*"}, location={"z": 7})
    bench.person.run(
        "for a in actors.get_all_level_actors(): a.set_actor_location(unreal.Vector(1, 2, 3), False, False)"
    )
    reply = capped(bench, "undo")
    assert reply["data"]["verdict"] == "pass_with_warnings"
    assert "kept_user_edits (of 400)" in reply["warnings"][-1]


@pytest.mark.parametrize("letter", ["x", "箱"])
def test_long_values_and_names_stay_under_the_cap(bench, letter):
    tags = [f"{number}{letter * 1000}" for number in range(100)]
    assert capped(bench, "set_properties", targets=["Lamp"], values={"tags": tags})["ok"]
    assert bench.now.actor("Lamp")["tags"] == tags
    assert "too long" in capped(bench, "get_properties", target="Lamp")["warnings"][0]
    assert not capped(bench, "delete_actors", actors=[letter * 100_000])["ok"]
    assert not capped(bench, "delete_actors", where={"tag": letter * 100_000})["ok"]
    assert not capped(bench, "set_properties", targets=["Lamp"], values={letter * 100_000: 1})["ok"]


def test_a_bad_cursor_is_refused_and_one_past_the_end_is_empty(bench):
    for cursor in ("abc", "-1", "1.5", "9" * 50):
        assert bench.refused("list_actors", cursor=cursor)["code"] == "invalid_arguments"
    assert bench.ok("list_actors", cursor="99") == {"actors": [], "total": 6, "next_cursor": None}
