"""Runs the finder on the parts of the table that have changed, and keeps a map of its cards and hands."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from models.contract import FINDER_CARDS
from models.geometry import Array, Quad, corner_gap, cut_out, mapping, moved, outline
from vision.reading import finder
from vision.reading.finder import Found
from vision.watching.areas import Area, merged
from vision.watching.changes import IN_PLAY, Changes
from vision.watching.portraits import Portrait
from vision.watching.ration import Ration
from vision.watching.thumbnails import Patch
from vision.watching.views import View

# In card lengths.
AT_THE_PILE = 0.15  # Beyond a pile's zone, where a change is still looked at at once.
CONTEXT = 0.5  # Round a change, where the map is drawn again.
MARGIN = 0.3  # Shown to the finder round that, since at the edge of its picture it sees half of things.
ONE_GUESS = 0.15  # The finder places a card only this well.
OTHER_SIZES = (0.65, 1.55, 2.3)  # Times the first guess at a card's length, until one has been read.
A_HAND = 0.1  # The share of a place under one, at which those wait for it to leave.
STIRRED = 0.005  # The share of a card that must have changed for it to be read again.


@dataclass(frozen=True)
class Look:
    view: View
    guesses: list[Found]  # At top cards, in the places that were looked at.
    stirred: Array | None  # A mask of those places, if any, at the thumbnails' size.
    surface: Array  # At the same size: how likely each pixel is to be a card, and a hand.
    is_for_a_slap: bool = False  # A verdict may rest on it, so nothing is left for later.
    _portraits: dict[bytes, Portrait] = field(default_factory=dict, init=False)

    @property
    def at_ns(self) -> int:
        return self.view.at_ns

    def covers(self, quad: Quad) -> bool:
        """Whether a card here would have been read."""
        return self.stirred is not None and Patch.under(quad, self.view.thumbnail).mean(self.stirred)[0] > STIRRED

    def portrait(self, quad: Quad) -> Portrait:
        if (key := quad.tobytes()) not in self._portraits:
            self._portraits[key] = Portrait(quad, self.view, self.surface)
        return self._portraits[key]

    def shares(self, quad: Quad) -> tuple[float, float]:
        """How much of this place is card, and how much is hand."""
        card, hand, *_ = Patch.under(quad, self.view.thumbnail).mean(self.surface)
        return card, hand


class Scout:
    """It takes and gives places on the table. The finder sees them as if from above."""

    def __init__(self, first: View, card_length: float, length_is_known: bool, ration: Ration) -> None:
        self.card_length, self.length_is_known = card_length, length_is_known
        self._surface = np.zeros((*first.thumbnail.picture.shape[:2], 2), np.float32)
        self._changes, self._frame = Changes(first.thumbnail), outline(first.frame)
        self._ration = ration

    def look(self, view: View, homes: Array, zones: Sequence[Quad], again: Sequence[Quad], for_a_slap: bool) -> Look:
        """Some places are to be looked at `again`, although they may not have changed.

        What is still moving is left alone outside the piles' `zones`, unless the look is `for_a_slap`.
        """
        changes, plane, length = self._changes, view.slant.plane, self.card_length
        changes.begin(view.thumbnail)
        piles = [Area.round(plane.level(zone)).grown(AT_THE_PILE * length) for zone in zones]
        places = [plane.as_seen(pile.quad) for pile in piles]
        near = [Area.round(plane.level(quad)).grown(AT_THE_PILE * length) for quad in again]
        for quad in again:
            changes.mark(quad)
        for pile, place in zip(piles, places, strict=True):
            if changes.is_all_new:
                near.append(pile)
            elif (changed := changes.at(place)) is not None:
                near.append(Area.round(plane.level(changed)).grown(CONTEXT * length).within(pile))
        can_wait = self._ration.is_second_full and not (for_a_slap or changes.is_all_new or changes.is_overdue)
        swept = () if can_wait else changes.sweep(homes, places, length, plane, for_a_slap)
        far = [Area.round(plane.level(quad)) for quad in swept]
        if not (near or far):
            return self.without_looking(view)
        changes.end()
        # A little of a slanted picture's far side is a lot of table.
        in_play = Area.round(plane.level(homes)).grown((IN_PLAY + CONTEXT) * length)
        areas = merged([*near, *(area.grown(CONTEXT * length).within(in_play) for area in far)], MARGIN * length)
        look = Look(view, [], changes.stirred, self._surface, for_a_slap)
        guesses = self._scan(view, areas, length, to_map=True)
        if not self.length_is_known and (for_a_slap or self._ration.has_room_in_the_second):
            clear = [area for area in near if for_a_slap or look.shares(plane.as_seen(area.quad))[1] < A_HAND]
            guesses += self._scan_other_sizes(view, clear)
        look.guesses.extend(sorted((guess for guess in guesses if look.covers(guess.quad)), key=lambda one: -one.score))
        return look

    def without_looking(self, view: View) -> Look:
        """This frame, with the map as it was."""
        return Look(view, [], None, self._surface)

    def look_afresh(self) -> None:
        """At the whole table, the next time."""
        self._changes.forget()

    def learn_length(self, card_length: float) -> None:
        """If the finder was being shown cards at a size that it does not know, the table is looked at afresh."""
        if not FINDER_CARDS[0] <= finder.KNOWN_CARD * card_length / self.card_length <= FINDER_CARDS[1]:
            self.look_afresh()
        self.card_length, self.length_is_known = card_length, True

    def _scan_other_sizes(self, view: View, areas: Sequence[Area]) -> list[Found]:
        guesses = []
        for times in OTHER_SIZES:
            length = times * self.card_length
            wider = [area.grown(max(0, times - 1) * max(area.width, area.height) / 2) for area in areas]
            guesses += self._scan(view, merged(wider, MARGIN * length), length, to_map=False)
        return guesses

    def _scan(self, view: View, areas: Sequence[Area], length: float, to_map: bool) -> list[Found]:
        plane, zoom, guesses = view.slant.plane, finder.KNOWN_CARD / length, list[Found]()
        source = view.shrunk if view.shrunk.zoom >= zoom else view
        frame = Area.round(plane.level(self._frame))
        for area in areas:
            shown = area.grown(MARGIN * length).within(frame)
            if not shown.size:
                continue
            # The finder takes whole cells, so a part of one is filled with table rather than with padding.
            width, height = _in_whole_cells(shown.width * zoom), _in_whole_cells(shown.height * zoom)
            shown = shown.grown((width / zoom - shown.width) / 2, (height / zoom - shown.height) / 2)
            place = plane.as_seen(shown.quad)
            edges = Area(0, 0, width, height).quad
            picture = cut_out(source.frame, source.in_frame(place), edges, (width, height), sharp_to=2.3)
            found, surface = finder.scan(picture, finder.KNOWN_CARD)
            to_table = mapping(edges, place)
            guesses = _best_of(guesses, [Found(moved(guess.quad, to_table), guess.score) for guess in found])
            if to_map:
                self._map(view, surface, place, plane.as_seen(area.within(frame).quad))
        return guesses

    def _map(self, view: View, surface: Array, place: Quad, part: Quad) -> None:
        """`surface` is of this `place`, and a `part` of that is kept."""
        patch = Patch.under(part, view.thumbnail)
        (rows, columns), size = patch.place, patch.mask.shape[::-1]
        matrix = mapping(outline(surface) - 0.5, place * view.thumbnail.scale - (columns.start + 0.5, rows.start + 0.5))
        laid = cv2.warpPerspective(surface, matrix, size, borderMode=cv2.BORDER_REPLICATE)
        cv2.copyTo(laid, patch.mask, self._surface[patch.place])


def _in_whole_cells(pixels: float) -> int:
    """A sliver of a cell is left out."""
    return finder.COARSEST_STRIDE * max(1, math.ceil(pixels / finder.COARSEST_STRIDE - 0.25))


def _best_of(guesses: Sequence[Found], others: Sequence[Found]) -> list[Found]:
    def beaten(guess: Found, rivals: Sequence[Found]) -> bool:
        return any(rival.score > guess.score and corner_gap(rival.quad, guess.quad) < ONE_GUESS for rival in rivals)

    return [one for ours, theirs in ((guesses, others), (others, guesses)) for one in ours if not beaten(one, theirs)]
