"""The caps on what one command and one session may do."""

from collections.abc import Iterable

from ..changes import Change, RemoveActor, RemoveAsset
from ..errors import Refusal
from .settings import Settings


def past_limit(setting: str, message: str, way_out: str, fits: float, *, retryable: bool = False) -> Refusal:
    hint = f"{way_out} The person can raise {setting} in Config/UEAgent.toml."
    return Refusal("limit_exceeded", message, hint, retryable=retryable, limit=setting, would_fit=fits)


def require_few_actors(count: int, settings: Settings) -> None:
    if count > (most := settings.max_actors_per_command):
        message = f"This would change {count} actors, and one command may change {most}."
        raise past_limit("max_actors_per_command", message, f"Split it into calls of up to {most}.", most)


def count_deletes(changes: Iterable[Change]) -> int:
    return sum(isinstance(change, RemoveActor | RemoveAsset) for change in changes)


def require_few_deletes(wanted: int, made: int, settings: Settings) -> None:
    most = settings.max_deletes_per_session
    if wanted > (left := max(most - made, 0)):
        message = (
            f"This would delete {wanted} actors or assets. A session may delete {most}, and {left} more would fit."
        )
        raise past_limit("max_deletes_per_session", message, "Tell the person what is left to delete.", left)
