"""Cards being played in a story: seen, unseen, or owed and not coming."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import pairwise
from math import fsum

from device.core.time import MS, SECOND
from device.games.rulebook import Round, Rulebook, Tempo, Turn
from device.tracking import odds
from device.tracking.counts import NONE, pile
from device.tracking.evidence import LAYING_NS, Blind, Evidence
from device.tracking.odds import ACTS, OWED, TEMPOS, Act, Pace
from device.tracking.pickups import Pickups
from device.tracking.story import Belief, Card, Lie, Story
from device.tracking.ways import KnownTable, by_answer, ways

WORTH_SKIPPING = 0.001  # The least chance of a player's having no cards for which the turn is followed past them.
DUE_NS = 1500 * MS
REMEMBERED = 200  # Lists of turns.
REPORTED_NS = 150 * MS  # A card that came with no hand is usually reported within this time.


class Playing:
    def __init__(self, rulebook: Rulebook, evidence: Evidence, pickups: Pickups) -> None:
        self._rulebook, self._evidence, self._pickups = rulebook, evidence, pickups
        self._turns: dict[Hashable, list[Turn]] = {}

    def turns(self, story: Story) -> list[Turn]:
        key = story.round, story.order, *[not its.lifted and len(its.cards) for its in story.piles.values()]
        if (turns := self._turns.get(key)) is None:
            if len(self._turns) > REMEMBERED:
                self._turns.clear()
            turns = self._turns[key] = list(self._rulebook.turns(KnownTable(story, story.round.last_card_ns)))
        return turns

    def is_due(self, story: Story, spot: int, at_ns: int) -> bool:
        """Whether the others have just laid their cards, and this spot's owner has yet to."""
        seat, this = self._rulebook.setup.seat_at(spot), story.round
        if spot in this.spots or at_ns - this.began_ns > DUE_NS or not story.counts[seat].likeliest:
            return False
        return any(turn.tempo is Tempo.TOGETHER and turn.layers[0][1] == spot for turn in self.turns(story))

    def seen(self, story: Story, spot: int, card: Card, hand_ns: int, least: float) -> Belief:
        """Every way in which this card could have been played there that weighs at `least` so much."""
        turns, found, expected = self.turns(story), list[tuple[float, Story]](), False
        for turn in turns:
            if any(its == spot for _, its, _ in _layers(story, turn)):
                expected = True
                rate = TEMPOS[turn.tempo].rate(card.at_ns - turn.since_ns)
                if turn.tempo is Tempo.TOGETHER:
                    rate = max(
                        rate, odds.LATE_TOGETHER * TEMPOS[turn.tempo].rate(card.at_ns - story.round.last_card_ns)
                    )
                if not turn.begins_round and any(its.lifted for its in story.piles.values()):
                    rate *= odds.AFTER_A_PICKUP
                elif turn.tempo is Tempo.NEXT_ROUND:
                    rate *= odds.PLAYS_ALONE if _is_alone(story, turn.layers[0][0]) else 1
                    rate *= odds.TIDIES_INSTEAD if self._just_tidied(story, spot, card.at_ns) else 1
                if rate > least:
                    found += [(rate * p, after) for p, after in self._play(story, turns, turn, spot, card, hand_ns)]
        if not expected:
            jumped = Turn(((self._rulebook.setup.seat_at(spot), spot),), Tempo.BY_MISTAKE, card.at_ns)
            rate = ACTS[Act.JUMP_THE_TURN].rate(0)
            found += [(rate * p, after) for p, after in self._play(story, turns, jumped, spot, card, hand_ns)]
        return found

    def unseen(
        self, story: Story, blind: Mapping[int, Sequence[Blind]], missed: Mapping[int, Sequence[Blind]], least: float
    ) -> Belief:
        """Every way in which one more card could have come while its spot was `blind`, or been owed and `missed`."""
        turns, found, top = self.turns(story), list[tuple[float, Story]](), story.round.spots[-1:]
        last = story.piles[top[0]].cards[-1:] if top else ()
        # Cards that come together are tried in one order only.
        after_spot = top[0] if last and last[0].lie is Lie.UNSEEN and len(story.round.spots) > 1 else 0
        for turn in turns:
            if not blind and turn.tempo not in OWED:
                continue
            for _, spot, chance in _layers(story, turn):
                spans = [*blind.get(spot, ()), *(missed[spot] if turn.tempo in OWED else ())]
                if not spans or (spot < after_spot and turn.tempo is Tempo.TOGETHER):
                    continue
                cards, pace = story.piles[spot].cards, TEMPOS[turn.tempo]
                from_ns = max(turn.since_ns, cards[-1].at_ns + LAYING_NS if cards else 0)
                weights = [_weight(pace, turn.since_ns, from_ns, span) for span in spans]
                if turn.tempo is Tempo.IN_TURN:
                    known = len(blind.get(spot, ()))
                    weights[known:] = [weight * odds.AND_COVERED for weight in weights[known:]]
                if (weight := fsum(weights)) * chance > least:
                    at_ns = _likeliest_ns(pace, turn.since_ns, from_ns, spans[weights.index(max(weights))])
                    card = Card(self._evidence.any_card, at_ns, Lie.UNSEEN)
                    found += [(weight * p, after) for p, after in self._play(story, turns, turn, spot, card, at_ns)]
                if turn.layers[0][1] == turn.layers[-1][1]:
                    break  # Every seat that could lay it there has been tried.
        return found

    def patience(self, story: Story, now_ns: int, checked_ns: int) -> float:
        """The chance that no card which is owed has come by now. Up to `checked_ns`, unseen cards are allowed for."""
        weight = 1.0
        for turn in self.turns(story):
            if turn.tempo in OWED:
                hand_ns = self._evidence.hidden.get(turn.layers[0][1])
                until_ns = now_ns - REPORTED_NS if hand_ns is None else min(hand_ns, now_ns)
                weight *= _not_yet(story, turn, max(until_ns, checked_ns))
        return weight

    def unreported(self, story: Story, seen_ns: int, at_ns: int) -> float:
        """At most, the chance that a card lands by `at_ns` which the camera has not reported by `seen_ns`."""
        total = 0.0
        for turn in self.turns(story):
            from_ns = min(seen_ns - REPORTED_NS, self._evidence.hidden.get(turn.layers[0][1], seen_ns))
            pace, some = TEMPOS[turn.tempo], fsum([chance for _, _, chance in _layers(story, turn)])
            comes = max(0, pace.done(at_ns - turn.since_ns) - pace.done(from_ns - turn.since_ns))
            total += some * comes / _not_yet(story, turn, from_ns)
        return min(1, total)

    def interrupt(self, story: Story, at_ns: int) -> tuple[float, Story]:
        """A slap holds up the player whose turn it is."""
        weight = 1.0
        for turn in self.turns(story):
            weight *= _not_yet(story, turn, at_ns) if turn.tempo is Tempo.IN_TURN else 1
        return weight, story._replace(round=story.round._replace(interrupted=True))

    def end_round(self, story: Story, turns: Sequence[Turn], at_ns: int) -> Belief:
        """A card that was owed and has not come suggests that its owner has none."""
        weight = 1.0
        for turn in turns:
            if turn.tempo is Tempo.TOGETHER:
                seat, chance = turn.layers[0][0], _not_yet(story, turn, at_ns)
                count, weight = story.counts[seat], weight * chance
                story = story.with_count(seat, count.given(1 - (1 - count.some) / chance))
        return [(weight * chance, after) for chance, after in self._pickups.settle(story, at_ns)]

    def reorder(self, story: Story, spot: int) -> Belief:
        """Work out the order of play again, from a top card that has just been laid or is known better."""
        card = story.piles[spot].cards[-1]
        if card.played is None or story.round.spots[-1:] != (spot,):
            return [(1, story)]
        seat, before = card.played
        story = story._replace(order=before)
        orders = ways(story, card.at_ns, lambda table: self._rulebook.after_card(table, seat, spot))
        return [(chance, after._replace(order=order)) for chance, order, after in by_answer(story, orders)]

    def _just_tidied(self, story: Story, but_not: int, at_ns: int) -> bool:
        """Whether the story takes a hand that has only just left another pile for tidying, on no word of the camera."""
        return any(
            visit.moved and visit.newness == 1 and story.top_ns(spot) + DUE_NS < visit.at_ns < at_ns
            for spot, (cards, lifted, _, _) in story.piles.items()
            if spot != but_not and cards and not lifted and (story.asked or not story.round.interrupted)
            for visit in self._evidence.since(spot, at_ns - SECOND)
        )

    def _play(self, story: Story, turns: Sequence[Turn], turn: Turn, spot: int, card: Card, hand_ns: int) -> Belief:
        found = []
        for weight, before in self.end_round(story, turns, card.at_ns) if turn.begins_round else [(1, story)]:
            its_turn = turn
            if before.order != story.order and len(turn.layers) > 1:  # Whoever took a pile may lead.
                its_turn = next(its for its in self.turns(before) if its.begins_round)
            for seat, its_spot, chance in _layers(before, its_turn):
                if its_spot == spot:
                    laid = self._lay(before, seat, spot, card, hand_ns if turn.begins_round else None)
                    found += [(weight * chance * share, after) for share, after in self.reorder(laid, spot)]
                before = before.with_count(seat, NONE)
        return found

    def _lay(self, story: Story, seat: int, spot: int, card: Card, leading_ns: int | None) -> Story:
        """If it begins a round, `leading_ns` is when its hand came."""
        if story.piles[spot].lifted:
            story = self._pickups.collect(story, spot)
        this, before, at_ns = story.round, story.piles[spot], card.at_ns
        if leading_ns is None:
            spots, seats, last_ns = (*this.spots, spot), this.seats | {seat}, max(at_ns, this.last_card_ns)
            this = this._replace(last_card_ns=last_ns, spots=spots, seats=seats)
        else:
            this = Round(this.number + 1, at_ns, at_ns, this.began_ns, (spot,), frozenset([seat]))
            following = (story.next_round or (leading_ns, at_ns)) if story.asked else None
            story = story._replace(closing=None, next_round=following)
        if story.order is not None:
            card = card._replace(played=(seat, story.order))
        hand, cards = story.counts[seat].after_playing(), story.counts[pile(spot)].shifted(1)
        return story._replace(
            round=this,
            piles={**story.piles, spot: before._replace(cards=(*before.cards, card))},
            counts={**story.counts, seat: hand, pile(spot): cards},
            played={**story.played, seat: story.played[seat] + 1},
        )


def _layers(story: Story, turn: Turn) -> Iterator[tuple[int, int, float]]:
    """Each seat that may be the first with a card, its spot, and the chance that it is."""
    skipped = 1.0
    for seat, spot in turn.layers:
        some = story.counts[seat].some
        yield seat, spot, skipped * some
        if (skipped := skipped * (1 - some)) < WORTH_SKIPPING:
            return


def _is_alone(story: Story, seat: int) -> bool:
    return not any(story.counts[other].some > 0.1 for other in story.played if other != seat)


def _not_yet(story: Story, turn: Turn, at_ns: int) -> float:
    some = fsum([chance for _, _, chance in _layers(story, turn)])
    return 1 - some + some * TEMPOS[turn.tempo].still_to_come(at_ns - turn.since_ns)


def _weight(pace: Pace, since_ns: int, from_ns: int, span: Blind) -> float:
    return span.weight * min(
        1, max(0, pace.done(span.to_ns - since_ns) - pace.done(max(from_ns, span.from_ns) - since_ns))
    )


def _likeliest_ns(pace: Pace, since_ns: int, from_ns: int, span: Blind) -> int:
    from_ns = max(from_ns, span.from_ns)
    quarters = pairwise(from_ns + (span.to_ns - from_ns) * n // 4 for n in range(5))
    return max(quarters, key=lambda ends: pace.rate((ends[0] + ends[1]) // 2 - since_ns))[0] + 1
