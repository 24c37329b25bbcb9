"""Which levels a revert must open, and which it leaves open."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from ..changes import OpenLevel
from ..engine import assets, levels, packages
from ..errors import Refusal
from .records import Record
from .verdict import Left, Outcome


@dataclass
class Route:
    final: str
    visits: list[str] = field(default_factory=list)
    """Closed levels whose files hold work to take back."""
    openings: list[Record] = field(default_factory=list)
    """The agent's level changes that ending in `final` takes back, newest first."""
    left: dict[Record, Left] = field(default_factory=dict)

    def stops(self, here: str, can_leave: bool) -> list[str]:
        """The levels to work in, in order."""
        if not self.visits and (self.final == here or not can_leave):
            return [here]
        return [here, *(level for level in self.visits if level != self.final), self.final]

    def stay(self, here: str) -> dict[Record, Left]:
        reason = f"{here} stays open: going back to {self.final} would drop unsaved changes that may be the person's."
        return {r: Left(Outcome.UNRESOLVED, "" if index else reason) for index, r in enumerate(self.openings)}

    def postpone_visits(self, pending: Sequence[Record], here: str) -> None:
        """For when this revert itself brings back unsaved work, which no save beforehand could secure."""
        reason = f"Opening its level would drop an unsaved actor that has come back in {here}. Save, then try again."
        self.left |= {r: Left(Outcome.UNRESOLVED, reason, {}, True) for r in pending if r.change.level in self.visits}
        self.visits = []

    def unsaved_refusal(self, dirty: Collection[str]) -> Refusal:
        unsaved = sorted(set(map(assets.owner_of, dirty)))
        return Refusal(
            "unsaved_changes",
            f"Taking this work back needs {', '.join(self.visits)} open, and that would drop the unsaved changes in"
            f" {', '.join(unsaved)}, which may include the person's.",
            "Call save_level, or ask the person to save or discard, then try again. Your saved edits go back too.",
            packages=unsaved,
        )


def plan_route(pending: Sequence[Record], here: str) -> Route:
    route = Route(here)
    for record in reversed(pending):
        change = record.change
        if not isinstance(change, OpenLevel):
            continue
        if change.thing == route.final and packages.file_of(change.previous).exists():
            route.final = change.previous
            route.openings.append(record)
        else:
            route.left[record] = Left(Outcome.ALREADY_BACK)
    if route.final == here:
        route.left |= dict.fromkeys(route.openings, Left(Outcome.CANCELLED))
        route.openings = []
    for level in dict.fromkeys(record.change.level for record in pending):
        if level is not None and level != here:
            _add_visit(route, level, [record for record in pending if record.change.level == level])
    if route.visits or route.final != here:
        levels.require_no_stray_map()
    if route.visits and not packages.file_of(route.final).exists():
        route.final = route.visits[-1]
    return route


def _add_visit(route: Route, level: str, records: Sequence[Record]) -> None:
    holding = {record.change.package for record in records}
    if not packages.file_of(level).exists():
        reason = f"The level {level} has since been deleted or moved."
    elif len(causes := packages.unwritable(holding)) == len(holding):
        reason = f"The level {level} is closed, and cannot be saved. {causes[min(causes)].message}"
    else:
        route.visits.append(level)
        return
    route.left |= {r: Left(Outcome.UNRESOLVED, "" if index else reason, {}, True) for index, r in enumerate(records)}
