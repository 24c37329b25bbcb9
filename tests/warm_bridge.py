"""One import of the bridge that serves editor after editor, since importing it takes ten times as long as the start."""

import copy
import importlib
import sys
from functools import cache

from ue_agent_mcp.mock_editor.editor import Editor

PACKAGE = "ue_agent_bridge"


def _has_state(value):
    is_frozen = getattr(getattr(value, "__dataclass_params__", None), "frozen", False)
    return type(value).__module__.startswith(PACKAGE) and hasattr(value, "__dict__") and not is_frozen


class WarmBridge:
    """Each start puts every module's variables back to what the import gave them, so a crash forgets all."""

    def __init__(self):
        importlib.import_module(f"{PACKAGE}.lifecycle")
        self._modules = {name: module for name, module in sys.modules.items() if name.partition(".")[0] == PACKAGE}
        listener = self._modules[f"{PACKAGE}.transport.listener"]
        listener.catalog_document = cache(listener.catalog_document)
        self._variables = [(vars(module), dict(vars(module))) for module in self._modules.values()]
        values = [value for _, variables in self._variables for name, value in variables.items() if name[:2] != "__"]
        self._containers = [(value, copy.copy(value)) for value in values if isinstance(value, dict | list | set)]
        self._objects = [(value, copy.deepcopy(vars(value))) for value in values if _has_state(value)]

    def reset_for(self, editor):
        sys.modules.update(self._modules)
        self._modules[f"{PACKAGE}.engine.logs"].own_file.cache_clear()
        for variables, imported in self._variables:
            variables.update(imported | ({"unreal": editor.unreal} if "unreal" in imported else {}))
        for holder, imported in self._objects:
            holder.__dict__ = copy.deepcopy(imported)
        for container, imported in self._containers:
            container.clear()
            (container.extend if isinstance(container, list) else container.update)(imported)


_BY_ENGINE = {}


class WarmEditor(Editor):
    def _run_start_up_scripts(self):
        if self.engine.version not in _BY_ENGINE:
            _BY_ENGINE[self.engine.version] = WarmBridge()
        _BY_ENGINE[self.engine.version].reset_for(self)
        super()._run_start_up_scripts()
