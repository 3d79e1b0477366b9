"""The tracker: one small state machine for each pile, and the history of what it showed."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import Enum, auto

from device.core.events import Hidden, InputLost, Kind, Shown, Stray, TableEvent, Taken
from device.tracking.timing import GRACE_NS, LONG_VISIT_NS

# Past these chances, a repeated face is the old card pushed along, or a new one. Between them, the rules must judge.
SURELY_PUSHED, SURELY_LAID = 0.02, 0.9


class State(Enum):
    BARE = auto()
    KNOWN = auto()
    UNREAD = auto()


class Seen(Enum):
    """What the camera found when a hand left, compared with the last card that it read there."""

    TABLE = auto()
    SAME_FACE = auto()
    OTHER_FACE = auto()
    OTHER_UNREAD = auto()  # It cannot be named, but it is certainly not the old card.
    UNREAD = auto()


class Fact(Enum):
    CARD = auto()  # Certainly a new card.
    UNREAD = auto()  # The pile moved, and its top cannot be read. Probably a new card.
    SHIFTED = auto()  # The pile moved, and shows no new card: a repeated face, a penalty card or tidying.
    TURNED = auto()  # A new face on an unread card: another card, or that one turned face up.
    PASSED = auto()  # A hand came and went, and nothing moved.
    READ = auto()  # The unread card has been read after all.
    TAKEN = auto()
    RETURNED = auto()  # The face that was taken away is there again.


# The next state, the fact if the pile has moved, and the fact if it has not.
TRANSITIONS: dict[tuple[State, Seen], tuple[State, Fact | None, Fact | None]] = {
    (State.BARE, Seen.TABLE): (State.BARE, None, None),
    (State.BARE, Seen.SAME_FACE): (State.KNOWN, Fact.RETURNED, Fact.RETURNED),
    (State.BARE, Seen.OTHER_FACE): (State.KNOWN, Fact.CARD, Fact.CARD),
    (State.BARE, Seen.OTHER_UNREAD): (State.UNREAD, Fact.CARD, Fact.CARD),
    (State.BARE, Seen.UNREAD): (State.UNREAD, Fact.CARD, Fact.CARD),
    (State.KNOWN, Seen.TABLE): (State.BARE, Fact.TAKEN, Fact.TAKEN),
    (State.KNOWN, Seen.SAME_FACE): (State.KNOWN, Fact.SHIFTED, Fact.PASSED),
    (State.KNOWN, Seen.OTHER_FACE): (State.KNOWN, Fact.CARD, Fact.CARD),
    (State.KNOWN, Seen.OTHER_UNREAD): (State.UNREAD, Fact.CARD, Fact.CARD),
    (State.KNOWN, Seen.UNREAD): (State.UNREAD, Fact.UNREAD, Fact.PASSED),
    (State.UNREAD, Seen.TABLE): (State.BARE, Fact.TAKEN, Fact.TAKEN),
    (State.UNREAD, Seen.SAME_FACE): (State.KNOWN, Fact.SHIFTED, Fact.READ),
    (State.UNREAD, Seen.OTHER_FACE): (State.KNOWN, Fact.TURNED, Fact.READ),
    (State.UNREAD, Seen.OTHER_UNREAD): (State.UNREAD, Fact.SHIFTED, None),
    (State.UNREAD, Seen.UNREAD): (State.UNREAD, Fact.SHIFTED, None),
}


@dataclass(eq=False)
class Visit:
    """One time that a hand came to a pile, and what lay on top when it had gone."""

    spot: int
    fact: Fact
    hand_ns: int  # When the spot was hidden.
    at_ns: int  # When the outcome could be seen.
    earliest_ns: int  # When a player may first have seen it.
    kinds: frozenset[Kind]  # What the top card may be: one kind once it is read, and none if the spot is bare.
    face: str | None = None
    elsewhere: bool = False
    read_late: bool = False
    towards: int | None = None  # The seat whose arm took the pile.
    named: Kind | None = None  # By the table, which overrules the camera.

    @property
    def might_be(self) -> frozenset[Kind]:
        return frozenset([self.named]) if self.named else self.kinds

    @property
    def kind(self) -> Kind | None:
        return self.named or (next(iter(self.kinds)) if len(self.kinds) == 1 else None)

    @property
    def moved(self) -> bool:
        return self.fact is not Fact.PASSED


class Pile:
    def __init__(self, spot: int, any_kind: frozenset[Kind]) -> None:
        self.spot, self._any_kind = spot, any_kind
        self.state = State.BARE
        self.hidden_ns: int | None = None  # Since when, if it is hidden now.
        self.visits: list[Visit] = []
        self._face: str | None = None  # Of the last card that was read,
        self._kind: Kind | None = None  # and its kind.

    def see(self, event: TableEvent) -> Visit | None:
        """The visit that this event ends. A late reading changes an earlier visit, and returns that one again."""
        if isinstance(event, Hidden):
            self.hidden_ns = event.at_ns if self.hidden_ns is None else self.hidden_ns
            return None
        seen, hidden_ns, self.hidden_ns = self._compare(event), self.hidden_ns, None
        state, if_moved, if_still = TRANSITIONS[self.state, seen]
        fact = if_moved if isinstance(event, Taken) or _may_be_new(event) else if_still
        if isinstance(event, Shown) and event.kind:
            self._face, self._kind = event.face, event.kind
        if fact is not Fact.PASSED:  # A card that has not moved stays known, however badly it reads now.
            self.state = state
        if fact is Fact.READ and isinstance(event, Shown):
            return self._read_late(event, seen)
        return fact and self._record(fact, event, hidden_ns)

    def top_at(self, at_ns: int) -> Visit | None:
        """The visit that left the card that was on top then. None if the spot was bare."""
        visit = next((visit for visit in reversed(self.visits) if visit.at_ns <= at_ns), None)
        return visit if visit and visit.kinds else None

    def visits_after(self, at_ns: int) -> list[Visit]:
        first = len(self.visits)
        while first and self.visits[first - 1].at_ns > at_ns:
            first -= 1
        return self.visits[first:]

    def hand_at(self, at_ns: int) -> int | None:
        """When the hand came that was hiding the spot at this time, if one was."""
        later = self.visits_after(at_ns)
        hand_ns = later[0].hand_ns if later else self.hidden_ns
        return hand_ns if hand_ns is not None and hand_ns <= at_ns else None

    def has_hand(self, from_ns: int, to_ns: int) -> bool:
        """Whether the spot was hidden at any time between these."""
        later = self.visits_after(from_ns)
        hand_ns = later[0].hand_ns if later else self.hidden_ns
        return hand_ns is not None and hand_ns <= to_ns

    def name(self, kind: Kind) -> None:
        for visit in reversed(self.visits):
            visit.named = kind
            if visit.moved:
                break

    def _compare(self, event: Shown | Taken) -> Seen:
        if isinstance(event, Taken):
            return Seen.TABLE
        if event.kind is None:
            return Seen.OTHER_UNREAD if event.might_be and self._kind not in event.might_be else Seen.UNREAD
        # Two faces of one kind may look alike, so they differ only if both were named and the pile has moved.
        other_face = event.moved and event.face and self._face and event.face != self._face
        other_face = other_face or (self.state is State.KNOWN and event.moved and (event.laid or 0) >= SURELY_LAID)
        return Seen.SAME_FACE if event.kind == self._kind and not other_face else Seen.OTHER_FACE

    def _record(self, fact: Fact, event: Shown | Taken, hidden_ns: int | None) -> Visit:
        last = self.visits[-1] if self.visits else None
        not_before_ns = last.at_ns if last else 0
        if hidden_ns is not None and fact is not Fact.CARD:  # An old face could be read before the hand came, too.
            not_before_ns = max(not_before_ns, hidden_ns)
        at_ns = max(not_before_ns, min(event.since_ns, event.at_ns))
        hand_ns = at_ns if hidden_ns is None else min(hidden_ns, at_ns)
        visit = Visit(self.spot, fact, hand_ns, at_ns, at_ns, frozenset())
        if isinstance(event, Taken):
            visit.towards = event.towards
        elif fact is Fact.PASSED and last:
            visit.kinds, visit.named = last.kinds, last.named
        else:
            visit.face, visit.elsewhere = event.face, event.elsewhere
            visit.kinds = frozenset([event.kind]) if event.kind else frozenset(event.might_be) or self._any_kind
            visit.named = last.named if last and fact is Fact.SHIFTED and last.kinds == visit.kinds else None
        if isinstance(event, Shown) and event.perhaps_since_ns is not None:
            visit.earliest_ns = max(last.at_ns if last else 0, min(event.perhaps_since_ns, at_ns))
        if at_ns - hand_ns > LONG_VISIT_NS:
            visit.earliest_ns = min(visit.earliest_ns, hand_ns)
        self.visits.append(visit)
        return visit

    def _read_late(self, event: Shown, seen: Seen) -> Visit:
        visit = self.visits[-1]
        visit.kinds, visit.face, visit.read_late = frozenset([event.kind or ""]), event.face, True
        if visit.fact is Fact.UNREAD:
            visit.fact = Fact.CARD if seen is Seen.OTHER_FACE else Fact.SHIFTED
        return visit


def _may_be_new(event: Shown) -> bool:
    return event.moved and (event.laid is None or event.laid > SURELY_PUSHED)


class Tracker:
    def __init__(self, spots: Iterable[int], kinds: Collection[Kind]) -> None:
        self.any_kind = frozenset(kinds)
        self.piles = {spot: Pile(spot, self.any_kind) for spot in spots}
        self.stray: Stray | None = None  # The last card seen away from every pile.
        self.gaps: list[InputLost] = []

    @property
    def tops(self) -> dict[int, Kind | None]:
        return {spot: pile.visits[-1].kind for spot, pile in self.piles.items() if pile.state is not State.BARE}

    def hidden_by(self, at_ns: int) -> dict[int, int]:
        """The spots that were hidden by this time and still are, and since when."""
        return {
            spot: pile.hidden_ns
            for spot, pile in self.piles.items()
            if pile.hidden_ns is not None and pile.hidden_ns <= at_ns
        }

    def lost_input(self, slap_ns: int, from_ns: int, to_ns: int) -> bool:
        """Whether presses could be missing from this span, or the room kept the camera from seeing the slap."""
        return any(
            gap.at_ns <= slap_ns + GRACE_NS and slap_ns - GRACE_NS < gap.until_ns
            if gap.room
            else gap.at_ns <= to_ns and from_ns < gap.until_ns
            for gap in self.gaps
        )

    def note_gap(self, gap: InputLost) -> None:
        last = self.gaps[-1] if self.gaps else None
        if last and last.room is gap.room and gap.at_ns <= last.until_ns + 1:
            self.gaps[-1] = InputLost(last.at_ns, max(last.until_ns, gap.until_ns), gap.room)
        else:
            self.gaps.append(gap)
