"""Jobs, resends and callers that leave: no write runs twice, and none runs unannounced."""

import pytest

from bridge.support import View, wait_until

SPAWN = {"source": "PointLight", "label": "Fill"}


def start(bench, command="spawn_actor", params=SPAWN, **options):
    return bench.ok("start_job", command=command, params=params, **options)["job_id"]


def collect(bench, job_id):
    return bench.ok("get_job", job_id=job_id, wait_seconds=30)


def during(bench, command, action):
    """Runs frames, and `action` once from inside the command's first engine call. Gives its result."""
    results = []
    bench.editor.watch_calls(lambda _: bench.running_command() == command and (results or results.append(action())))
    wait_until(lambda: bench.tick() or results)
    bench.editor.watch_calls(None)
    return results[0]


def test_a_job_waits_through_a_dialog(mock_editor):
    mock_editor.block("dialog")
    job_id = start(mock_editor)
    assert mock_editor.ok("get_job", job_id=job_id, wait_seconds=0.3)["status"] == "queued"
    state = mock_editor.ok("get_editor_state")
    assert (state["queued_commands"], [job["job_id"] for job in state["jobs"]]) == (1, [job_id])
    assert "Fill" not in View(mock_editor.dump()["state"]).labels()
    mock_editor.unblock()
    job = collect(mock_editor, job_id)
    assert (job["status"], job["reply"]["data"]["actor"]["label"]) == ("done", "Fill")
    assert View(mock_editor.dump()["state"]).labels().count("Fill") == 1


def test_jobs_run_in_order_and_are_listed_newest_first(bench):
    ids = [start(bench), start(bench, "set_transform", {"actors": ["Fill"], "location": [1, 2, 3]})]
    assert collect(bench, ids[1])["status"] == "done"
    assert bench.now.location("Fill") == (1, 2, 3)
    assert [job["job_id"] for job in bench.ok("list_jobs")["jobs"]] == ids[::-1]


def test_a_read_does_not_overtake_an_edit_that_the_same_agent_queued_first(bench):
    bench.person.begin_drag()
    start(bench)
    read = start(bench, "get_actor", {"actor": "Fill"})
    bench.tick(3)
    bench.person.end_drag()
    assert collect(bench, read)["status"] == "done"


def test_a_refused_job_has_failed_and_keeps_its_error(bench):
    job = collect(bench, start(bench, "delete_actors", {"actors": ["Nobody"]}))
    assert (job["status"], job["reply"]["error"]["code"]) == ("failed", "not_found")


def test_a_cancelled_job_never_runs(bench):
    before, job_id = bench.dump(), start(bench)
    assert bench.ok("cancel_job", job_id=job_id)["status"] == "cancelled"
    bench.tick(5)
    assert collect(bench, job_id)["status"] == "cancelled"
    assert bench.dump() == before


def test_a_running_job_is_not_cancelled(bench):
    job_id = start(bench)
    error = during(bench, "spawn_actor", lambda: bench.refused("cancel_job", job_id=job_id))
    assert (error["code"], error["job_id"]) == ("still_running", job_id)
    assert collect(bench, job_id)["status"] == "done"
    assert "Fill" in bench.now.labels()


def test_an_ended_job_is_not_cancelled(bench):
    job_id = start(bench)
    collect(bench, job_id)
    assert "ended" in bench.refused_cleanly("cancel_job", job_id=job_id)["message"]


@pytest.mark.parametrize("command", ["get_job", "cancel_job"])
def test_an_unknown_job_is_not_found(bench, command):
    assert bench.refused_cleanly(command, job_id="nothing")["code"] == "not_found"


def test_a_job_with_bad_arguments_is_refused_at_once(bench):
    assert bench.refused_cleanly("start_job", command="spawn_actor", params={"sauce": 1})["code"] == "invalid_arguments"
    assert bench.refused_cleanly("start_job", command="spawn_actr")["code"] == "unknown_command"
    assert bench.ok("list_jobs")["jobs"] == []


def test_a_job_inherits_dry_run(bench):
    before = bench.dump()
    assert collect(bench, start(bench, dry_run=True))["reply"]["data"]["dry_run"] is True
    assert bench.dump() == before


def test_a_job_checks_the_revision_when_it_runs(bench):
    revision = bench.call("ping")["revision"]
    start(bench, "delete_actors", {"actors": ["Lamp"]})
    assert collect(bench, start(bench, expected_revision=revision))["reply"]["error"]["code"] == "revision_conflict"
    assert "Fill" not in bench.now.labels()


def test_a_read_only_connection_may_queue_reads_only(bench):
    assert collect(bench, start(bench, "get_world_info", {}, read_only=True))["status"] == "done"
    nested = {"command": "start_job", "params": {"command": "spawn_actor", "params": SPAWN}}
    job_id = bench.send("start_job", nested, read_only=True).reply()["data"]["job_id"]
    assert collect(bench, job_id)["reply"]["error"]["code"] == "read_only"
    assert "Fill" not in bench.now.labels()


def test_a_full_queue_refuses_more(bench):
    bench.configure("max_queued_commands = 2")
    start(bench)
    last = start(bench)
    assert bench.refused("start_job", command="spawn_actor", params=SPAWN)["code"] == "limit_exceeded"
    collect(bench, last)
    assert bench.now.labels().count("Fill") == 2


def test_quick_calls_do_not_push_out_a_jobs_reply(bench):
    bench.module("runtime.jobs").KEPT_REPLIES = 3
    job_id = start(bench)
    for _ in range(5):
        bench.ok("get_world_info")
    assert collect(bench, job_id)["status"] == "done"


def test_a_resend_gets_the_first_reply_and_runs_nothing(bench):
    replies = [bench.collect(bench.send("spawn_actor", SPAWN, request_id="one")) for _ in range(2)]
    assert replies[0] == replies[1]
    assert bench.now.labels().count("Fill") == 1


def test_a_resend_of_a_queued_call_joins_it(bench):
    both = [bench.send("spawn_actor", SPAWN, request_id="one") for _ in range(2)]
    bench.wait_for_queue(1)
    assert bench.collect(both[0]) == bench.collect(both[1])
    assert bench.now.labels().count("Fill") == 1


def test_a_resend_of_start_job_makes_one_job(bench):
    params = {"command": "spawn_actor", "params": SPAWN}
    (job_id,) = {bench.send("start_job", params, request_id="one").reply()["data"]["job_id"] for _ in range(2)}
    collect(bench, job_id)
    assert bench.now.labels().count("Fill") == 1


def test_a_call_is_dropped_when_its_caller_leaves_before_it_starts(bench):
    before, sent = bench.dump(), bench.send("spawn_actor", SPAWN)
    bench.wait_for_queue(1)
    sent.leave()
    bench.wait_for_queue(0)
    bench.tick(5)
    assert bench.dump() == before


def test_a_call_that_has_started_ends_although_its_caller_leaves(bench):
    sent = bench.send("spawn_actor", SPAWN, request_id="one")
    during(bench, "spawn_actor", sent.leave)
    assert collect(bench, "one")["status"] == "done"
    assert bench.now.labels().count("Fill") == 1


def test_a_long_call_answers_still_running_and_goes_on(bench):
    bench.module("runtime.desk").ANSWER_WITHIN_SECONDS = 0
    error = during(bench, "spawn_actor", bench.send("spawn_actor", SPAWN).reply)["error"]
    assert (error["code"], error["made_no_changes"], error["retryable"]) == ("still_running", False, False)
    assert collect(bench, error["job_id"])["reply"]["ok"]
    assert [job["job_id"] for job in bench.ok("list_jobs")["jobs"]] == [error["job_id"]]
    assert bench.now.labels().count("Fill") == 1


def test_a_queued_call_is_answered_when_the_bridge_stops(bench):
    before, sent = bench.dump(), bench.send("spawn_actor", SPAWN)
    bench.wait_for_queue(1)
    bench.module("lifecycle").stop()
    error = sent.reply()["error"]
    assert (error["code"], error["made_no_changes"]) == ("editor_unreachable", True)
    bench.tick(3)
    assert bench.dump() == before
