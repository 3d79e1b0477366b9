"""The browsers that have been let in."""

import hashlib
import secrets
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field

from device.settings.stored import Stored

MOST_PAIRINGS = 100  # Of each kind. Past this, the oldest goes.
BROWSERS = ("Edg", "Firefox", "Chrome", "Safari", "curl")
MACHINES = ("iPhone", "iPad", "Android", "TV", "Windows", "Mac", "Linux")


def _now() -> str:
    """By the wall clock: for display only."""
    return datetime.now(UTC).isoformat(timespec="seconds")


class Pairing(BaseModel):
    id: int
    name: str
    paired: str
    digest: str  # Of its cookie, so that a copy of this file lets nobody in.
    seen: str | None = None  # Its last request. These two are saved only along with other changes.
    address: str | None = None

    def note_visit(self, address: str | None) -> None:
        self.seen, self.address = _now(), address


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _name_for(user_agent: str) -> str:
    found = (next((word for word in words if word in user_agent), None) for words in (BROWSERS, MACHINES))
    return " on ".join(filter(None, found)).replace("Edg", "Edge") or "A browser"


class Pairings(Stored):
    """Changes are in memory until `save`."""

    format: Literal[1] = 1
    last_id: int = 0
    pairings: list[Pairing] = Field(default_factory=list)
    viewers: list[Pairing] = Field(default_factory=list)  # Apart, so that a release without them lets none of them in.

    @property
    def everyone(self) -> list[Pairing]:
        return sorted(self.pairings + self.viewers, key=lambda its: its.id)

    def get(self, number: int) -> Pairing | None:
        return next((its for its in self.everyone if its.id == number), None)

    def find(self, token: str) -> Pairing | None:
        digest = _digest(token)
        return next((its for its in self.everyone if secrets.compare_digest(its.digest, digest)), None)

    def add(self, user_agent: str, view_only: bool) -> str:
        """Gives the new browser's cookie. A name that is in use gets a number, so that no two look alike."""
        token, self.last_id, name = secrets.token_urlsafe(32), self.last_id + 1, _name_for(user_agent)
        if any(its.name == name for its in self.everyone):
            name = f"{name} ({self.last_id})"
        kept = self.viewers if view_only else self.pairings
        kept[:] = [*kept, Pairing(id=self.last_id, name=name, paired=_now(), digest=_digest(token))][-MOST_PAIRINGS:]
        return token

    def revoke(self, pairing: Pairing) -> None:
        (self.viewers if pairing in self.viewers else self.pairings).remove(pairing)
