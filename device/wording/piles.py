"""Which piles a verdict moves and who pays, in words."""

from collections.abc import Sequence

from device.core.rulings import Outcome, Verdict
from device.wording.accounts import Listeners, Medium, Said, Sentence, sentences
from device.wording.parts import STOP, Line, listed
from device.wording.phrases import Phrase


def spoils(verdict: Verdict, table: Listeners) -> list[Sentence]:
    if table.one_pile:
        return sentences(Said.FIRST_TIME, [Phrase.TAKE_THE_PILE])
    if not verdict.spots:
        return sentences(Said.ALWAYS, [Phrase.TAKE_YOURS])
    piles = _piles(verdict, verdict.spots, table)
    if not verdict.takers:
        aside: Line = [Phrase.PUT_PAIR_ASIDE] if table.short else [Phrase.PUT_ASIDE, *piles]
        return sentences(Said.FIRST_TIME, aside) + sentences(Said.ALWAYS, _payments(verdict, table))
    if verdict.every_pile and (table.short or verdict.outcome is Outcome.WIN):
        return sentences(Said.FIRST_TIME, [Phrase.TAKE_ALL])
    if verdict.outcome is Outcome.WIN:
        return sentences(Said.FIRST_TIME, [Phrase.TAKE_THE_PAIR] if table.short else [Phrase.TAKE, *piles])
    return sentences(Said.FIRST_TIME, [Phrase.ONE_EACH] if table.short else _shares(verdict, table))


def fine(slip: Verdict, table: Listeners) -> list[Sentence]:
    if not slip.spots:
        return sentences(Said.ON_REQUEST, [Phrase.NO_CARD_TO_PAY])
    cost = sentences(Said.AT_ONCE, [Phrase.PAY] * table.short)
    if table.one_pile:
        return cost + sentences(Said.FIRST_TIME, [Phrase.TUCK_MIDDLE])
    if table.written:
        return sentences(Said.ALWAYS, [Phrase.TUCK_UNDER, "pile", slip.spots[0], STOP])
    if len(table.setup.spots_of(slip.seats[0])) == 1:
        return cost + sentences(Said.FIRST_TIME, [Phrase.TUCK])
    kind = slip.tops.get(slip.spots[0])  # With two piles, they must always be told which.
    return cost + sentences(Said.ALWAYS, [Phrase.TUCK_UNDER, kind, STOP] if kind else [Phrase.TUCK])


def pay_a_card(payers: Sequence[int], table: Listeners) -> Line:
    return [*table.names(*payers), Phrase.PAYS if len(payers) == 1 else Phrase.EACH_PAY]


def _payments(verdict: Verdict, table: Listeners) -> Line:
    payers, winners = verdict.payers, verdict.seats
    if table.short and len(payers) > 1:
        return [Phrase.OTHERS_PAY]
    if table.short or len(winners) == 1:
        return pay_a_card(payers, table) if payers else []
    line: Line = []
    for turn, winner in enumerate(winners):
        if theirs := payers[turn :: len(winners)]:
            pay = Phrase.PAYS_TO if len(theirs) == 1 else Phrase.EACH_PAY_TO
            line += [*table.names(*theirs), pay, *table.names(winner), STOP]
    return line


def _shares(tie: Verdict, table: Listeners) -> Line:
    line: Line = []
    for player in tie.seats:
        if spots := [spot for spot, taker in zip(tie.spots, tie.takers, strict=True) if taker == player]:
            line += [*table.names(player), Phrase.TAKES, *_piles(tie, spots, table)]
    return line


def _piles(verdict: Verdict, spots: Sequence[int], table: Listeners) -> Line:
    if not table.written:
        return [*listed(_by_its_card(verdict, spot, table) for spot in spots), STOP]
    tops = verdict.tops if table.medium is Medium.TERMINAL else {}  # The page's picture names the cards.
    numbers = listed([f"{spot} ({tops[spot]})" if tops.get(spot) else spot] for spot in spots)
    return ["piles" if len(spots) > 1 else "pile", *numbers, STOP]


def _by_its_card(verdict: Verdict, spot: int, table: Listeners) -> Line:
    """No more words than it takes to tell this pile from the others."""
    kind, owner = verdict.tops.get(spot), table.setup.seat_at(spot)
    where: Line = [Phrase.BESIDE, *table.names(owner)]
    if kind is None:
        return [Phrase.THE_PILE, *where]
    alike = [other for other, top in verdict.tops.items() if top == kind and other != spot]
    owners = {table.setup.seat_at(other) for other in alike}
    # Of one player's two piles with the same face, the referee awards the one with more cards.
    bigger = owner in owners and not set(alike) <= set(verdict.spots)
    return [*([Phrase.THE_BIGGER] if bigger else []), kind, *(where if owners - {owner} else [])]
