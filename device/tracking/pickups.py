"""Piles leaving the table. Their cards change hands when the round ends, since until then they may be put back."""

from math import fsum

from device.core.time import MS, SECOND
from device.games.rulebook import Rulebook
from device.tracking import odds
from device.tracking.counts import BOX, NONE, Place, conserved, mixed, pile
from device.tracking.evidence import Evidence, Visit
from device.tracking.odds import ACTS, Act
from device.tracking.story import Belief, Move, Pile, Standing, Story
from device.tracking.ways import by_answer, ways

HEARING_NS = 1500 * MS  # Nobody has had time to do as they were told any sooner.
BRINGING_NS = SECOND // 2  # A hand that came this near the next round was bringing its card.


class Pickups:
    def __init__(self, rulebook: Rulebook, evidence: Evidence) -> None:
        self._rulebook, self._evidence, self._seats = rulebook, evidence, rulebook.setup.seats

    def lift(self, story: Story, visit: Visit) -> Belief:
        """The camera has found a spot bare."""
        before = story.piles[visit.spot]
        if before.lifted or not before.cards:
            return [(ACTS[Act.TIDY].rate(0), story)]
        lifted = story.with_pile(visit.spot, before._replace(lifted=True))
        if before.prize:
            act = Act.SWAP if before.prize.standing is Standing.LEFT else Act.COLLECT
            return [(ACTS[act].rate(0) * self._arm(visit, before.prize.place), lifted)]
        if story.closing:
            return [self._taken(lifted, visit, *self._after_a_verdict(story))]
        found = by_answer(lifted, ways(story, visit.at_ns, self._rulebook.winner_without_a_slap))
        taken = ((chance, self._taken(its, visit, winner, Act.COLLECT)) for chance, winner, its in found)
        return [(chance * rate, after) for chance, (rate, after) in taken]

    def settle(self, story: Story, at_ns: int) -> Belief:
        """Play is going on, so the piles that have gone will not come back."""
        if not any(lifted or prize or fined for _, lifted, prize, fined in story.piles.values()):
            return [(1, story)]
        weight, story = self._without_old_fines(story, at_ns)
        return [
            (weight * likelihood * chance, after)
            for likelihood, lifted in self._unseen_pickups(story, at_ns)
            for chance, after in self._collected(lifted, at_ns)
        ]

    def collect(self, story: Story, spot: int, taker: Place | None = None) -> Story:
        """Give a lifted pile to its winner, or else to this taker or the likeliest."""
        prize, cards = story.piles[spot].prize, story.counts[pile(spot)]
        if prize:
            taker = prize.place
        elif taker is None:
            taker = max(self._takers(story), key=lambda its: its[0])[1]
        verdict = prize.verdict if prize else story.closing.verdict if story.closing else 0
        return story._replace(
            order=self._rulebook.after_pickup(story.order, taker) if taker != BOX else story.order,
            piles={**story.piles, spot: Pile()},
            counts={**story.counts, pile(spot): NONE, taker: story.counts[taker].plus(cards)},
            moves=(*story.moves, Move(verdict, pile(spot), taker, cards.likeliest)),
        )

    def _after_a_verdict(self, story: Story) -> tuple[int | None, Act]:
        """Who would take a pile that no verdict has named, and as what."""
        assert story.closing
        named = [its.lifted for its in story.piles.values() if its.prize and its.prize.standing is Standing.WON]
        if sum(its.lifted for its in story.piles.values()) >= max(2, len(named)):
            return None, Act.GRAB
        return story.closing.winner or BOX, Act.SWAP if named else Act.COLLECT

    def _taken(self, story: Story, visit: Visit, rightful: int | None, act: Act) -> tuple[float, Story]:
        """The `rightful` taker is BOX if it could be anybody, and None if it is nobody."""
        seats, rates = self._seats, []
        for seat in seats:
            grab = ACTS[Act.GRAB].rate(0) / len(seats)
            anybody = 1 / len(seats)
            if story.closing and story.closing.first and not story.takers:
                anybody += odds.FIRST_TAKES_A_VOID * ((seat == story.closing.first) - anybody)
            right = ACTS[act].rate(0) * (anybody if rightful == BOX else rightful == seat)
            rates.append((grab + right) * self._arm(visit, seat))
        total = fsum(rates)
        takers = [rate * before for rate, before in zip(rates, story.takers or [1] * len(seats), strict=True)]
        return total, story._replace(takers=tuple(chance / fsum(takers) for chance in takers), swept=rightful is None)

    def _arm(self, visit: Visit, seat: Place) -> float:
        if visit.towards is None or seat == BOX:
            return 1 if visit.towards is None else 1 / len(self._seats)
        return 1 if visit.towards == seat else odds.WRONG_ARM / (len(self._seats) - 1)

    def _takers(self, story: Story) -> list[tuple[float, Place]]:
        if story.closing and not story.closing.keeps_piles and sum(its.lifted for its in story.piles.values()) <= 2:
            return [(1, BOX)]
        chances = story.takers or [1 / len(self._seats)] * len(self._seats)
        return list(zip(chances, self._seats, strict=True))

    def _without_old_fines(self, story: Story, at_ns: int) -> tuple[float, Story]:
        weight = 1.0
        for spot, before in story.piles.items():
            for seat, slapped_ns in before.fined:
                if at_ns - slapped_ns > 2 * HEARING_NS or before.lifted:
                    weight *= odds.NO_TUCK
                    story = story.with_pile(spot, story.piles[spot]._replace(fined=story.piles[spot].fined[1:]))
                    for place, cards in ((seat, 1), (pile(spot), -1)):
                        count, unpaid = story.counts[place], odds.UNPAID[story.tucks and not before.lifted]
                        story = story.with_count(place, mixed([(1 - unpaid, count), (unpaid, count.shifted(cards))]))
        return weight, story

    def _unseen_pickups(self, story: Story, at_ns: int) -> Belief:
        """Won piles that were not seen to go may have gone all the same."""
        won = {spot: its.prize for spot, its in story.piles.items() if its.prize and its.prize.standing is Standing.WON}
        lying = [spot for spot in won if not story.piles[spot].lifted and at_ns - won[spot].told_ns > HEARING_NS]
        if not lying:
            too_soon = any(not story.piles[spot].lifted and at_ns > won[spot].told_ns for spot in won)
            return [(odds.PLAYS_OVER_A_WIN if too_soon else 1, story)]
        lifted = {spot for spot, its in story.piles.items() if its.lifted}
        handled = [it for it in lying if self._evidence.may_have_gone(it, won[it].told_ns, at_ns - BRINGING_NS)]
        gone, left = odds.UNDER_A_HAND if handled else odds.BESIDE_ONE_TAKEN if lifted else odds.UNTOUCHED
        if lifted - won.keys():
            gone, left = odds.ANOTHER_TAKEN
        piles = {spot: story.piles[spot]._replace(lifted=True) for spot in lying}
        return [(left, story), (gone, story._replace(piles=story.piles | piles))]

    def _collected(self, story: Story, at_ns: int) -> Belief:
        unwon = [spot for spot, its in story.piles.items() if its.lifted and not its.prize]
        options = [(chance, taker, story) for chance, taker in (self._takers(story) if unwon else [(1, BOX)])]
        if unwon and story.swept:
            options = [(chance * (1 - odds.SHARED_OUT), taker, story) for chance, taker, _ in options]
            options.append((odds.SHARED_OUT, BOX, self._scattered(story, unwon)))
        found = []
        for chance, taker, after in options:
            for spot, before in after.piles.items():
                if before.lifted:
                    after = self.collect(after, spot, taker)
                elif before.prize and at_ns - before.prize.told_ns > HEARING_NS:
                    after = _left_lying(after, spot)
            counts = conserved(after.counts, self._rulebook.setup.cards)
            found.append((chance, after._replace(takers=(), swept=False, counts=counts)))
        return found

    def _scattered(self, story: Story, spots: list[int]) -> Story:
        """Each of these piles goes to any of the players who are still in."""
        holds = {seat: story.counts[seat].some for seat in self._seats}
        for spot in spots:
            for seat, some in holds.items():
                share = some / fsum(holds.values())
                gain = mixed([(share, story.counts[pile(spot)]), (1 - share, NONE)])
                story = story.with_count(seat, story.counts[seat].plus(gain))
            story = story.with_pile(spot, Pile()).with_count(pile(spot), NONE)
        return story


def _left_lying(story: Story, spot: int) -> Story:
    before = story.piles[spot]
    assert before.prize
    if before.prize.standing is Standing.UNDONE:  # So that Redo knows how many cards it was for.
        story = story._replace(
            moves=(*story.moves, Move(before.prize.verdict, pile(spot), pile(spot), before.prize.cards))
        )
    left = before.prize._replace(standing=Standing.LEFT) if before.prize.standing is Standing.WON else None
    return story.with_pile(spot, before._replace(prize=left))
