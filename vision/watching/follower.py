"""Which card each reading is: one that is known, where it lay or still in the hand, or one that is arriving."""

from collections.abc import Sequence
from dataclasses import replace

from models.geometry import Quad, corner_gap, grown, overlap
from vision.reading.cards import Card
from vision.reading.finder import Found
from vision.watching.examiner import Examiner
from vision.watching.pile import Pile
from vision.watching.piles import Piles
from vision.watching.portraits import Portrait
from vision.watching.readings import LEAST_CARD, MOST_HAND, Readings
from vision.watching.scout import Look
from vision.watching.thumbnails import Patch
from vision.watching.tracks import (
    AS_IT_WAS,
    IN_POOR_LIGHT,
    INTACT,
    LIKE_ANOTHER,
    LONGEST_STEP,
    ONE_PLACE,
    PLAINLY_SHOWING,
    Arrival,
    Track,
)
from vision.watching.views import View, Views

PLAINLY_A_CARD = 0.9  # The squarer's score.
LAPPING = 0.12, 0.5  # Shares by which a new card can lie across one that still passes for being in view.
WITHIN = 0.85  # The share of an outline inside a known card's, at which it is that card's.
# Pixels of a portrait by which a thing may seem to have moved. The stabiliser can slip on a blank table, but only what
# is like no face is allowed that much, since a card may land as near as that to its twin.
SWAY, SLIP = 5, 14
OLD_PLACE = 0.3  # The heat that a known card's place is given, so that a plain new card is read before it.
ALL_NEW = 0.6  # The share of a place that no light or sway would change.
NOTICED_WITHIN_NS = 1_000_000_000  # Of coming down, anywhere in play.
PATIENCE_NS = 400_000_000  # For a card that was glimpsed to show again.


class Follower:
    def __init__(self, piles: Piles, examiner: Examiner, readings: Readings, views: Views) -> None:
        self._piles, self._examiner, self._readings, self._views = piles, examiner, readings, views
        self._first = views.recent[0].shrunk
        self._looked_ns = self._looked_before_ns = self._first.at_ns
        self.arrivals: list[Arrival] = []

    def follow(self, look: Look, searched: Sequence[Pile]) -> list[Card]:
        """Brings the known cards and the arrivals up to date. Gives the cards that had to be read."""
        for track in (track for track in self._piles.showing if track.in_view):
            track.seen_ns = self._looked_ns
        self._looked_before_ns, self._looked_ns = self._looked_ns, look.at_ns
        # Fingers can push a card too slowly for the thumbnails to show it.
        known = [
            track
            for track in self._piles.showing
            if look.covers(track.corners) or (track.in_view and track.may_be_nudged(look))
        ]
        read = self._readings.read(look, self._left_to_read(look, known), searched)
        unknown = [card for card in read if not self._recognise(card, look)]
        named = [card for card in unknown if card.match > 0]
        for track in known:  # Light alone can keep a card from being read.
            track.in_view = track.in_view or (not track.touches(named) and track.is_intact(look, IN_POOR_LIGHT))
        in_view = [track.corners for track in self._piles.showing if track.in_view]
        covered = [track.corners for track in known if not track.in_view]
        for card in unknown:
            if card in named or not any(_peeps_from_under(card, quad, covered) for quad in in_view):
                self._glimpse(card, look)
        return read

    def note_stillness(self, at_ns: int) -> None:
        """A look that was not needed counts as one that found every card where it was."""
        self._looked_ns = at_ns

    def follow_between_looks(self, arrivals: Sequence[Arrival], look: Look) -> bool:
        """False if one of them has gone too far to be found without the finder."""
        return all(self._find(arrival.track, [], look) for arrival in arrivals)

    def forget_lost_arrivals(self, look: Look) -> None:
        """One poor frame does not undo what the others saw, however long it was in coming."""

        def may_yet_land(track: Track) -> bool:
            glimpsed_ns, covered = track.glimpses[-1].at_ns, sum(look.shares(track.corners)) > 0.5
            missed_once = glimpsed_ns >= self._looked_before_ns and (covered or track.card.face is not None)
            fresh = missed_once or (covered and look.at_ns - glimpsed_ns < PATIENCE_NS)
            return (track.in_view or fresh) and (
                track.card.match > 0 or self._piles.nearest_in_reach(track) is not None
            )

        self.arrivals = [arrival for arrival in self.arrivals if may_yet_land(arrival.track)]

    def _left_to_read(self, look: Look, known: Sequence[Track]) -> list[Found]:
        """Reading is dear, so cards that have been named are looked for by their pixels first."""
        guesses, arriving = look.guesses, [arrival.track for arrival in self.arrivals]
        for track in (*arriving, *known):
            if track.card.face is None:
                track.in_view = False
            elif track in arriving or look.at_ns <= track.held_until_ns:
                track.in_view = self._find(track, _nearest_to(track, guesses, arriving), look)
            elif track.in_view and track.has_been_uncovered(look):
                track.in_view = self._confirm(track, look)
            elif track.in_view and not track.is_intact(look, INTACT):
                track.in_view = track.may_be_nudged(look) and self._find(track, [], look)
            if track.in_view:
                guesses = [guess for guess in guesses if overlap(guess.quad, track.corners) < 0.5]
        taken = [track.card for track in (*arriving, *known) if track.in_view]
        for track in known:
            lost = not (track.in_view or track.touches(taken) or self._piles.is_covered(track))
            if lost and look.shares(track.corners)[0] > LEAST_CARD:
                guesses = [guess for guess in guesses if corner_gap(guess.quad, track.corners) > ONE_PLACE]
                if look.is_for_a_slap or not track.lies_under_a_hand(look):
                    guesses.append(Found(track.corners, OLD_PLACE))
        return guesses

    def _confirm(self, track: Track, look: Look) -> bool:
        card = self._examiner.confirm(look.view, track.card)
        return card is not None and (track.lies_as(card) or track.may_be_nudged(look)) and _place(track, card, look)

    def _find(self, track: Track, guesses: Sequence[Found], look: Look) -> bool:
        near = [guess.quad for guess in guesses if corner_gap(guess.quad, track.corners) < LONGEST_STEP / 2]
        if track.glimpses[-1].at_ns == look.at_ns:
            return True
        if track.sought_ns == look.at_ns and not near:  # In this very frame, before it was given a whole look.
            return False
        track.sought_ns = look.at_ns
        if track.follow_slide(look):
            return True
        if look.shares(track.corners)[1] > MOST_HAND:
            return False
        card = replace(
            track.card, corners=self._examiner.square(look.view, (near or [track.corners])[0], track.corners)
        )
        # Its portrait may have been blurred, or askew.
        shows = track.portrait.showing_in(look.portrait(card.corners)) >= PLAINLY_SHOWING
        return _place(track, card if shows else self._examiner.confirm(look.view, card), look)

    def _recognise(self, card: Card, look: Look) -> bool:
        arriving = self._arriving_as(card)
        if arriving and arriving.card.face and arriving.card.agrees_with(card):
            return False
        for track in self._piles.showing:
            gap = corner_gap(card.corners, track.corners)
            held = look.at_ns <= track.held_until_ns or (gap < ONE_PLACE and track.may_be_nudged(look))
            there = track.lies_as(card) or (gap < LONGEST_STEP / 2 and (held or track.is_intact(look, INTACT)))
            if there and track.looks_like(card, look):
                track.add(card, look)
                return True
        return False

    def _glimpse(self, card: Card, look: Look) -> None:
        pile = self._piles.nearest(card.centre)
        bare = [self._first, *(its.view for its in pile.bare[-1:])]
        if card.match < 0 and not pile.had_cards and _was_there(card, look, bare):
            return  # It is printed on the table.
        if card.match < LIKE_ANOTHER and pile.top and overlap(card.corners, pile.top.corners) > WITHIN:
            # Those are the top card's own edges, with a hand or a shadow inside them. Over an older card it may be a
            # new one that reads badly, and to miss that is worse than to be unsure.
            return
        if track := self._arriving_as(card):
            track.add(card, look)
        else:
            # One card can lie on another that is just like it, but a reading that points to no face is like none.
            on_a_card = card.match > LIKE_ANOTHER and any(
                overlap(card.corners, old.corners) > 0.5 and old.card.agrees_with(card) for old in pile.cards
            )
            was_there = not on_a_card and _was_there(card, look, [pile.settled])
            # The pile may have settled while a card that had just come down beside it was still waiting to be read.
            if was_there and card.match > 0 and look.at_ns - pile.settled.at_ns < NOTICED_WITHIN_NS:
                was_there = _was_there(card, look, [self._views.before(look.at_ns - NOTICED_WITHIN_NS).shrunk])
            self.arrivals.append(Arrival(Track(card, look), was_there))

    def _arriving_as(self, card: Card) -> Track | None:
        tracks = (arrival.track for arrival in self.arrivals if not arrival.track.in_view)
        steps = {track: track.lengths_to(card.centre) for track in tracks if track.could_be(card)}
        nearest = min(steps, key=steps.__getitem__, default=None)
        return nearest if nearest and steps[nearest] < LONGEST_STEP else None


def _place(track: Track, card: Card | None, look: Look) -> bool:
    """Whether it has been found."""
    if card:
        track.add(replace(card, hidden=min(card.hidden, look.shares(card.corners)[1])), look)
    return card is not None


def _nearest_to(track: Track, guesses: Sequence[Found], arriving: Sequence[Track]) -> list[Found]:
    """A guess that is nearer to an arriving card is that card's, which may be this one's twin."""
    return [
        guess
        for guess in guesses
        if all(corner_gap(guess.quad, track.corners) <= corner_gap(guess.quad, other.corners) for other in arriving)
    ]


def _peeps_from_under(unread: Card, in_view: Quad, covered: Sequence[Quad]) -> bool:
    """What shows of a covered card has four edges too, and ends where the card on top of it begins."""
    if not overlap(grown(unread.corners, 1.1), in_view):
        return False
    lapping = overlap(unread.corners, in_view)
    abuts = lapping < LAPPING[0] and unread.match < LIKE_ANOTHER
    is_known = any(overlap(unread.corners, quad) > WITHIN for quad in covered)
    return abuts or is_known or lapping > LAPPING[1] or unread.top < PLAINLY_A_CARD


def _was_there(card: Card, look: Look, earlier: Sequence[View]) -> bool:
    """The earlier views have been shrunk, so this one is too."""
    patch = Patch.under(card.corners, look.view.thumbnail)
    if card.face and all(patch.change(view.thumbnail, look.view.thumbnail) > ALL_NEW for view in earlier):
        return False
    now = Portrait(card.corners, look.view.shrunk, look.surface)
    slacks = [SWAY, SLIP] if card.match < LIKE_ANOTHER else [SWAY]
    portraits = (Portrait(card.corners, view) for view in earlier)
    return any(then.likeness(now, slack)[0] > AS_IT_WAS for then in portraits for slack in slacks)
