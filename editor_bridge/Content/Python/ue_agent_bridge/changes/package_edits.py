"""An edit of an asset that no value describes. Only a snapshot takes it back, so prefer a part."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import unreal

from ..engine import assets, operations, plain, portraits
from ..errors import Refusal
from ..storage.checkpoints import PackageCopy
from ..storage.store import Store
from .change import Change, asset_subject, find_thing, require_thing
from .package_changes import RestorePackages


@dataclass(frozen=True, kw_only=True)
class EditPackage(Change):
    kind = "edit_package"

    operation: str
    arguments: dict[str, Any] = field(default_factory=dict)
    summary: str
    """What it does, in a few words for the person."""
    result: Any = None
    """What the operation returned."""
    before: PackageCopy | None = None
    path_then: str = ""
    """A snapshot loads only at the path at which it was taken."""
    portrait: str = ""
    shift: str = "0"

    @classmethod
    def planned(cls, asset: unreal.Object, operation: Callable[..., Any], summary: str, **arguments: Any) -> Self:
        """`operation` is called with the asset and the arguments. It reads its work back, and raises if that fails."""
        subject = asset_subject(assets.path_of(asset))
        return cls(**subject, operation=operation.__name__, arguments=arguments, summary=summary)

    @property
    def needs(self) -> set[str]:
        return {name for name in plain.references_in(self.arguments) if name.startswith("/Game/")}

    @property
    def portrait_shift(self) -> int:
        return int(self.shift, 16)

    def check(self, store: Store) -> None:
        operations.named(self.operation)

    def prepare(self, store: Store) -> Self:
        return replace(self, path_then=self.thing, portrait=portraits.of(require_thing(self)))

    def apply(self, store: Store) -> Self:
        placed = portraits.of_placed(require_thing(self))
        require_thing(self).modify()
        result = operations.named(self.operation)(require_thing(self), **self.arguments)
        shift = int(portraits.of(require_thing(self)), 16) - int(self.portrait, 16)
        spread = portraits.spread(require_thing(self), placed)
        return replace(self, result=result, shift=portraits.shifted("0", shift), spread=spread)

    def holds(self) -> bool:
        """Nothing shows whether it does, so the journal is believed."""
        return assets.entry_at(self.thing) is not None

    def is_due(self) -> bool:
        asset = find_thing(self.thing)
        return asset is not None and portraits.of(asset) == self.portrait

    def inverse(self) -> RestorePackages:
        if self.before is None:
            raise Refusal("not_found", f"No snapshot of {self.thing} was kept.", "Restore a checkpoint instead.")
        return RestorePackages(**asset_subject(""), copies={self.thing: self.before})

    def abandon(self, store: Store) -> None:
        self.inverse().apply(store)

    def renamed(self, new_path: Callable[[str], str]) -> Self:
        return replace(super().renamed(new_path), arguments=plain.with_references(self.arguments, new_path))

    def describe(self) -> dict[str, Any]:
        return {**super().describe(), "summary": self.summary}
