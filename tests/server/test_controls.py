"""The person's pause, resume, revoke and allow, from the command line."""

from dataclasses import replace

import pytest

from bridge.support import View
from ue_agent_mcp.cli import main

LIFT = {"actors": ["Crate"], "location": {"z": 9}}


@pytest.fixture
def person(mock_editor, capsys):
    def run(*words):
        assert main([*words, "--project", str(mock_editor.project)]) == 0
        return capsys.readouterr().out

    return run


def height(editor, label="Crate"):
    return View(editor.dump()["state"]).location(label)[2]


def test_a_pause_stops_edits_and_queued_jobs_but_not_reads(mock_editor, person):
    before = mock_editor.dump()
    mock_editor.block()
    job = mock_editor.ok("start_job", command="set_transform", params=LIFT)["job_id"]
    assert "paused" in person("pause")
    person("resume")
    person("pause")
    mock_editor.unblock()
    assert mock_editor.ok("get_job", job_id=job)["status"] == "cancelled"
    assert mock_editor.refused("set_transform", **LIFT)["retryable"]
    assert mock_editor.ok("get_editor_state")["paused"]
    assert mock_editor.ok("safety_check", operation="set_transform")["verdict"] == "unsafe"
    assert mock_editor.ok("list_actors")["total"]
    assert mock_editor.dump() == before
    person("resume")
    mock_editor.ok("set_transform", **LIFT)
    assert height(mock_editor) == 9


def test_a_revoke_stops_one_agent_with_its_jobs_and_requests(mock_editor, person):
    rogue, before = mock_editor.agent("Rogue"), height(mock_editor)
    token = rogue.refused("delete_assets", assets=["/Game/Props/M_Unused"], permanent=True)["confirm_token"]
    assert token in person("approve")
    mock_editor.block()
    stopped = rogue.ok("start_job", command="set_transform", params=LIFT)["job_id"]
    spared = mock_editor.ok("start_job", command="set_transform", params=LIFT | {"actors": ["Lamp"]})["job_id"]
    assert "Note" not in person("revoke", " rogue ")
    mock_editor.unblock()
    assert mock_editor.ok("get_job", job_id=spared, wait_seconds=20)["status"] == "done"
    assert rogue.ok("get_job", job_id=stopped)["reply"]["error"]["code"] == "forbidden"
    assert rogue.refused("list_actors")["code"] == "forbidden"
    assert token not in person("approve")
    assert (height(mock_editor), height(mock_editor, "Lamp")) == (before, 9)
    person("allow", "ROGUE")
    rogue.ok("set_transform", **LIFT)
    assert [step["agent"] for step in mock_editor.ok("get_undo_history")["steps"]] == ["Rogue", "pytest"]


def test_revoking_an_unknown_name_lists_the_known_ones(mock_editor, person):
    mock_editor.ok("ping")
    assert "These have: pytest" in person("revoke", "pytset")


def test_the_switches_work_with_the_editor_closed_and_bar_launching_it(mock_editor, person):
    mock_editor.stop()
    person("pause")
    assert mock_editor.refused("launch_editor")["code"] == "forbidden"
    mock_editor.start()
    assert mock_editor.refused("set_transform", **LIFT)["code"] == "forbidden"


def test_a_damaged_file_pauses_until_the_person_resumes(mock_editor, person):
    (mock_editor.project / "Saved" / "UEAgent" / "controls.json").write_text('{"format": 1, "pau')
    assert mock_editor.refused("set_transform", **LIFT)["code"] == "forbidden"
    person("resume")
    mock_editor.ok("set_transform", **LIFT)
    assert height(mock_editor) == 9


def test_the_person_rolls_back_during_a_pause_and_no_agent_passes_for_them(mock_editor, person):
    before, impostor = mock_editor.dump()["state"], mock_editor.agent("Person")
    impostor.ok("begin_agent_session")
    impostor.ok("set_transform", **LIFT)
    assert impostor.ok("get_undo_history")["steps"][0]["agent"] == "Person (agent)"
    person("pause")
    assert impostor.refused("rollback_agent_session")["code"] == "forbidden"
    replace(impostor, dispatcher=replace(impostor.dispatcher, person=True)).ok("rollback_agent_session")
    assert mock_editor.dump()["state"] == before


def test_a_folder_that_is_no_project_is_left_alone(tmp_path, capsys):
    with pytest.raises(SystemExit) as stopped:
        main(["pause", "--project", str(tmp_path)])
    assert stopped.value.code == 1 and ".uproject" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
