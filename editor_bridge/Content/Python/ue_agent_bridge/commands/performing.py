"""From a command's plan to its effect: check the plan, apply it, and say what the engine stored."""

from collections.abc import Sequence
from typing import Any

from ..changes import Change, SetValue
from ..engine import plain
from ..guards.plan import check_plan
from ..history.recorder import OpenStep
from ..history.report import listed_changes
from .context import Context
from .declare import Plan


def perform(context: Context, plan: Plan) -> dict[str, Any]:
    if context.dry_run:
        check(context, plan)
        return {**plan.describe(plan.changes), **listed_changes(plan.changes), "step": None}
    with context.history.step(context.command, context.agent) as step:
        applied = apply(context, plan, step)
        return {**plan.describe(applied), **listed_changes(applied), "step": step.number}


def check(context: Context, plan: Plan) -> None:
    context.history.sightings.require_no_conflict(context.agent, plan.changes, context.seen)
    check_plan(plan.changes, context.history.store)


def apply(context: Context, plan: Plan, step: OpenStep) -> list[Change]:
    check(context, plan)
    applied = step.apply(plan.changes)
    stored = {change.key: change.after for change in applied if isinstance(change, SetValue)}
    context.seen |= stored
    context.warnings += _adjustments(plan.changes, stored)
    return applied


def _adjustments(planned: Sequence[Change], stored: dict[tuple[str, str], Any]) -> list[str]:
    return [
        f"The editor stored {plain.for_display(stored[change.key])} for {change.name} of {change.label},"
        f" not {plain.for_display(change.after)}."
        for change in planned
        if isinstance(change, SetValue)
        and not change.in_world
        and not plain.same(stored.get(change.key, change.after), change.after)
    ]
