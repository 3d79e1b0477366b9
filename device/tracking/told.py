"""What the referee's verdicts and the table's corrections do to a story."""

from collections.abc import Collection, Mapping
from itertools import cycle

from device.core.rulings import Outcome, Verdict
from device.tracking import odds
from device.tracking.counts import BOX, Count, Place, mixed, pile
from device.tracking.story import Belief, Closing, Move, Prize, Standing, Story

WON = (Outcome.WIN, Outcome.TIE)


def announced(story: Story, verdict: Verdict, keeps_piles: bool, in_play: bool) -> Story:
    """The verdict may have been given and taken back before. Its piles are still on the table if `in_play`."""
    number = verdict.number
    if in_play:
        closes = verdict.outcome in (*WON, Outcome.VOID)
        won = story.round.won or verdict.outcome in WON
        seat = verdict.seats[0]
        closing = Closing(number, seat if won else None, keeps_piles, seat) if closes else story.closing
        story = story._replace(round=story.round._replace(interrupted=True, won=won), closing=closing)
        for spot, before in story.piles.items():
            if closes and before.prize and before.prize.standing is Standing.LEFT and not before.lifted:
                story = story.with_pile(spot, before._replace(prize=None))
    if verdict.outcome is Outcome.SLIP and verdict.payers:
        (seat,), (spot,) = verdict.payers, verdict.spots
        fined = (*story.piles[spot].fined, *[(seat, verdict.slaps[0].at_ns)] * in_play)
        return _paid(story, number, seat, pile(spot)).with_pile(spot, story.piles[spot]._replace(fined=fined))
    if verdict.outcome not in WON:
        return story
    places = dict(zip(verdict.spots, verdict.takers or cycle([BOX]), strict=False))
    otherwise = verdict.seats[0] if keeps_piles else BOX
    for move in story.moves:
        if move.verdict == number and move.source < BOX:
            story = _moved_on(story, move, places.get(-move.source, otherwise))
    for spot, place in places.items():
        before = story.piles[spot]
        if before.prize and before.prize.verdict == number:
            prize = before.prize._replace(place=place, standing=Standing.WON)
        elif in_play and (before.cards or story.counts[pile(spot)].likeliest):
            prize = Prize(number, place, story.counts[pile(spot)].likeliest, verdict.at_ns)
        else:
            continue
        story = story.with_pile(spot, before._replace(prize=prize))
    for payer, seat in zip(verdict.payers, cycle(verdict.seats)):
        story = _paid(story, number, payer, seat)
    return story


def retracted(story: Story, number: int, for_good: bool = False) -> Story:
    """Unless it is `for_good`, the verdict's piles are remembered, so that it can be restored."""
    if story.closing and story.closing.verdict == number:
        story = story._replace(closing=Closing(number, None), round=story.round._replace(won=False))
    for spot, before in story.piles.items():
        if before.prize and before.prize.verdict == number:
            undone = None if for_good else before.prize._replace(standing=Standing.UNDONE)
            story = story.with_pile(spot, before._replace(prize=undone))
    for move in reversed(story.moves):
        if move.verdict == number:
            story = _moved_on(story, move, move.source)
            if move.source > BOX:  # A payment is made afresh if the verdict is restored.
                story = story._replace(moves=story.moves[:-1])
            if move.source > BOX > move.place:
                before = story.piles[-move.place]
                fined = tuple(its for its in before.fined if its[0] != move.source)
                story = story.with_pile(-move.place, before._replace(fined=fined))
    return story


def counted(story: Story, cards: Mapping[Place, int], pack: int) -> Story:
    """The table has counted these places, with the piles that have been won already given out."""
    told = story.as_told()
    counts = {**story.counts}
    for place, number in cards.items():
        counts[place] = Count(max(0, number - (told[place].likeliest - counts[place].likeliest)))
    for place in sorted(map(pile, story.piles), key=lambda its: -counts[its].likeliest):
        if place not in cards:
            counts[place] = counts[place].shifted(-max(0, min(_in_play(counts) - pack, counts[place].likeliest - 1)))
    return story._replace(counts={**counts, BOX: Count(max(0, pack - _in_play(counts)))})


def carried_over(story: Story, draw_cards: Mapping[int, int], pack: int) -> Story:
    """Other rules gave these counts. One that this story does not bear out stands, but is in doubt."""
    counts, cards = {**story.as_told()}, story.cards(pack)
    for seat, told in draw_cards.items():
        counts[seat] = mixed([(1 - odds.OTHER_RULES_WRONG, Count(told)), (odds.OTHER_RULES_WRONG, Count(cards[seat]))])
    piles = {spot: its._replace(prize=None, fined=()) for spot, its in story.piles.items()}
    return counted(
        story._replace(counts=counts, piles=piles, moves=(), round=story.round._replace(won=False)), {}, pack
    )


def holding(story: Story, seats: Collection[int], silent_with_cards: float) -> Belief:
    """These seats have said that they have cards, and the others have not."""
    weight, told = 1.0, story.as_told()
    for seat in story.played:
        count, some = story.counts[seat], told[seat].some
        chance = some if seat in seats else 1 - some + some * silent_with_cards
        weight *= max(chance, odds.ANY_COUNT)
        if count is told[seat]:
            story = story.with_count(seat, count.given(1 if seat in seats else some * silent_with_cards / chance))
    return [(weight, story)]


def with_prizes_taken(story: Story) -> Story:
    """The cards are to be counted, whether or not the winners have picked their piles up."""
    won = {spot: its for spot, its in story.piles.items() if its.prize and its.prize.standing is Standing.WON}
    return story._replace(piles=story.piles | {spot: its._replace(lifted=True) for spot, its in won.items()})


def _in_play(counts: Mapping[Place, Count]) -> int:
    return sum(count.likeliest for place, count in counts.items() if place != BOX)


def _paid(story: Story, number: int, seat: int, place: Place) -> Story:
    return story.moved(seat, place, 1)._replace(moves=(*story.moves, Move(number, seat, place, 1)))


def _moved_on(story: Story, move: Move, target: Place) -> Story:
    """Send a verdict's cards somewhere else. Any that lay in a pile have gone wherever that pile has."""
    moves, place = list(story.moves), move.place
    later = moves.index(move)
    del moves[later]
    for n, other in enumerate(moves[later:], later):
        if place < BOX and other.source == place != other.place:
            moves[n], place = other._replace(cards=max(0, other.cards - move.cards)), other.place
    cards = min(move.cards, story.counts[place].likeliest)
    return story.moved(place, target, cards)._replace(moves=(*moves, move._replace(place=target, cards=cards)))
