"""Timing `teach --from`, on photos the size of a phone's."""

from collections.abc import Mapping
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import cv2

from device.bench.stopwatch import timed
from device.decks.teach import teach_into
from models.geometry import Picture, box
from models.scenes import tables
from models.scenes.paint import WHITE, as_card, stamp

PHOTO_SIZE = (4000, 3000)
DRAWN_SIZE = (800, 600)


def padded(pictures: Mapping[str, Picture], faces: int) -> dict[str, Picture]:
    """These faces, and enough abstract ones to make up the number."""
    rng = Random(0)
    art = (tables.pattern(rng, (180, 260)) for _ in range(faces - len(pictures)))
    framed = (cv2.copyMakeBorder(its, 10, 10, 10, 10, cv2.BORDER_CONSTANT, value=WHITE) for its in art)
    return {**pictures, **{f"abstract-{number}": its for number, its in enumerate(framed)}}


def teach_seconds(pictures: Mapping[str, Picture]) -> float:
    rng = Random(0)
    with TemporaryDirectory() as scratch:
        for face, picture in pictures.items():
            photo, (height, width) = tables.wood(rng, DRAWN_SIZE), picture.shape[:2]
            stamp(photo, as_card(picture), box(400, 300, 380 * width / height, 380, rng.uniform(0, 7)))
            (folder := Path(scratch, "photos", face)).mkdir(parents=True)
            (folder / "photo.jpg").write_bytes(cv2.imencode(".jpg", cv2.resize(photo, PHOTO_SIZE))[1].tobytes())
        return timed(teach_into, Path(scratch, "deck"), Path(scratch, "photos"))[1]
