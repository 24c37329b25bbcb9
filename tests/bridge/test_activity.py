from bridge.support import INTENSITY, M_UNUSED


def steps(bench, **filters):
    return bench.ok("get_activity", **filters)["steps"]


def told(bench, **filters):
    return [(step["command"], step["state"]) for step in steps(bench, **filters)]


def test_a_step_has_its_agent_session_and_values(bench):
    bench.ok("begin_agent_session", name="Night", agent="lighter")
    was = bench.now.intensity("Lamp")
    number = bench.dim("Lamp", 800, agent="lighter")["step"]
    activity = bench.ok("get_activity")
    (step,) = activity["steps"]
    assert (step["step"], step["agent"], step["session_name"]) == (number, "lighter", "Night")
    assert (step["state"], step["saved"], step["can_revert"]) == ("applied", False, True)
    (change,) = step["changes"]
    assert [change[key] for key in ("target", "property", "before", "after")] == ["Lamp", INTENSITY, was, 800]
    assert [(s["name"], s["open"], s["step_count"], s["has_work"]) for s in activity["sessions"]] == [
        ("Night", True, 1, True)
    ]


def test_a_rollback_that_saves_again_is_one_entry(either_bench):
    bench = either_bench
    bench.ok("begin_agent_session")
    lifted = bench.lift("Crate", 75)["step"]
    bench.ok("save_level")
    assert steps(bench)[1]["saved"]
    assert bench.ok("rollback_agent_session")["resaved"]
    assert told(bench) == [("rollback_agent_session", "done"), ("save_level", "done"), ("set_transform", "undone")]
    assert steps(bench)[0]["took_back"] == [lifted]
    assert not any(step["can_revert"] for step in steps(bench))
    assert [(s["open"], s["has_work"]) for s in bench.ok("get_activity")["sessions"]] == [(False, False)]


def test_a_redo_is_one_entry_that_can_be_reverted(bench):
    bench.lift("Crate", 75)
    bench.ok("undo")
    bench.ok("redo")
    assert told(bench) == [("redo", "applied"), ("undo", "done"), ("set_transform", "undone")]


def test_the_state_follows_the_person(bench):
    bench.lift("Crate", 75)
    bench.person.ctrl_z()
    assert told(bench) == [("set_transform", "undone")]
    bench.person.ctrl_y()
    assert told(bench) == [("set_transform", "applied")]
    bench.ok("set_transform", actors=["Lamp", "Floor"], location={"z": 5})
    bench.person.move("Lamp", 1, 2, 3)
    bench.person.move("Crate", 1, 2, 3)
    bench.ok("undo", steps=2)
    assert told(bench)[1:] == [("set_transform", "partly_undone"), ("set_transform", "left")]


def test_a_delete_cannot_be_reverted_once_the_trash_is_emptied(bench):
    bench.ok("delete_assets", assets=[M_UNUSED])
    assert steps(bench)[0]["can_revert"]
    (bench.project / "Config").mkdir(exist_ok=True)
    (bench.project / "Config" / "UEAgent.toml").write_text('approval = "agent"')
    bench.ok("empty_trash", confirm_token=bench.refused("empty_trash")["confirm_token"])
    (step,) = steps(bench)
    assert not step["can_revert"]
    assert step["changes"][0]["permanent"]


def test_filters(bench):
    early = bench.lift("Crate", 1, agent="Ada")["step"]
    bench.ok("begin_agent_session", name="Night")
    lamp = bench.dim("Lamp", 2, agent="Ada")["step"]
    crate = bench.lift("Crate", 3, agent="other")["step"]

    def numbers(**filters):
        return [step["step"] for step in bench.ok("run_query", command="get_activity", params=filters)["steps"]]

    assert numbers(agent="ada") == [lamp, early]
    assert numbers(session="night") == [crate, lamp]
    assert numbers(target=" CRA") == [crate, early]
    assert numbers(agent="Ada", session="Night", target="crate") == []
    assert bench.ok("get_activity")["agents"] == ["other", "Ada"]
    assert bench.refused("get_activity", session="Day")["code"] == "not_found"


def test_a_page_stays_the_same_while_steps_are_added_and_reaches_earlier_runs(benches):
    bench = benches.start()
    numbers = [bench.lift("Crate", z)["step"] for z in range(1, 6)]
    bench = benches.reopen()
    first = bench.ok("get_activity", limit=2)
    bench.lift("Crate", 9)
    rest = bench.ok("get_activity", cursor=first["next_cursor"])
    assert [step["step"] for step in first["steps"] + rest["steps"]] == numbers[::-1]
    assert (rest["total"], rest["newer"], rest["next_cursor"]) == (6, 3, None)
    assert bench.refused("get_activity", cursor="soon")["code"] == "invalid_arguments"
