"""The editor's menus, as far as Python has extended them."""

from dataclasses import dataclass

TOOLS = "LevelEditor.MainMenu.Tools"


@dataclass(frozen=True)
class MenuEntry:
    owner: str
    label: str
    python: str = ""  # what a click runs
    opens: str = ""  # the name of its submenu


class Menus:
    def __init__(self) -> None:
        self.entries: dict[str, dict[str, MenuEntry]] = {}  # by menu, then by name

    def add(self, menu: str, name: str, entry: MenuEntry) -> None:
        """It replaces an entry of the same name."""
        self.entries.setdefault(menu, {})[name] = entry

    def remove_owned_by(self, owner: str) -> None:
        if owner != "None":
            self.entries = {m: {n: e for n, e in held.items() if e.owner != owner} for m, held in self.entries.items()}

    def commands(self, menu: str = TOOLS) -> dict[str, str]:
        """The Python of each entry that can be reached from the menu, by its labels: `Submenu/Entry`."""
        found: dict[str, str] = {}
        for entry in self.entries.get(menu, {}).values():
            below = {f"{entry.label}/{label}": python for label, python in self.commands(entry.opens).items()}
            found |= below if entry.opens else {entry.label: entry.python}
        return found
