"""The cards in the pile, in order, worked out from the hands that visit it. A card that may not be there says so."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace

from device.core.events import Kind
from device.core.time import MS, SECOND
from device.games.one_pile.cards import KINDS, WHOLE_PACK
from device.games.one_pile.turns import Order
from device.games.pack import JOKER
from device.games.table import Table
from device.tracking.piles import Fact, Visit

SPOT = 1
ANY_KIND = frozenset(KINDS)
QUICKEST_NS = 400 * MS  # From one card to the next. The quickest play that is followed is a card every 500 ms.
# The same face in the same place is only a finger's doing within this time, or this share of the table's quickest turn.
LETTING_GO_NS, OF_THE_PACE = 700 * MS, 0.6
TUCK_NS = 8 * SECOND  # A penalty card is looked for under the pile for this long after its slip.
TURNED_OVER_NS = 2 * SECOND  # A face that follows an unread card after so long is that card, turned face up.


@dataclass(eq=False)
class Card:
    visit: Visit
    sure: bool  # That it is there at all.
    seat: int | None = None  # Whose count it came from. None if it is more likely not there.
    before: Order | None = None
    likely: bool = False  # So likely to be there that one slap bears it out.
    only_on_top: bool = False  # It is a match if it is there, so it is forgotten once play goes on with no slap.
    slapped: bool = False  # It has won the pile for somebody.
    doubted: bool = False  # The counts allow for its doubt.
    follows_a_gap: bool = False  # Another may have been laid just before it, unseen.
    straightened: Visit | None = None  # If the table names the card after that, the name is on this visit.

    @property
    def at_ns(self) -> int:
        return self.visit.at_ns

    @property
    def kinds(self) -> frozenset[Kind]:
        return (self.straightened or self.visit).might_be

    @property
    def kind(self) -> Kind | None:
        return (self.straightened or self.visit).kind


class Stack:
    def __init__(self, table: Table, chances: Mapping[Kind, int]) -> None:
        self._table, self._counts, self._chances = table, table.counts, chances
        self.cards: list[Card] = []  # From the bottom. Penalty cards make no pair, and are not here.
        self.counted: list[Card] = []  # Those of them that the counts include.
        self.tucks_owed: list[int] = []  # When each slip was announced.
        self.is_lifted = False  # It has been picked up.
        self._lead = Order(1)
        self._winner: int | None = None
        self._last_ns = 0  # Of the last visit.
        self._turns_ns: deque[int] = deque(maxlen=8)
        self._has_doubles = False  # The pack has been seen to hold two cards with the same face.

    @property
    def order(self) -> Order:
        """Worked out afresh, since the top card may be read late, or named by the table."""
        if not self.counted:
            return self._lead
        top = self.counted[-1]
        assert top.before and top.seat
        chances = {self._chances.get(kind, 0) for kind in top.kinds}
        order = top.before.after(top.seat, min(chances), len(self._counts.seats))
        return order if top.sure and len(chances) == 1 else replace(order, sure=False)

    def clear(self, lead: Order) -> None:
        self.cards, self.counted, self.tucks_owed, self._lead, self.is_lifted = [], [], [], lead, False

    def lead_from(self, lead: Order) -> None:
        """Put the same cards down to the players that follow from another leader."""
        cards, self.counted, self._lead = self.counted, [], lead
        for card in cards:
            self._uncount(card)
        for card in cards:
            self._count(card)

    def lose_the_order(self) -> None:
        """The table has played on past the end of a challenge."""
        if self.counted and (top := self.counted[-1]).before:
            top.before = Order(top.before.first, sure=False)

    def missed_before(self, visit: Visit) -> int | None:
        """Since when a card could have been laid, and covered by this one, without being read."""
        tracker = self._table.tracker
        blind_ns = [max(gap.at_ns, self._last_ns) for gap in tracker.gaps[-3:] if gap.until_ns > self._last_ns]
        since_ns = min([visit.hand_ns, *blind_ns])
        if visit.at_ns - max(since_ns, self._last_ns + QUICKEST_NS) >= QUICKEST_NS:
            return since_ns
        stray_ns = self.stray_ns(visit.at_ns)
        return stray_ns if tracker.stray and tracker.stray.kind not in visit.might_be else None

    def stray_ns(self, by_ns: int) -> int | None:
        """When a card missed the pile, if none has been laid since."""
        stray = self._table.tracker.stray
        if stray and self.counted and not self.is_lifted and self.counted[-1].at_ns < stray.since_ns <= by_ns:
            return stray.since_ns
        return None

    def follow(self, visit: Visit, winner: int | None) -> bool:
        """Whether it laid a card. The `winner` of a pile that is still lying there is not the one to lay on it."""
        self._winner = winner
        self.tucks_owed = [at_ns for at_ns in self.tucks_owed if visit.at_ns - at_ns < TUCK_NS]
        if visit.fact is Fact.PASSED:
            del self.tucks_owed[:1]
        elif visit.fact is Fact.SHIFTED and self.counted:
            self._same_face(visit)
        elif not self._taken_back(visit):
            self._new_face(visit)
        self._last_ns = visit.at_ns
        return bool(self.counted) and self.counted[-1].visit is visit

    def pass_by(self, visit: Visit) -> None:
        """Note a visit that adds no card, such as a pick-up."""
        self._last_ns = visit.at_ns

    def read_late(self, visit: Visit) -> None:
        if self.counted and (top := self.counted[-1]).visit is visit and not top.sure:
            if visit.fact is Fact.CARD:
                top.sure = True
            elif len(self.counted) > 1 and not self._may_have_doubles:  # It was the old top card all the time.
                self._uncount(self.counted.pop())
                top.only_on_top = True

    def doubt_counts(self) -> None:
        """Each card that may have been miscounted could put anybody's count out by one."""
        for card in self.cards:
            if not (card.sure or card.doubted or card.only_on_top):
                card.doubted = True
                self._counts.doubt(self._counts.seats)

    def vouch_for_top(self) -> None:
        """It has been slapped as a match, so it is no card that was only moved."""
        if self.counted and (top := self.counted[-1]).visit.fact is Fact.SHIFTED:
            top.sure, top.slapped, self._has_doubles = True, True, self._may_have_doubles

    @property
    def _may_have_doubles(self) -> bool:
        return self._has_doubles or self._table.setup.cards not in WHOLE_PACK

    def _same_face(self, visit: Visit) -> None:
        """A penalty card going under, a finger straightening the pile, or a card that looks like the top one."""
        top = self.counted[-1]
        since_ns = visit.at_ns - top.at_ns
        if since_ns < QUICKEST_NS and top.kinds == visit.might_be:
            top.straightened = visit
            return
        could_be_twin = self._may_have_doubles or top.kind in (None, JOKER)
        a_turn_later = since_ns >= max(LETTING_GO_NS, OF_THE_PACE * min(self._turns_ns, default=0))
        if self.tucks_owed or not (visit.elsewhere or (could_be_twin and a_turn_later)):
            del self.tucks_owed[:1]
            self._forget_unclaimed()
            self.cards.append(Card(visit, sure=False, only_on_top=True))
        else:
            self._lay(visit, sure=self._has_doubles and top.kind is not None)
            self.counted[-1].likely = could_be_twin and visit.elsewhere

    def _taken_back(self, visit: Visit) -> bool:
        """The card beneath is on top again, as when one that was out of turn goes back to its owner."""
        if self._may_have_doubles or not self._uncovers(visit):
            return False
        self._uncount(top := self.counted.pop())
        top.sure, top.doubted = False, True
        self.cards.append(Card(visit, sure=False, doubted=True))  # Its suit may have been misread.
        return True

    def _uncovers(self, visit: Visit) -> bool:
        return len(self.counted) > 1 and _same(visit, self.counted[-2].visit) and not visit.elsewhere

    def _new_face(self, visit: Visit) -> None:
        top = self.counted[-1] if self.counted else None
        if top and top.visit.fact is Fact.SHIFTED and not top.slapped and visit.at_ns - top.at_ns < QUICKEST_NS:
            self._uncount(self.counted.pop())  # It was only the hand that brought this card, pushing the top one.
            self.cards.remove(top)
        if visit.fact is Fact.TURNED and self.counted and self.counted[-1].kind in (None, visit.kind):
            unread = self.counted[-1]
            unread.sure = False
            if visit.at_ns - unread.at_ns >= TURNED_OVER_NS:
                self._uncount(self.counted.pop())
                unread.doubted = True
        # A penalty card moves the top one, whose suit may then be read differently.
        reread = bool(self.tucks_owed and self.counted and self.counted[-1].kinds == visit.might_be)
        reread &= not visit.elsewhere
        maybe_taken_back = self._uncovers(visit) and not self._has_doubles
        self._has_doubles |= self._may_have_doubles and any(_same(visit, it.visit) for it in self.counted[:-2])
        self._lay(visit, sure=visit.fact is not Fact.UNREAD and not reread and not maybe_taken_back)

    def _lay(self, visit: Visit, sure: bool) -> None:
        self._forget_unclaimed()
        missed_ns = self.missed_before(visit)
        if missed_ns is not None:
            unseen = Visit(SPOT, Fact.UNREAD, missed_ns, missed_ns, missed_ns, ANY_KIND)
            most = 1 + (visit.at_ns - missed_ns >= 2 * QUICKEST_NS)
            self.cards += [Card(unseen, sure=False) for _ in range(most)]
        self.doubt_counts()
        if self.counted:
            self._turns_ns.append(visit.at_ns - self.counted[-1].at_ns)
        self.cards.append(card := Card(visit, sure, follows_a_gap=missed_ns is not None))
        self._count(card)

    def _forget_unclaimed(self) -> None:
        if self.cards and self.cards[-1].only_on_top:
            self.cards.pop()

    def _count(self, card: Card) -> None:
        order = self.order
        card.before = order if order.is_sure(self._counts) and not card.follows_a_gap else replace(order, sure=False)
        card.seat = order.layer(self._counts, self._winner)
        self._counts.lay(card.seat, card.visit)
        self.counted.append(card)

    def _uncount(self, card: Card) -> None:
        assert card.seat
        self._counts.take_back(card.seat, card.visit)
        card.seat = None


def _same(one: Visit, other: Visit) -> bool:
    return one.face is not None and one.face == other.face
