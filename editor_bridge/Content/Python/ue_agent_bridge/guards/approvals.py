"""Confirmation tokens for permanent operations.

A request is a file, and the person's answer is another beside it, so no route that an agent can call approves anything.
"""

import hashlib
import json
import secrets
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import Refusal
from ..storage import durable
from .settings import Settings

FORMAT = 1
ANSWER_WITHIN_SECONDS = 30 * 60
USE_WITHIN_SECONDS = 5 * 60


@dataclass(frozen=True)
class _Request:
    digest: str
    asked_at: float


class Approvals:
    def __init__(self, state_folder: Path) -> None:
        self._folder = state_folder / "approvals"
        self._project = state_folder.parents[1]
        self._requests: dict[str, _Request] = {}
        shutil.rmtree(self._folder, ignore_errors=True)

    def require(self, token: str | None, agent: str, loss: str, changes: Any, settings: Settings) -> str:
        """Returns the token if it allows exactly these changes now. `loss` tells the person what is at stake."""
        digest = hashlib.sha256(json.dumps([loss, changes], sort_keys=True).encode()).hexdigest()
        token = (token or "").strip().lower()
        self._drop_expired(settings)
        request = self._requests.get(token)
        if request is None or request.digest != digest:
            problem = "is unknown, used or expired" if request is None else "was given for other changes"
            raise self._ask(agent, loss, digest, settings, f" The token {problem}." if token else "")
        answer = self._answer(token)
        if answer and not answer["approved"]:
            raise Refusal("forbidden", f"The person denied this. {loss}", "Do not ask again unless they tell you to.")
        if not answer and settings.approval == "person":
            raise self._needed(token, loss, settings, " The person has not answered yet.")
        return token

    def spend(self, token: str) -> None:
        del self._requests[token]
        for suffix in (".json", ".answer"):
            (self._folder / f"{token}{suffix}").unlink(missing_ok=True)

    def _answer(self, token: str) -> dict[str, Any] | None:
        try:
            answer = json.loads((self._folder / f"{token}.answer").read_bytes())
            return {"approved": answer["approved"] is True, "at": float(answer["at"])}
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def _drop_expired(self, settings: Settings) -> None:
        for token, request in list(self._requests.items()):
            answer = self._answer(token)
            if answer and answer["approved"]:
                deadline = answer["at"] + USE_WITHIN_SECONDS
            else:
                deadline = request.asked_at + _patience(settings)
            if time.time() > deadline:
                self.spend(token)

    def _ask(self, agent: str, loss: str, digest: str, settings: Settings, problem: str) -> Refusal:
        """Asking twice for the same changes gives the same token, so the person sees one request."""
        same = (token for token, request in self._requests.items() if request.digest == digest)
        token = next((token for token in same if (self._answer(token) or {}).get("approved", True)), None)
        if token is None:
            token, now = secrets.token_hex(4), time.time()
            request = {"format": FORMAT, "agent": agent, "loss": loss, "expires_at": now + _patience(settings)}
            durable.write_json(self._folder / f"{token}.json", request)
            self._requests[token] = _Request(digest, now)
        return self._needed(token, loss, settings, problem)

    def _needed(self, token: str, loss: str, settings: Settings, problem: str) -> Refusal:
        again = "the same call with this confirm_token, within 5 minutes."
        approve = f'ue-agent-mcp approve {token} --project "{self._project}"'
        return Refusal(
            "confirmation_required",
            f"This needs confirmation. {loss}{problem}",
            f"If you are sure, repeat {again}"
            if settings.approval == "agent"
            else f"Tell the person what is at stake, and ask them to run `{approve}` themselves. Then repeat {again}",
            confirm_token=token,
        )


def _patience(settings: Settings) -> float:
    return USE_WITHIN_SECONDS if settings.approval == "agent" else ANSWER_WITHIN_SECONDS
