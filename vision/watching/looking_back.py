"""Following a card back through the recent frames, to when a player could first have read it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from models.geometry import Quad, corner_gap, length_of, middle_of, turned_like
from vision.reading import finder
from vision.watching.portraits import Portrait
from vision.watching.tracks import Track
from vision.watching.views import View

AT_THE_PILE, OLD_PLACE = 0.55, 0.1  # Card lengths: from where it came to rest, and from where an older card lies.
APART = 0.2  # Card lengths between two outlines that no misreading would confuse.
READABLE, PLAIN = 0.36, 0.65  # Shares of its art that show. At the second, it is surely this card.
MORE = 0.1  # Than showed there before it came.
MOST_MISSES = 2  # Frames in a row, since a hand may show a card and then cover it again.
SQUARINGS, SCANS = 10, 4  # The most frames that each network is run on, for one card.
LONGEST_GAP_NS = 70_000_000  # With frames further apart, the card may have come well before the one that shows it.


@dataclass(frozen=True)
class Trail:
    since_ns: int
    perhaps_since_ns: int | None  # It was glimpsed, or frames are missing, from this earlier time.
    places: dict[int, Quad]  # By time: where it plainly showed.

    def after(self, start_ns: int) -> "Trail":
        """Without its earlier places."""
        return replace(self, places={at_ns: quad for at_ns, quad in self.places.items() if at_ns > start_ns})


def look_back(
    track: Track, views: Sequence[View], older: Sequence[Quad], twins: Sequence[Quad], settled: View
) -> Trail:
    """`older` are the places of the cards that were there before, and `twins` of those that look just like this one.

    With any twin it is followed from afar, which is dearer than dating it. `settled` shows its place as that was last
    understood.
    """

    def was_a_twin(quad: Quad) -> bool:
        """As a card comes over its twin, that one can be misread, and pass for the new card's first glimpse."""
        return any(corner_gap(quad, twin) < OLD_PLACE and corner_gap(track.corners, twin) > APART for twin in twins)

    def is_at_the_pile(quad: Quad) -> bool:
        return track.lengths_to(quad.mean(0)) < AT_THE_PILE

    def by_chance(quad: Quad) -> float:
        """A line on the table, or the card beneath, can share some of its art."""
        return max(track.portrait.showing_in(Portrait(quad, view)) for view in (views[0], settled))

    glimpses = [
        seen for seen in track.glimpses if seen.card.agrees_with(track.card) and not was_a_twin(seen.card.corners)
    ]
    there = [seen for seen in glimpses if is_at_the_pile(seen.card.corners)] or [track.glimpses[-1]]
    first = next((seen for seen in there if seen.card.match > 0), there[-1])
    places = {seen.at_ns: seen.card.corners for seen in glimpses if seen.card.match > 0}
    since_ns, place, absent_ns, later = first.at_ns, first.card.corners, list[int](), None
    seeker = _Seeker(track.portrait, older, SCANS * bool(twins))
    for view in reversed([view for view in views if view.at_ns < since_ns]):
        as_later = later is view.scene and not absent_ns
        found, showing = (place, 0.0) if later is view.scene else seeker.find(view, place, only_there=bool(absent_ns))
        later, at_ns = view.scene, view.at_ns
        places |= {at_ns: found} if showing > PLAIN else {}
        readable = as_later or showing > PLAIN or (showing > READABLE and showing > by_chance(found) + MORE)
        if readable and is_at_the_pile(found):
            since_ns, place, absent_ns = at_ns, found, []
        elif len(absent_ns := [*absent_ns, at_ns]) > MOST_MISSES or readable:
            break
    perhaps_ns = min(there[0].at_ns, absent_ns[0] + 1 if absent_ns else since_ns)
    return Trail(since_ns, perhaps_ns if since_ns - perhaps_ns > LONGEST_GAP_NS else None, places)


class _Seeker:
    """Finds a card in earlier frames: by its pixels, then with the squarer, and then with the finder."""

    def __init__(self, card: Portrait, older: Sequence[Quad], scans: int) -> None:
        self._card, self._older, self._squarings, self._scans = card, older, SQUARINGS, scans

    def find(self, view: View, near: Quad, only_there: bool) -> tuple[Quad, float]:
        """The likeliest place, and the share of the card's art that shows there."""
        slid, showing = self._card.found_in(Portrait(near, view))
        best = slid if showing >= PLAIN else near, showing
        if showing >= PLAIN or not self._squarings or (only_there and not self._scans):
            return best
        close = view.close_up(near, view.slant.plane.length_of(near))
        there = close.inside(near)

        def is_new(place: Quad) -> bool:
            return all(corner_gap(place, old) > min(OLD_PLACE, corner_gap(place, near)) for old in self._older)

        def best_at(guesses: Sequence[Quad], looks: int) -> tuple[Quad, float]:
            places = [
                turned_like(close.outside(found.quad), near) for found in finder.square(close.picture, guesses, looks)
            ]
            new = [(place, self._card.showing_in(Portrait(place, view))) for place in places if is_new(place)]
            return max([best, *new], key=lambda pair: pair[1])

        self._squarings, best = self._squarings - 1, best_at([there], looks=1)
        if best[1] >= PLAIN or not self._scans:
            return best
        self._scans -= 1
        guesses, *_ = finder.around(close.picture, middle_of(there), length_of(there))
        likely = [guess.quad for guess in guesses[:2] if guess.score > finder.WARM]
        return best_at([quad for quad in likely if is_new(close.outside(quad))], looks=2)
