"""Slapref's own deck: vector art, sheets to print, and a picture of each face.

Nothing here imports reportlab, so that finding the pictures adds no start-up time.
"""

from enum import StrEnum
from pathlib import Path

COUNTS: dict[str, int] = {
    **{f"{colour}-{number}": 5 for colour in ("red", "blue") for number in range(1, 5)},
    **{f"gator-{number}": 2 for number in range(1, 5)},
    "wild-gator": 1,
    "fresh-banana": 3,
    "rotten-banana": 3,
}
SAMPLE = "blue-3"  # The face that the models are tried on, to see that they work.
PICTURES: Path = Path(__file__).parent / "pictures"
PACK_PICTURES: Path = Path(__file__).parent / "pack_pictures"


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"
