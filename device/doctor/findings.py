"""What a check has to say."""

from dataclasses import dataclass
from enum import StrEnum


class Health(StrEnum):
    OK = "ok"
    SKIPPED = "skipped"
    WARNING = "warning"  # A game can be played, but less well.
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    subject: str
    health: Health
    text: str  # Cause and cure.
