import pytest

from ue_agent_mcp.mock_editor.editor import Editor


class Bench:
    """A mock editor with no bridge, and short ways to do what tests of the engine often do."""

    def __init__(self, editor):
        self.editor = editor
        self.unreal = unreal = editor.unreal
        self.folder = editor.project.folder
        self.actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
        self.assets = unreal.get_editor_subsystem(unreal.EditorAssetSubsystem)
        self.registry = unreal.AssetRegistryHelpers.get_asset_registry()
        self.files = unreal.EditorLoadingAndSavingUtils

    @property
    def levels(self):
        return self.unreal.get_editor_subsystem(self.unreal.LevelEditorSubsystem)

    @property
    def world(self):
        return self.unreal.get_editor_subsystem(self.unreal.UnrealEditorSubsystem).get_editor_world()

    def labels(self):
        return [actor.get_actor_label() for actor in self.actors.get_all_level_actors()]

    def actor(self, label):
        return self.actors.get_all_level_actors()[self.labels().index(label)]

    def spawn(self, class_name, *location):
        return self.actors.spawn_actor_from_class(getattr(self.unreal, class_name), self.unreal.Vector(*location))

    def attach(self, child, parent):
        keep = self.unreal.AttachmentRule.KEEP_WORLD
        return child.attach_to_actor(parent, "", keep, keep, keep)

    def step(self, title="Edit"):
        return self.unreal.ScopedEditorTransaction(title)

    def console(self, command):
        self.unreal.SystemLibrary.execute_console_command(None, command)

    def undo(self):
        self.console("TRANSACTION UNDO")

    def redo(self):
        self.console("TRANSACTION REDO")

    def dim_lamp(self, intensity=1.0):
        with self.step("Dim"):
            self.actor("Lamp").light_component.set_editor_property("intensity", intensity)

    def play(self, playing=True):
        (self.levels.editor_request_begin_play if playing else self.levels.editor_request_end_play)()
        self.editor.tick()

    def create_instance(self, name="MI_New"):
        unreal = self.unreal
        factory = unreal.MaterialInstanceConstantFactoryNew()
        tools = unreal.AssetToolsHelpers.get_asset_tools()
        return tools.create_asset(name, "/Game/Props", unreal.MaterialInstanceConstant, factory)

    def file(self, name):
        return self.folder / "Content" / name

    def log(self):
        self.unreal.log_flush()
        return self.editor.project.log_file.read_text(encoding="utf-8")

    def __getitem__(self, key):
        return self.editor.dump()[key]


@pytest.fixture
def start_bench(tmp_path):
    """Starting again shuts the last editor down, and reopens its project as it was saved."""
    editors = []

    def start(engine="5.6", actors=0, command_line="", plugins=False, **switches):
        if editors:
            editors.pop().shutdown()
        editors.append(Editor(tmp_path / "Game", engine, actors, switches, command_line, plugins).start())
        return Bench(editors[0])

    yield start
    for editor in editors:
        editor.shutdown()


@pytest.fixture
def bench(start_bench):
    return start_bench()


@pytest.fixture
def unreal(bench):
    return bench.unreal
