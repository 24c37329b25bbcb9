"""Removing a redirector and bringing it back. Only its file is handled, since loading one gives the real asset."""

import uuid
from dataclasses import dataclass, replace
from typing import Self

from ..engine import assets, packages
from ..errors import Refusal, engine_error
from ..storage.store import Store
from .asset_changes import AddAsset, RemoveAsset
from .file_changes import back_up


@dataclass(frozen=True, kw_only=True)
class RemoveRedirector(RemoveAsset):
    kind = "remove_redirector"

    def prepare(self, store: Store) -> Self:
        content = back_up([self.thing], store)[self.thing]
        item = {
            "name": self.thing,
            "asset_class": assets.REDIRECTOR_CLASS,
            "content": content,
            "last_saved": content,
            "refers_to": assets.saved_dependencies(self.thing),
        }
        return replace(self, trash_item=self.trash_item or uuid.uuid4().hex[:8], item=item)

    def apply(self, store: Store) -> Self:
        # The registry learns of a saved file's references only some time later.
        assets.scan(*assets.saved_referencers(self.thing))
        if users := assets.saved_referencers(self.thing):
            message = f"{assets.owner_of(users[0])} still refers to the redirector {self.thing}."
            raise Refusal("referenced", message, "Ask the person to use Update Redirector References on it.")
        if self.item:
            self._put_in_trash(store)
        packages.remove_file(self.thing)
        assets.scan(self.thing)
        if packages.file_of(self.thing).exists():
            raise engine_error(f"The redirector {self.thing} was not removed.")
        return self

    def holds(self) -> bool:
        return not packages.file_of(self.thing).exists()

    def inverse(self) -> "RestoreRedirector":
        return RestoreRedirector(**self.subject, trash_item=self.trash_item)


@dataclass(frozen=True, kw_only=True)
class RestoreRedirector(AddAsset):
    kind = "restore_redirector"

    def _restore(self, store: Store) -> Self:
        packages.put_file(self.thing, store.blobs, self._trashed(store).content)
        assets.scan(self.thing)
        if not self.holds():
            raise engine_error(f"The editor did not find the redirector {self.thing} again.")
        store.trash.remove(self.trash_item)
        return self

    def holds(self) -> bool:
        return assets.is_redirector(self.thing)

    def inverse(self) -> RemoveRedirector:
        return RemoveRedirector(**self.subject, trash_item=self.trash_item)
