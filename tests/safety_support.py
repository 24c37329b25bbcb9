"""What the tests of checkpoints, approvals and the store share."""

import subprocess
import sys


def write_settings(editor, text, encoding="utf-8"):
    file = editor.project / "Config" / "UEAgent.toml"
    file.parent.mkdir(exist_ok=True)
    file.write_text(text, encoding)


def cli(*arguments):
    command = [sys.executable, "-m", "ue_agent_mcp", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def confirmed(editor, command, **params):
    """Runs a permanent operation as an unattended agent would."""
    write_settings(editor, 'approval = "agent"')
    error = editor.refused(command, **params)
    assert error["code"] == "confirmation_required", error
    return editor.ok(command, **params, confirm_token=error["confirm_token"])


def person_sets_lamp(editor, name, value):
    editor.python(f"""
        actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem).get_all_level_actors()
        lamp = next(actor for actor in actors if actor.get_actor_label() == "Lamp")
        with unreal.ScopedEditorTransaction("Edit the lamp"):
            lamp.light_component.set_editor_property({name!r}, {value!r})
    """)


def bridge_module(name):
    """A module of the bridge that is running in this process."""
    return sys.modules[f"ue_agent_bridge.{name}"]
