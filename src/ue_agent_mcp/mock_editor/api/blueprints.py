"""Blueprint assets."""

from .core import Object


class BlueprintCore(Object): ...


class Blueprint(BlueprintCore): ...
