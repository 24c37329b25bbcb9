"""Niagara systems as holders of user parameters. No particle is simulated."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from ..engine.objects import UObject, kind_of, zero
from .actors import Actor
from .bases import StructBase
from .components import PrimitiveComponent
from .core import BlueprintFunctionLibrary, Object
from .declare import Property, component, internal, method, running, static


def _since_5_8(name: str) -> None:
    if running().version < "5.8":
        raise AttributeError(f"There is no attribute '{name}'")


class FXSystemAsset(Object, abstract=True): ...


class NiagaraSystem(FXSystemAsset, module="Niagara"):
    user_parameters = internal("json")  # by name: [Niagara's type, default]


class NiagaraUserParameterInfo(StructBase, module="Niagara"):
    parameter_name = Property("Name")
    type_name = Property("str")


class NiagaraFunctionLibrary(BlueprintFunctionLibrary, module="Niagara"):
    @static("NiagaraSystem", "Array[NiagaraUserParameterInfo]")
    def get_all_user_parameters(cls, system: UObject) -> list[tuple[str, str]]:
        _since_5_8("get_all_user_parameters")
        return [(name, type_name) for name, (type_name, _) in json.loads(system["user_parameters"]).items()]


def _setter(name: str, spelling: str) -> Any:
    def body(self: NiagaraComponent, variable_name: str, value: object) -> None:
        """Takes any name, and neither records nor dirties. Nothing removes an override."""
        overrides = json.loads(self._object["overrides"]) | {variable_name.removeprefix("User."): value}
        self._object["overrides"] = json.dumps(overrides)

    return _named(body, f"set_variable_{name}", f"Name, {spelling}", "")


def _getter(name: str, spelling: str, type_name: str) -> Any:
    def body(self: NiagaraComponent, variable_name: str) -> tuple[object, bool]:
        _since_5_8(f"get_variable_{name}")
        system, bare = self._object["asset"], variable_name.removeprefix("User.")
        declared, default = (json.loads(system["user_parameters"]) if system else {}).get(bare, (None, None))
        if declared != type_name:
            return zero(kind_of(spelling)), False
        value = json.loads(self._object["overrides"]).get(bare, default)
        return tuple(value) if isinstance(value, list) else value, True

    return _named(body, f"get_variable_{name}", "Name", f"{spelling}, bool")


def _named(body: Callable[..., object], name: str, takes: str, returns: str) -> Any:
    body.__name__ = name
    return method(takes, returns, owner="NiagaraComponent")(body)


class FXSystemComponent(PrimitiveComponent, abstract=True): ...


class NiagaraComponent(FXSystemComponent, module="Niagara"):
    asset = Property("NiagaraSystem", attribute="none")
    overrides = internal("json")

    @method(returns="NiagaraSystem")
    def get_asset(self) -> object:
        return self._object["asset"]

    set_variable_float, get_variable_float = _setter("float", "float"), _getter("float", "float", "NiagaraFloat")
    set_variable_int, get_variable_int = _setter("int", "int32"), _getter("int", "int32", "NiagaraInt32")
    set_variable_bool, get_variable_bool = _setter("bool", "bool"), _getter("bool", "bool", "NiagaraBool")
    set_variable_vec3, get_variable_vec3 = _setter("vec3", "Vector"), _getter("vec3", "Vector", "Vector3f")
    set_variable_linear_color = _setter("linear_color", "LinearColor")
    get_variable_color = _getter("color", "LinearColor", "LinearColor")


class NiagaraActor(
    Actor,
    module="Niagara",
    components={"NiagaraComponent0": ("NiagaraComponent", "root_component", "niagara_component")},
):
    niagara_component = component("NiagaraComponent")
