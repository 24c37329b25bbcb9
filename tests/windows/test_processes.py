"""Process ids, the lock against a second editor, and awkward paths."""

import json
import os
import subprocess
import sys

import pytest

from safety_support import confirmed
from server.support import CUBE, call_once
from ue_agent_mcp.editor.process import is_running
from ue_agent_mcp.mock_process import MockEditorError, MockProcess
from windows.support import AWKWARD_NAME

pytestmark = pytest.mark.windows


def test_asking_whether_a_process_runs_leaves_it_running_and_sees_its_end():
    command = [sys.executable, "-c", "input()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        assert is_running(process.pid)
        process.communicate(b"\n")
        assert process.returncode == 0
        assert not is_running(process.pid)  # though `process` still holds a handle to it
    assert not is_running(0x7FFFFFFC)


def test_the_editor_is_followed_by_its_own_process_id_and_not_its_launcher_s(mock_editor):
    pid, parent = mock_editor.python("import os; result = [os.getpid(), os.getppid()]")
    assert mock_editor.pid == pid
    assert (parent != os.getpid()) == (sys.prefix != sys.base_prefix), "a virtual environment has a launcher"
    mock_editor.kill()
    assert not is_running(pid)
    assert "crashed or was killed" in mock_editor.refused("ping")["message"]
    mock_editor.restart()  # the dead editor's lock has gone with it
    assert mock_editor.call("ping")["ok"]


def test_a_second_editor_leaves_the_project_to_the_first(mock_editor):
    discovery = mock_editor.project / "Saved/UEAgent/bridge.json"
    before = discovery.read_bytes()
    with pytest.raises(MockEditorError):
        MockProcess(mock_editor.project).start()
    logs = [log.read_text("utf-8") for log in mock_editor.project.glob("Saved/Logs/*.log")]
    assert any("Another editor has this project open" in log for log in logs)
    assert discovery.read_bytes() == before
    mock_editor.ok("spawn_actor", source=CUBE)


def test_the_main_job_in_a_path_with_spaces_and_other_alphabets(start_mock_editor):
    editor = start_mock_editor(AWKWARD_NAME)
    before = editor.dump()
    editor.ok("begin_agent_session", name="Größer 世界")
    editor.ok("spawn_actor", source=CUBE, label="Würfel 箱")
    editor.ok("create_checkpoint", name="Unsaved ü")
    editor.ok("delete_assets", assets=["M_Unused"])
    editor.ok("save_level")
    editor.kill()
    editor.restart()

    call = [sys.executable, "-m", "ue_agent_mcp", "call", "get_actor", "--actor", "Würfel 箱"]
    printed = subprocess.check_output([*call, "--project", editor.project], encoding="utf-8")
    assert json.loads(printed)["data"]["label"] == "Würfel 箱"
    for spelling in (None, str(editor.project).upper(), editor.project.as_posix()):
        assert call_once(spelling, "ping")["ok"]

    assert editor.ok("rollback_agent_session")["unresolved"] == []
    assert (editor.dump()["state"], editor.dump()["disk"]) == (before["state"], before["disk"])
    confirmed(editor, "restore_checkpoint", checkpoint="Unsaved ü")
    assert editor.ok("get_actor", actor="Würfel 箱")["label"] == "Würfel 箱"
