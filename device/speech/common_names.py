"""The names that have clips of their own, so that they need no engine."""

from pathlib import Path

from device.core.names import name_key
from device.settings.pins import SEAT_COLOURS

_LINES = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
_SPELLINGS = [line.split() for line in (*SEAT_COLOURS, *_LINES) if not line.startswith("#")]
NAMES = tuple(spellings[0] for spellings in _SPELLINGS)
_BY_KEY = {name_key(spelling): spellings[0] for spellings in _SPELLINGS for spelling in spellings}


def common_name(name: str) -> str | None:
    """The one of `NAMES` that sounds like it."""
    return _BY_KEY.get(name_key(name))
