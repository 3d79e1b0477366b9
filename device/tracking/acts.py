"""Everything that one visit may have been, in one story, and how likely each would be to look as it did."""

from collections.abc import Iterator
from math import fsum

from device.games.rulebook import Rulebook
from device.tracking import odds
from device.tracking.counts import pile
from device.tracking.evidence import BACK, NOWHERE, Evidence, Visit
from device.tracking.odds import ACTS, Act
from device.tracking.pickups import Pickups
from device.tracking.playing import Playing
from device.tracking.story import Belief, Card, Lie, Pile, Standing, Story


class Acts:
    """The weights are relative to a report of a new card, of whatever kind the camera says."""

    def __init__(self, rulebook: Rulebook, evidence: Evidence, playing: Playing, pickups: Pickups) -> None:
        self._rulebook, self._evidence, self._playing, self._pickups = rulebook, evidence, playing, pickups

    def explain(self, story: Story, visit: Visit, least: float) -> Belief:
        """Those that weigh less than `least` may be left out."""
        if visit.spot == NOWHERE:
            return self._stray(story, visit, least)
        if not visit.chances:
            return self._pickups.lift(story, visit)
        before, card = story.piles[visit.spot], _card(visit)
        rarity = self._rarity(before, visit.face)
        played = self._playing.seen(story, visit.spot, card, visit.hand_ns, least / rarity)
        found = [(weight * rarity, after) for weight, after in played]
        if not before.cards:
            return [*found, (ACTS[Act.NOTHING].rate(0), story)]
        if before.lifted:
            return [*found, *self._put_back(story, visit)]
        return [*found, *self._same_card(story, visit, least), *self._other_top(story, visit, least)]

    def _rarity(self, under: Pile, face: str | None) -> float:
        """Of a new card with this face."""
        copies = self._rulebook.copies_of_a_face
        if not face or not under.cards:
            return 1
        if under.lifted:  # Won cards go to the bottom of a hand.
            return odds.TWIN if copies == 1 and len(under.cards) > 1 and under.cards[-1].face == face else 1
        if copies is None:
            return odds.DOUBLE[self._evidence.follows_cards] if under.cards[-1].face == face else 1
        return odds.TWIN if copies == 1 and any(card.face == face for card in under.cards) else 1

    def _stray(self, story: Story, visit: Visit, least: float) -> Belief:
        card, found = _card(visit)._replace(lie=Lie.ASTRAY), [(ACTS[Act.DROP].rate(0), story)]
        for spot in story.piles:
            played = self._playing.seen(story, spot, card, visit.at_ns, least / odds.OFF_ITS_PILE)
            found += [(weight * odds.OFF_ITS_PILE, after) for weight, after in played]
        return found

    def _same_card(self, story: Story, visit: Visit, least: float) -> Iterator[tuple[float, Story]]:
        """A hand passed, tidied, tucked a penalty card under, or showed a card that had come unseen."""
        spot, before = visit.spot, story.piles[visit.spot]
        place = -2 if before.cards[-1].lie is Lie.ASTRAY and len(before.cards) > 1 else -1
        top = before.cards[place]
        since_ns, fit = visit.hand_ns - top.at_ns, self._fit(top, visit)
        if top.lie is not Lie.UNSEEN:
            rate = ACTS[Act.TIDY if visit.moved else Act.PASS].rate(0) + ACTS[Act.STRAIGHTEN].rate(since_ns)
            rate *= odds.TIDIES_INSTEAD if visit.moved and self._playing.is_due(story, spot, visit.hand_ns) else 1
            fit /= visit.newness
        elif top.at_ns >= visit.earliest_ns:
            rate = ACTS[Act.UNCOVER].rate(0) * self._rarity(before._replace(cards=before.cards[:-1]), visit.face)
        else:
            rate = ACTS[Act.REVEAL].rate(0) / min(max(1, visit.newness), odds.ELSEWHERE)
        if before.prize and len(visit.chances) > 1:  # What the camera cannot read may be the bare table.
            rate += ACTS[Act.SWAP].rate(0)
        tuck = ACTS[Act.TUCK].rate(visit.hand_ns - before.fined[0][1]) if before.fined else 0
        if (rate + tuck) * fit > least:
            for chance, after in self._read_again(story, visit, place):
                yield rate * fit * chance, after
                if tuck:
                    paid = after.with_pile(spot, after.piles[spot]._replace(fined=before.fined[1:]))
                    yield tuck * fit * chance, paid._replace(tucks=True)

    def _other_top(self, story: Story, visit: Visit, least: float) -> Iterator[tuple[float, Story]]:
        """No card was played, but another face shows, or the top card has come home."""
        if not visit.moved:
            return
        spot, cards = visit.spot, story.piles[visit.spot].cards
        top = cards[-1]
        since_ns, card = visit.hand_ns - top.at_ns, _card(visit)._replace(played=top.played)
        mend, face_down = ACTS[Act.MEND].rate(since_ns), dict(top.chances).get(BACK, 0)
        if top.lie is Lie.ASTRAY:
            fit = self._fit(top, visit) + face_down
            pushed = self._replace_top(story, spot, card._replace(at_ns=top.at_ns))
            yield from ((mend * fit * chance, after) for chance, after in pushed)
        elif rate := mend * face_down + ACTS[Act.GATHER].rate(0) * (top.lie is Lie.SPILT):
            yield from ((rate * chance, after) for chance, after in self._replace_top(story, spot, card))
        if top.played and len(cards) > 1 and not story.closing:
            weight = ACTS[Act.TAKE_BACK].rate(since_ns) * self._fit(cards[-2], visit) / max(1, visit.newness)
            if weight > least:
                yield weight, self._taken_back(story, visit)
        spilt_ns = [its.cards[-1].at_ns for its in story.piles.values() if its.cards and its.cards[-1].lie is Lie.SPILT]
        rate = ACTS[Act.SPILL].rate(0) + (ACTS[Act.SPILL_ANOTHER].rate(visit.at_ns - max(spilt_ns)) if spilt_ns else 0)
        if (weight := rate * (odds.SPILT_IS_HARD if visit.hard else odds.SPILT_IS_EASY)) > least:
            yield weight, self._jumbled(story, spot, card._replace(lie=Lie.SPILT, played=None))

    def _put_back(self, story: Story, visit: Visit) -> Belief:
        spot, before = visit.spot, story.piles[visit.spot]
        won = before.prize and before.prize.standing is Standing.WON
        rate = ACTS[Act.TIDY if won else Act.GATHER].rate(0) / 2
        others_gone = sum(its.lifted for its in story.piles.values()) > 1
        story = story.with_pile(spot, before._replace(lifted=False))
        story = story._replace(takers=story.takers * others_gone, round=story.round._replace(interrupted=True))
        as_it_was = rate * self._fit(before.cards[-1], visit)
        shuffled = rate * odds.SPILT_IS_EASY if story.closing else rate
        found = [(as_it_was * chance, after) for chance, after in self._read_again(story, visit, -1)]
        return [*found, (shuffled / len(story.piles), self._jumbled(story, spot, _card(visit)))]

    def _taken_back(self, story: Story, visit: Visit) -> Story:
        before = story.piles[visit.spot]
        assert before.cards[-1].played
        seat, order = before.cards[-1].played
        story = story.with_pile(visit.spot, before._replace(cards=before.cards[:-1])).moved(pile(visit.spot), seat, 1)
        played = {**story.played, seat: story.played[seat] - 1}
        return story._replace(order=order, played=played, round=story.round._replace(last_card_ns=visit.at_ns))

    def _jumbled(self, story: Story, spot: int, top: Card) -> Story:
        before = story.piles[spot]
        beneath = (Card(self._evidence.any_card, card.at_ns) for card in before.cards[:-1])
        return story.with_pile(spot, before._replace(cards=(*beneath, top)))

    def _replace_top(self, story: Story, spot: int, card: Card) -> Belief:
        return self._playing.reorder(story.with_top(spot, card), spot)

    def _read_again(self, story: Story, visit: Visit, place: int) -> Belief:
        top = story.piles[visit.spot].cards[place]
        agrees = visit.chances == (top.read_as or top.chances) and visit.named in (None, top.kind)
        if agrees or (len(visit.chances) > 1 and not visit.named):
            seen = story.with_top(visit.spot, top._replace(lie=Lie.PLAIN), place) if top.lie is Lie.UNSEEN else story
            return [(1, seen)]
        card = _card(visit)._replace(at_ns=top.at_ns, played=top.played)
        if place < -1 or (visit.chances[0][0] in dict(top.chances) and not visit.named):
            return [(1, story.with_top(visit.spot, card, place))]
        return self._replace_top(story, visit.spot, card)

    def _fit(self, card: Card, visit: Visit) -> float:
        """How much likelier the report is of this card than of a new one."""
        chances, prior = dict(card.read_as or card.chances), self._evidence.prior
        fit = fsum([chances.get(kind, 0) * chance / prior.get(kind, 1) for kind, chance in visit.chances])
        other_face = card.face and visit.face and card.face != visit.face
        return max(odds.MISREAD, fit * (odds.OTHER_FACE if other_face else 1))


def _card(visit: Visit) -> Card:
    if visit.named:
        return Card(((visit.named, 1.0),), visit.at_ns, face=visit.face, read_as=visit.chances)
    return Card(visit.chances, visit.at_ns, face=visit.face)
