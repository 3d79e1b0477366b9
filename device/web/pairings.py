"""The browsers that have been let in, and the link that lets another in."""

import hashlib
import secrets
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field

from device.settings.stored import Stored

MOST_PAIRINGS = 100  # Past this, the oldest goes.
BROWSERS = ("Edg", "Firefox", "Chrome", "Safari", "curl")
MACHINES = ("iPhone", "iPad", "Android", "TV", "Windows", "Mac", "Linux")


class Pairing(BaseModel):
    id: int
    name: str
    paired: str  # By the wall clock: for display only.
    digest: str  # Of its cookie, so that a copy of this file lets nobody in.


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _name_for(user_agent: str) -> str:
    found = (next((word for word in words if word in user_agent), None) for words in (BROWSERS, MACHINES))
    return " on ".join(filter(None, found)).replace("Edg", "Edge") or "A browser"


class Pairings(Stored):
    format: Literal[1] = 1
    last_id: int = 0
    pairings: list[Pairing] = Field(default_factory=list)

    def find(self, token: str) -> Pairing | None:
        digest = _digest(token)
        return next((its for its in self.pairings if secrets.compare_digest(its.digest, digest)), None)

    def add(self, user_agent: str) -> str:
        """Gives the new browser's cookie."""
        token, self.last_id = secrets.token_urlsafe(32), self.last_id + 1
        paired = datetime.now(UTC).isoformat(timespec="seconds")
        pairing = Pairing(id=self.last_id, name=_name_for(user_agent), paired=paired, digest=_digest(token))
        self.pairings = [*self.pairings, pairing][-MOST_PAIRINGS:]
        self.save()
        return token

    def revoke(self, number: int) -> bool:
        before, self.pairings = self.pairings, [its for its in self.pairings if its.id != number]
        self.save()
        return len(self.pairings) < len(before)
