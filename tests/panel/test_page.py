"""The page in headless Chromium, against the mock editor. Each act is judged by the engine's own state."""

from selenium.webdriver import Keys

from bridge.support import INTENSITY, M_UNUSED, MI_RED, Person, View
from panel.support import running_panel
from ue_agent_mcp import controls

MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'


def now(editor):
    return View(editor.dump()["state"])


def lift(agent, z, label="Crate"):
    return agent.ok("set_transform", actors=[label], location={"z": z})["step"]


def dim(agent, intensity):
    return agent.ok("set_properties", targets=["Lamp"], values={INTENSITY: intensity})["step"]


def ask_to_delete(agent, asset=M_UNUSED):
    call = {"assets": [asset], "permanent": True}
    return call | {"confirm_token": agent.refused("delete_assets", **call)["confirm_token"]}


def is_closed(page):
    return not page.all("dialog[open]")


def test_approve_a_permanent_delete_then_revert_a_step_then_roll_the_session_back(mock_editor, page):
    editor, file = mock_editor, mock_editor.project / "Content" / "Props" / "M_Unused.uasset"
    page.shows("#timeline", "Nothing yet")
    call = ask_to_delete(editor)
    page.shows(".approval", f"This deletes {M_UNUSED} for good.")
    assert editor.refused("delete_assets", **call)["code"] == "confirmation_required"
    assert M_UNUSED in now(editor).assets
    page.click("Approve")
    page.until(lambda: not page.all(".approval"))
    deleted = editor.ok("delete_assets", **call)["step"]
    assert M_UNUSED not in now(editor).assets
    assert not file.exists()
    page.shows("#timeline", "Deleted M_Unused for good")
    assert not page.button(f"Revert step {deleted}")

    before = editor.dump()["state"]
    editor.ok("begin_agent_session", name="Night")
    lifted, dimmed = lift(editor, 321), dim(editor, 800)
    editor.ok("spawn_actor", source="PointLight", label="Fill")
    editor.ok("create_material_instance", asset_path=MI_RED, parent="/Game/Props/M_Crate")
    page.shows(f'[data-step="{dimmed}"]', f"{View(before).intensity('Lamp'):g}→800")
    page.click(f"Revert step {lifted}")
    page.shows("dialog", "Z 321→")
    assert now(editor).location("Crate")[2] == 321
    page.click("Revert", "dialog")
    page.until(lambda: page.steps()[lifted] == "undone")
    assert now(editor).location("Crate") == View(before).location("Crate")
    assert now(editor).intensity("Lamp") == 800
    page.shows("#timeline", f"Reverted step {lifted}")

    page.click("Roll back Night")
    page.shows("dialog", "This takes back 3 steps")
    assert "Fill" in now(editor).labels()
    page.click("Roll back", "dialog")
    page.shows("#timeline", "Rolled back 3 steps")
    assert editor.dump()["state"] == before
    assert editor.ok("get_activity")["steps"][0]["agent"] == "person"


def test_approvals_pause_and_revoke_work_while_the_editor_is_blocked(mock_editor, page):
    editor, other = mock_editor, mock_editor.agent("other")
    step, call = lift(other, 5), ask_to_delete(editor)
    page.until(lambda: page.button(f"Revert step {step}"))
    before = editor.dump()["state"]
    editor.block("dialog")
    job = other.ok("start_job", command="set_transform", params={"actors": ["Crate"], "location": {"z": 9}})["job_id"]
    page.shows("#notices", "A dialog is open")
    page.shows("#jobs", "Set transform")
    assert step in page.steps()
    assert not page.button(f"Revert step {step}")
    page.click("Deny")
    page.until(lambda: not page.all(".approval"))
    page.click("Revoke other")
    page.shows("#agents", "Revoked")
    page.click("Pause agents")
    page.shows("#notices", "Agents are paused")
    editor.unblock()
    assert editor.ok("get_job", job_id=job)["status"] == "cancelled"
    assert "paused" in editor.refused("set_transform", actors=["Crate"], location={"z": 1})["message"]
    assert editor.dump()["state"] == before

    # The pause is for agents alone.
    page.click(f"Revert step {step}")
    page.click("Revert", "dialog")
    page.until(lambda: page.steps()[step] == "undone")
    assert now(editor).location("Crate")[2] != 5
    page.click("Resume agents")
    page.until(lambda: page.button("Pause agents"))
    assert "denied" in editor.refused("delete_assets", **call)["message"]
    assert "revoked" in other.refused("get_world_info")["message"]
    page.click("Allow other")
    page.until(lambda: page.button("Revoke other"))
    dim(other, 7)
    assert now(editor).intensity("Lamp") == 7


def test_restore_from_the_trash_and_from_a_checkpoint(mock_editor, page):
    editor = mock_editor
    editor.ok("delete_assets", assets=[M_UNUSED])
    page.click("Restore M_Unused")
    page.click("Restore", "dialog")
    page.shows("#trash", "Empty")
    assert M_UNUSED in now(editor).assets

    place = now(editor).location("Crate")
    editor.ok("create_checkpoint", name="Blockout")
    Person(editor).move("Crate", 1, 2, 3)
    page.click("Restore Blockout")
    page.shows("dialog .danger", "drops changes to /Game/Maps/Demo")
    page.click("Cancel")
    assert now(editor).location("Crate") == (1, 2, 3)
    page.click("Restore Blockout")
    page.click("Restore", "dialog")
    page.shows("#timeline", "Restored a checkpoint")
    assert now(editor).location("Crate") == place
    assert not page.all(".approval")


def test_a_rollback_takes_only_what_was_previewed_and_keeps_the_persons_work(mock_editor, page):
    editor, place = mock_editor, now(mock_editor).location("Crate")
    editor.ok("begin_agent_session", name="Night")
    lift(editor, 321)
    page.click("Roll back Night")
    page.shows("dialog", "This takes back 1 step")
    dim(editor, 800)
    Person(editor).dim("Lamp", 123)
    page.click("Roll back", "dialog")
    page.shows("dialog", "The project changed after the last preview")
    page.shows("dialog", "Your own work, which stays")
    assert now(editor).location("Crate")[2] == 321
    page.click("Roll back", "dialog")
    page.shows("dialog", "Your own work, which stayed")
    assert (now(editor).location("Crate"), now(editor).intensity("Lamp")) == (place, 123)


def test_the_person_can_choose_to_overwrite_their_own_work(mock_editor, page):
    editor, before = mock_editor, mock_editor.dump()["state"]
    editor.ok("begin_agent_session", name="Night")
    dim(editor, 800)
    Person(editor).dim("Lamp", 123)
    page.click("Roll back Night")
    page.until(lambda: page.all("#include-own"))[0].click()
    page.click("Roll back", "dialog")
    page.until(lambda: is_closed(page))
    assert editor.dump()["state"] == before


def test_the_keyboard_is_enough_and_a_refresh_keeps_the_focus(mock_editor, page):
    editor, place = mock_editor, now(mock_editor).location("Crate")
    step = lift(editor, 321)
    page.tab_to(f"Revert step {step}")
    dimmed = dim(editor, 800)
    page.until(lambda: dimmed in page.steps())
    assert page.focus() == f"Revert step {step}"
    page.press(Keys.ENTER)
    assert page.focus() == "Cancel"
    page.press(Keys.ESCAPE)
    page.until(lambda: is_closed(page))
    page.press(Keys.ENTER)
    page.tab_to("Revert")
    page.press(Keys.ENTER)
    page.until(lambda: page.steps()[step] == "undone")
    assert now(editor).location("Crate") == place
    page.press("/lamp")
    page.until(lambda: list(page.steps()) == [dimmed])
    page.tab_to("Pause agents")
    page.press(Keys.SPACE)
    page.until(lambda: controls.read(editor.project).paused)


def test_what_agents_write_stays_text(mock_editor, page):
    agent = mock_editor.agent(MARKUP)
    agent.ok("begin_agent_session", name=MARKUP)
    agent.ok("spawn_actor", source="PointLight", label=f"{MARKUP}\u202e")
    agent.ok("create_checkpoint", name=MARKUP)
    agent.refused("delete_checkpoint", checkpoint=MARKUP)
    for part in ("#sessions", "#agents", "#checkpoints", ".approval .loss"):
        page.shows(part, MARKUP)
    page.shows(".step h3", f"Placed {MARKUP}\\u202e")
    page.click(f"Roll back {MARKUP}")
    page.shows("dialog .changes", MARKUP)
    assert not page.all("main img, main b, dialog img, dialog b")


def test_a_long_timeline_is_paged_and_filtered(mock_editor, page):
    other = mock_editor.agent("other")
    oldest = other.ok("set_transform", where={"label": "*"}, location={"y": 12345})
    numbers = [lift(mock_editor, z) for z in range(1, 61)][::-1]
    page.shows("#timeline-pages", "1–50 of 61")  # noqa: RUF001
    assert list(page.steps()) == numbers[:50]
    page.click("Older", "#timeline-pages")
    page.until(lambda: list(page.steps()) == [*numbers[50:], oldest["step"]])
    page.all('#agent [value="other"]')[0].click()
    page.until(lambda: list(page.steps()) == [oldest["step"]])
    page.click(f"{len(oldest['changes']) - 4} more…")
    page.until(lambda: len(page.all(".step dd")) == len(oldest["changes"]))


def test_it_follows_the_systems_light_or_dark(page):
    def brightness(scheme):
        page.prefer(scheme)
        colours = "const s = getComputedStyle(document.body); return [s.backgroundColor, s.color]"
        return [int(colour[4:].partition(",")[0]) for colour in page.driver.execute_script(colours)]

    (dark_page, dark_text), (light_page, light_text) = brightness("dark"), brightness("light")
    assert max(dark_page, light_text) < 50
    assert min(dark_text, light_page) > 200


def test_it_outlasts_a_crash_and_says_when_it_is_locked_or_stopped(mock_editor, panel, page):
    step = lift(mock_editor, 321)
    page.until(lambda: step in page.steps())
    assert panel.key not in page.driver.current_url
    mock_editor.kill()
    page.shows("#notices", "The editor crashed")
    mock_editor.restart()
    page.until(lambda: page.steps()[step] == "lost")
    page.driver.refresh()
    page.shows("#state", "Editor ready")

    panel.process.terminate()
    page.shows("#state", "Panel stopped")
    panel.process.wait()
    port = panel.base.rpartition(":")[2].strip("/")
    with running_panel(mock_editor.project, "--port", port) as second:
        page.shows("#state", "Locked")
        assert not page.button("Pause agents")
        page.open(second.url).shows("#state", "Editor ready")


def test_a_job_shows_its_seconds_or_its_share_and_a_queued_one_can_be_cancelled(mock_editor, page):
    mock_editor.set(build_seconds=3600)
    mock_editor.ok("start_job", command="build_navigation")
    page.shows("#jobs", " s")
    assert page.all("#jobs progress:indeterminate")
    queued = mock_editor.ok("start_job", command="save_level")["job_id"]
    page.click("Cancel Save level")
    page.shows("#toast", "Cancelled")
    assert mock_editor.ok("get_job", job_id=queued)["status"] == "cancelled"
    mock_editor.kill()
    page.shows("#state", "Editor closed")
    job = {"job_id": "a", "title": "Import", "who": "cli", "status": "running", "seconds": 65}
    script = """const [job, done] = arguments;
        import('./sidebar.js').then(({showJobs}) => {
            showJobs([job]);
            done([document.querySelector('#jobs p').textContent, document.querySelector('#jobs progress').position]);
        })"""
    shown = page.driver.execute_async_script(script, job | {"progress": {"done": 3, "total": 12, "message": "Rocks"}})
    assert shown == ["cli · 1 min 5 s · 3 of 12 · Rocks", 0.25]
