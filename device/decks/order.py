"""Whether pictures fit the names that they were given, going by what decks have in common.

Cards of one number are laid out alike, those of one colour or suit share a colour, and a higher number has more on it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from device.decks import pack
from device.decks.faces import standard_name
from models.geometry import Array, Picture, shrink
from vision.watching.lighting import detail

COURTS, COURT = ("jack", "queen", "king"), 11  # A court card has more on it than any number.
REDDER = {"red": 1, "hearts": 1, "diamonds": 1, "blue": -1, "spades": -1, "clubs": -1}
FULLER = 0.05  # A smaller log ratio between two cards' detail may be the light's doing.
PLAINER_BY = 0.3  # As a share of a card's middle. A court card's picture fills it, and a few pips do not.
SHORTEST_RUN = 4
PIPS = 0.35  # The least spread of detail in a run that counts its numbers out. Numerals all have about the same.
OTHER_LAYOUT = 0.15  # The correlation that each of two cards must gain by swapping names,
OTHER_COLOUR = 0.06  # or the nearness in colour, as a share of white.
PLAINLY_BEST = 0.5  # The lead in `sense` at which one order of the cards is believed.


@dataclass(frozen=True)
class Name:
    family: str  # A colour or a suit. Empty if it has neither.
    number: int  # 0 if it has none.

    @staticmethod
    def of(face: str) -> "Name":
        first, _, last = standard_name(face).rpartition("-")
        if standard_name(face) in pack.FACES:
            return Name(last, COURT if first in COURTS else pack.RANKS.index(first) + 1)
        return Name(first, int(last)) if first and last.isdecimal() and len(last) == 1 else Name("", 0)


class Art:
    def __init__(self, card: Picture) -> None:
        small = shrink(card, (80, 112)).astype(np.float32)
        small = np.divide(small, np.percentile(small, 95, axis=(0, 1)) + 1, dtype=np.float32)[7:-7, 6:-6]
        edges: Array = detail(cv2.blur(small, (2, 2))).max(2)
        edges = (edges / (float(np.percentile(edges, 97)) + 0.05)).clip(0.15, 0.6) - 0.15
        self.detail = float(np.log(edges.mean() + 1e-3))
        layout = cv2.resize(cv2.GaussianBlur(edges, (0, 0), 2), None, fx=0.5, fy=0.5)
        self.layout = _unit(layout)
        ink = np.square(1 - small.min(2).clip(max=1))
        self.colour: Array = np.average((small - small.mean(2, keepdims=True)).reshape(-1, 3), 0, ink.ravel() + 1e-6)


def _unit(values: Array) -> Array:
    unit: Array = (values - values.mean()) / (np.linalg.norm(values - values.mean()) + 1e-6)
    return unit


def best_order(faces: Sequence[str], cards: Sequence[Picture], orders: Sequence[Sequence[int]]) -> int | None:
    """The index of the order in which the cards plainly show these faces, if one does."""
    names, arts = [*map(Name.of, faces)], [*map(Art, cards)]
    senses = [_sense(names, [arts[number] for number in order]) for order in orders]
    best, *others = sorted(senses, reverse=True)
    return senses.index(best) if all(best - other > PLAINLY_BEST for other in others) else None


def _sense(names: Sequence[Name], arts: Sequence[Art]) -> float:
    """Each of three habits of decks adds 1 if the cards keep to it, and takes 1 away if they keep to its opposite."""
    pairs = [(*one, *other) for one, other in combinations(zip(names, arts, strict=True), 2)]
    rising = [
        np.sign(high.number - low.number) * np.clip((second.detail - first.detail) / FULLER / 2, -1, 1)
        for low, first, high, second in pairs
        if low.family == high.family and low.number != high.number
    ]
    redder = [
        REDDER[one.family] * np.clip((first.colour - second.colour) @ (-1, 0, 1) / OTHER_COLOUR / 2, -1, 1)
        for one, first, other, second in pairs
        if REDDER.get(one.family, 0) * REDDER.get(other.family, 0) < 0
    ]
    apart = [float(np.linalg.norm(first.colour - second.colour)) for _, first, _, second in pairs]
    kin = [gap for gap, (one, _, other, _) in zip(apart, pairs, strict=True) if one.family == other.family != ""]
    together = 1 - np.mean(kin) / (np.mean(apart) + 1e-6) if kin else 0
    return float(np.mean(rising or 0) + np.mean(redder or 0) + together)


def plain_courts(cards: Mapping[str, Picture]) -> list[str]:
    """Court cards that are far plainer than one of the numbers, as when a pack was shown in the wrong order.

    The ace of spades is often ornate, and so does not count.
    """
    filled = {face: _filled(card) for face, card in cards.items() if standard_name(face) in pack.FACES}
    courts = [face for face in filled if Name.of(face).number == COURT]
    numbers = [filled[face] for face in filled if face not in courts and standard_name(face) != "ace-spades"]
    return [face for face in courts if filled[face] < max(numbers, default=0) - PLAINER_BY]


def _filled(card: Picture) -> float:
    small = shrink(card, (56, 80))
    return float((detail(small).max(2)[16:-16, 14:-14] > 0.15 * np.percentile(small, 90)).mean())


def swapped(cards: Mapping[str, Picture]) -> list[tuple[str, str]]:
    """Pairs of number cards that would each fit the other's name better than their own."""
    names = {face: name for face in cards if 0 < (name := Name.of(face)).number < COURT}
    if not names:
        return []
    arts, faces = {face: Art(cards[face]) for face in names}, list(names)
    gains = _layout_gains([name.number for name in names.values()], _likenesses(list(arts.values())))
    gains += _colour_gains([name.family for name in names.values()], np.array([art.colour for art in arts.values()]))
    pairs = [(faces[one], faces[other]) for one, other in np.argwhere(np.triu(np.minimum(gains, gains.T) > 1, 1))]
    for family in dict.fromkeys(name.family for name in names.values()):
        # An ace is often ornate.
        run = [face for face in names if names[face].family == family and not standard_name(face).startswith("ace-")]
        if not any(face in pair for face in run for pair in pairs):
            pairs += _out_of_step(sorted(run, key=lambda face: names[face].number), arts)
    return pairs


def _likenesses(arts: Sequence[Art]) -> Array:
    """Of their layouts, either way up, less most of what the whole deck has in common."""
    common = sum(art.layout + art.layout[::-1, ::-1] for art in arts) / (2 * len(arts))
    own = np.array([_unit(art.layout - 0.8 * common).ravel() for art in arts])
    likenesses: Array = np.maximum(own @ own.T, own @ own[:, ::-1].copy().T)
    return likenesses


def _layout_gains(numbers: Sequence[int], likenesses: Array) -> Array:
    """For each two cards, how much more the first is laid out like the second's number than like its own.

    Neither counts among the cards of its number. From 1, a gain is convincing.
    """
    same = np.equal.outer(numbers, numbers)
    peers, totals = same.sum(1) - 1, likenesses @ same
    as_other = (totals - likenesses) / np.maximum(peers, 1)
    gains = (as_other - as_other.diagonal()[:, None]) / OTHER_LAYOUT
    return np.where(~same & (np.minimum.outer(peers, peers) > 0), gains, 0)


def _colour_gains(families: Sequence[str], colours: Array) -> Array:
    """The same, for how much nearer it is in colour to the second's family."""
    same = np.array(families)[:, None] == families
    peers = same & ~np.eye(len(same), dtype=bool)
    usual = np.array([np.median(colours[kin], 0) if kin.any() else np.zeros(3) for kin in peers])
    gaps, has_kin = np.linalg.norm(colours[:, None] - usual, axis=-1), peers.any(1)
    return np.where(~same & np.outer(has_kin, has_kin), (gaps.diagonal()[:, None] - gaps) / OTHER_COLOUR, 0)


def _out_of_step(run: Sequence[str], arts: Mapping[str, Art]) -> list[tuple[str, str]]:
    """The two that are swapped, if nothing else keeps each card of the run from having more on it than the last."""

    def fall(faces: Sequence[str]) -> float:
        return sum(max(0, arts[low].detail - arts[high].detail) for low, high in combinations(faces, 2))

    falls = {
        (one, other): fall([{one: other, other: one}.get(face, face) for face in run])
        for one, other in combinations(run, 2)
        if len(run) >= SHORTEST_RUN and np.ptp([arts[face].detail for face in run]) > PIPS
    }
    best = min(falls, key=falls.__getitem__, default=None)
    return [best] if best and falls[best] < FULLER * 2 and fall(run) - falls[best] > FULLER * 2 else []
