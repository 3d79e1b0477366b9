"""Deals a whole pack on to one pile in a real lesson, with a drawn hand and no button, and checks each rank learnt."""

import math
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import pytest
import typer

from device.cli import main as slapref
from device.decks import deck_store, pack
from device.decks.summary import summary_of
from device.wording.prompts import Prompt
from models.geometry import box
from models.scenes import hands, tables
from models.scenes.paint import as_card, stamp
from tests.device.app.family import FRAME_NS, Family
from tests.snapshots import SHADOW

SIZE, CARD, PILE, LAP = (1280, 720), 130, (640, 330), (760, 880)
TABLES = (tables.wood, tables.cloth, tables.rug, tables.pale)
REACH_S, HOLD_S, BEARING = 0.25, 0.1, 1.3
ARM = 1.5 * math.cos(BEARING), 1.5 * math.sin(BEARING)  # From the thumb to the cuff, in card lengths.


def main(
    lessons: int = 4,
    first_seed: int = 0,
    seconds_a_card: float = 1.0,
    deck: str = deck_store.OWN_PACK,
    keep: Path | None = None,
):
    """--deck gives the cards' art, and may be a taught pack. With --keep, the decks are left in that folder."""
    art = {face: its[0] for face, its in deck_store.load(deck).pictures.items() if face in pack.FACES}
    faces = [face for face in pack.FACES if face in art]
    for seed in range(first_seed, first_seed + lessons):
        with TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
            patch.setenv("SLAPREF_HOME", os.fspath(keep or home))
            dealer = Dealer(patch, seed)
            dealer.run(
                dealer.deal([art[face] for face in faces], seconds_a_card),
                "teach",
                f"dealt-{seed}",
                "--faces",
                ",".join(faces),
            )
            learnt = deck_store.load(f"dealt-{seed}").pictures
            right = sum(face in learnt and rank_of(likeliest(learnt[face][0], art)) == rank_of(face) for face in faces)
            marked = sum(bool(its.pictures[0].doubt) for its in summary_of(f"dealt-{seed}").faces)
        print(
            f"{TABLES[seed % len(TABLES)].__name__}: {right} of {len(faces)} right and {len(learnt) - right} wrong, "
            f"{marked} marked, {dealer.stops} stops, in {dealer.seconds:.0f} s, with {dealer.cpu_s:.0f} s of CPU"
        )


def rank_of(face):
    return face.partition("-")[0]


def likeliest(card, art):
    """By correlation, which shares nothing with the lesson's own comparison."""
    inner = cv2.resize(card, (60, 84), interpolation=cv2.INTER_AREA)[3:-3, 3:-3]

    def likeness(face):
        whole = cv2.resize(art[face], (60, 84), interpolation=cv2.INTER_AREA)
        return max(cv2.matchTemplate(whole, its, cv2.TM_CCOEFF_NORMED).max() for its in (inner, cv2.flip(inner, -1)))

    return max(art, key=likeness)


class Dealer(Family):
    """Keeps a steady pace without waiting for the names. When told to stop, it lays the wanted card beside the pile."""

    def __init__(self, patch, seed):
        def run(*arguments):
            patch.setattr(sys, "argv", ["slapref", *arguments])
            with suppress(SystemExit):
                slapref()

        super().__init__(run, patch)
        self._rng = rng = Random(seed)
        self._table, self._hand = TABLES[seed % len(TABLES)](rng, SIZE), hands.grip(rng, rng.random())
        self._sleeve = [rng.randrange(256) for _ in range(3)]
        self._noise = np.random.default_rng(seed).integers(0, 7, (5, SIZE[1], SIZE[0], 3), np.uint8)
        self.picture, self.stops, self.seconds, self.cpu_s = self._table, 0, 0, 0

    def _frame(self):
        return cv2.add(self.picture, self._rng.choice(self._noise))

    def deal(self, cards, seconds_a_card):
        yield from self.hears("of spades")
        yield from self.wait(1)
        start_ns, cpu_s, number, heard = self._now_ns, time.process_time(), 0, len(self.said)
        while number < len(cards):
            yield from self._lay(cards[number], PILE, seconds_a_card)
            number += 1
            self.seconds, self.cpu_s = (self._now_ns - start_ns) / 1e9, time.process_time() - cpu_s
            while any(its in line for line in self.said[heard:] for its in (Prompt.MISSED, Prompt.HAVE_THAT)):
                self.stops += 1
                yield from self.wait(2)
                heard = len(self.said)
                number = len(deck_store.load(deck_store.names()[-1]).pictures) if deck_store.names()[1:] else 0
                yield from self._lay(cards[number], (200 + 150 * (self.stops % 6), 110), 2)
                number += 1
        yield from self.hears(Prompt.THE_BACK, Prompt.LEARNT, "of ", within=2)
        yield from self.wait(2)
        yield from self.tap()
        yield from self.wait(5)

    def _lay(self, art, place, seconds):
        rng, card, reach = self._rng, as_card(art), round(REACH_S * 1e9 / FRAME_NS)
        place, angle = np.add(place, (rng.gauss(0, 7), rng.gauss(0, 7))), rng.gauss(0, 0.15)
        shares = [*np.linspace(0, 1, reach + 1)[1:], *[1] * round(HOLD_S * 1e9 / FRAME_NS)]
        for step, share in enumerate([*shares, *np.linspace(1, 0, reach + 1)[1:]]):
            x, y = LAP + (place - LAP) * math.sin(share * math.pi / 2)
            self.picture = self._table.copy()
            if step < len(shares):
                stamp(self.picture, card, box(x, y, CARD * art.shape[1] / art.shape[0], CARD, angle), SHADOW)
            if step == len(shares) - 1:
                self._table = self.picture.copy()
            wrist = np.add((x + 0.2 * CARD, y + 0.35 * CARD), np.multiply(ARM, CARD))
            ends = np.array([wrist, wrist + np.multiply(ARM, 1000)], int).tolist()
            cv2.line(self.picture, *ends, self._sleeve, round(0.55 * CARD))
            stamp(self.picture, self._hand, hands.gripping(x + 0.2 * CARD, y + 0.35 * CARD, BEARING, CARD), SHADOW)
            yield
        self.picture = self._table
        yield from self.wait(seconds - 2 * REACH_S - HOLD_S)


if __name__ == "__main__":
    typer.run(main)
