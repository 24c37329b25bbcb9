"""Data assets, and validating assets."""

from __future__ import annotations

from collections.abc import Callable

from ..engine.objects import UObject
from .assets import Factory
from .bases import EnumBase
from .core import EditorSubsystem, Object
from .declare import Property, method

VALIDATORS: list[Callable[[UObject], list[str]]] = []
"""They stand for a project's own, and each gives its errors. The mock has none by itself."""


class DataAsset(Object, abstract=True): ...


class PrimaryDataAsset(DataAsset, abstract=True): ...


class PrimaryAssetLabel(PrimaryDataAsset):
    explicit_assets = Property("Array[Object]", attribute="none")
    is_runtime_label = Property("bool", attribute="none")


class DataAssetFactory(Factory, module="UnrealEd"):
    _makes = "DataAsset"
    data_asset_class = Property("type(Class)", attribute="none")


class DataValidationResult(EnumBase, module="CoreUObject"):
    INVALID = 0
    VALID = 1
    NOT_VALIDATED = 2


class DataValidationUsecase(EnumBase, module="CoreUObject"):
    NONE = 0
    MANUAL = 1
    SCRIPT = 5


class EditorValidatorSubsystem(EditorSubsystem, module="DataValidation"):
    @method("Object, DataValidationUsecase", "DataValidationResult, Array[Text], Array[Text]")
    def is_object_valid(self, object: UObject, validation_usecase: str) -> tuple[str, list[str], list[str]]:
        errors = [error for validator in VALIDATORS for error in validator(object)]
        return "INVALID" if errors else "VALID" if VALIDATORS else "NOT_VALIDATED", errors, []
