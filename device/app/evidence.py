"""Pictures that show why: the piles at each slap, and each top card as it was read."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from itertools import count
from typing import Any
from weakref import ref

import cv2
import numpy as np

from device.app.masking import PileMask
from device.core.rulings import Verdict
from device.core.time import SECOND
from device.pipeline.pipeline import Homes
from models.geometry import Picture, Quad, shrink
from vision.media.photos import as_jpeg
from vision.reading.cards import Card
from vision.teaching.crops import with_margin

STILL_WIDTH = 1280
PILE_REACH = 0.9  # In card lengths, from the middle of a pile or of its top card. A corner is 0.6 away.
SLAPS_KEPT, CARDS_KEPT = 48, 36
RULED_WITHIN_NS = 10 * SECOND  # Of a slap, by when it has had its verdict and its picture is no longer needed.
MOST_WAITING = 3  # Frames still to be compressed. Mashing must not fill the memory with them.

_card_numbers = count(1)


def small_jpeg(picture: Picture, width: int) -> bytes:
    if picture.shape[1] > width:
        picture = shrink(picture, (width, picture.shape[0] * width // picture.shape[1]))
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 72])[1].tobytes()


@dataclass(frozen=True, eq=False)
class CardPicture:
    number: int
    reading: Card
    outline: list[list[float]]  # As fractions of the frame.
    jpeg: Future[bytes]  # As good as a deck's, in a tenth of the memory.
    corners: Quad

    @property
    def picture(self) -> Picture:
        return cv2.imdecode(np.frombuffer(self.jpeg.result(), np.uint8), cv2.IMREAD_COLOR)


@dataclass(frozen=True)
class Still:
    jpeg: bytes
    notes: dict[str, Any]  # Its size, and the piles in it.


class Evidence:
    def __init__(self, worker: Executor) -> None:
        self._worker = worker
        self.tops: dict[int, CardPicture] = {}  # By spot.
        self._cards: deque[CardPicture] = deque(maxlen=CARDS_KEPT)
        self._frame: tuple[int, Picture] | None = None
        self._unpictured: list[int] = []
        self._slaps: deque[tuple[int, Future[bytes], dict[int, CardPicture]]] = deque(maxlen=SLAPS_KEPT)
        self._compressed: tuple[ref[Picture], Future[bytes]] | None = None

    def card(self, number: int) -> CardPicture | None:
        return next((card for card in (*self.tops.values(), *self._cards) if card.number == number), None)

    def slap(self, at_ns: int) -> None:
        if self._frame and self._frame[0] >= at_ns:
            self._picture(at_ns, self._frame[1])
        else:
            self._unpictured.append(at_ns)

    def read(self, readings: Sequence[Card | None]) -> None:
        """Takes the top cards as they were read in the last frame."""
        assert self._frame
        tops, picture = {}, self._frame[1]
        for spot, reading in enumerate(readings, 1):
            if spot in self.tops and self.tops[spot].reading is reading:
                tops[spot] = self.tops[spot]
            elif reading:
                outline = (reading.corners.astype(float) / picture.shape[1::-1]).round(4).tolist()
                crop, corners = with_margin(picture, reading.corners)
                jpeg = self._worker.submit(as_jpeg, crop)
                tops[spot] = CardPicture(next(_card_numbers), reading, outline, jpeg, corners)
                self._cards.append(tops[spot])
        self.tops = tops

    def picture_slaps(self, until_ns: int, picture: Picture) -> None:
        """For those that have had a verdict before the frame after them was watched."""
        for slap_ns in (slap_ns for slap_ns in self._unpictured if slap_ns <= until_ns):
            self._picture(slap_ns, picture)
        self._unpictured = [slap_ns for slap_ns in self._unpictured if slap_ns > until_ns]

    def frame(self, at_ns: int, picture: Picture) -> None:
        for slap_ns in (slap_ns for slap_ns in self._unpictured if slap_ns <= at_ns):
            earlier = self._frame if self._frame and slap_ns - self._frame[0] < at_ns - slap_ns else None
            self._picture(slap_ns, earlier[1] if earlier else picture)
        self._unpictured = [slap_ns for slap_ns in self._unpictured if slap_ns > at_ns]
        self._frame = at_ns, picture

    def _picture(self, slap_ns: int, picture: Picture) -> None:
        if not (self._compressed and self._compressed[0]() is picture):
            if len({id(jpeg) for _, jpeg, _ in self._slaps if not jpeg.done()}) >= MOST_WAITING:
                return
            self._compressed = ref(picture), self._worker.submit(small_jpeg, picture, STILL_WIDTH)
        self._slaps.append((slap_ns, self._compressed[1], self.tops))
        while self._slaps[0][0] < slap_ns - RULED_WITHIN_NS:
            self._slaps.popleft()

    def still(self, verdict: Verdict, flipped_since: bool, homes: Homes, card_length: float) -> Future[Still] | None:
        """A card can be read after the slap that it decides, so the outlines are the latest of that round."""
        slap = next((its for its in self._slaps for first in verdict.slaps[:1] if its[0] == first.at_ns), None)
        if slap is None or self._frame is None:
            return None
        _, jpeg, then = slap
        piles: list[dict[str, Any]] = [
            {"spot": spot, "card": card.number, "kind": verdict.tops[spot], "corners": card.outline}
            for spot, card in (then if flipped_since else then | self.tops).items()
            if spot in verdict.tops
        ]
        height, width = self._frame[1].shape[:2]
        notes = {"width": width, "height": height, "piles": piles}
        tops = [tuple(np.mean(pile["corners"], axis=0)) for pile in piles]
        mask = PileMask([*homes, *tops], PILE_REACH * card_length / width)
        return self._worker.submit(lambda: Still(small_jpeg(mask.over(jpeg.result()), STILL_WIDTH), notes))
