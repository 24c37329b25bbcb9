"""The tree of a Widget Blueprint. A panel holds its slots, and each slot points to its widget."""

from .objects import TYPES, UObject, UType, construct


def find(blueprint: UObject, name: str) -> UObject | None:
    """Only among those that the root leads to."""
    tree = blueprint.inners["widgettree"]
    found = tree.inners.get(name.lower())
    return found if found and (found is tree["root_widget"] or found["slot"]) else None


def add(blueprint: UObject, kind: UType, name: str, parent_name: str) -> UObject | None:
    """It gives the widget even when a panel that holds only one has not taken it."""
    tree, parent = blueprint.inners["widgettree"], find(blueprint, parent_name)
    if tree["root_widget"] if parent_name == "None" else not (parent and parent.is_a("PanelWidget")):
        return None
    names = (name, *(f"{name}_{number}" for number in range(len(tree.inners) + 1)))
    widget = construct(kind, next(free for free in names if free.lower() not in tree.inners), tree)
    if parent is None:
        tree["root_widget"] = widget
    elif not (parent.is_a("ContentWidget") and parent.inners):
        slot_class = f"{parent.type.name}Slot"
        widget["slot"] = construct(TYPES[slot_class], f"{slot_class}_{len(parent.inners)}", parent)
        widget["slot"]["content"] = widget
    blueprint.package.mark_dirty()
    return widget
