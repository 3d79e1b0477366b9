"""What is said of each ruling. A table has no spot numbers, so piles go by their top cards and their owners."""

from collections.abc import Iterable, Sequence

from device.core.cards import Callout
from device.core.rulings import Ending, First, Notice, Outcome, Reason, Result, Slap, Told, Verdict, Wait, Waiting
from device.core.setup import Setup
from device.core.time import MS
from device.speech.chimes import Chime
from device.speech.phrases import Phrase
from device.speech.ruling_text import CALLS
from device.speech.voice import COMMA, STOP, Name, Part

Line = list[Part]

NOT_THERE = {
    Callout.BANANAS: Phrase.NO_BANANAS,
    Callout.GATOR: Phrase.NO_GATOR,
    Callout.SPLAT: Phrase.NO_SPLAT,
    None: Phrase.NO_MATCH,
}
NOTICES: dict[Notice, Line] = {
    Notice.REMINDED: [Phrase.REMINDED],
    Notice.ASKED: [Phrase.ASKED],
    Notice.COOLING_OFF: [Phrase.COOLING_OFF],
    Notice.OUT: [Phrase.OUT],
    Notice.BACK_IN: [Phrase.BACK_IN],
}


def _listed(items: Iterable[Line]) -> Line:
    *first, last = items
    leading: Line = [part for item in first for part in (*item, COMMA)]
    return [*leading[:-1], Phrase.AND, *last] if first else last


class Lines:
    """Its arguments number players as the referee does. `seats` says where each of them sits."""

    def __init__(self, setup: Setup, seats: Sequence[int]) -> None:
        self._setup, self._seats = setup, seats

    def verdict(self, verdict: Verdict) -> Line:
        who = self._names(*verdict.seats)
        match verdict.outcome:
            case Outcome.EARLY:
                return self.early(verdict.seats)
            case Outcome.VOID:
                return [Chime.NOTICE, Phrase.UNSURE, *who, Phrase.FIRST, Phrase.HOW_TO_GIVE]
            case Outcome.SLIP:
                why = Phrase.NO_CALLOUT if verdict.reason is Reason.NO_CALLOUT else NOT_THERE[verdict.callout]
                return [Chime.FAULT, *who, Phrase.SLIPS, why, *self._fine(verdict)]
        won = Phrase.TIE if verdict.outcome is Outcome.TIE else Phrase.WINS
        call = [CALLS[verdict.callout]] if verdict.callout else []
        gap = self._tie_gap(verdict.slaps) if verdict.outcome is Outcome.TIE else []
        return [Chime.WIN, *who, won, *call, *self._spoils(verdict), *self.payments(verdict), *gap]

    def amended(self, verdict: Verdict) -> Line:
        if verdict.reason is Reason.OTHER_PAIR_TAKEN:
            return [Chime.NOTICE, Phrase.OTHER_PAIR, *self.payments(verdict)]
        who = self._names(*verdict.seats)
        return [Chime.WIN, Phrase.GOES_TO, *who, STOP, *self._spoils(verdict), *self.payments(verdict)]

    def first(self, first: First) -> Line:
        who = self._names(*(slap.seat for slap in first.slaps))
        if len(first.slaps) > 1:
            return [Chime.WIN, *who, Phrase.TIE, *self._tie_gap(first.slaps)]
        return [Chime.WIN, *who, Phrase.FIRST]

    def early(self, players: Sequence[int]) -> Line:
        return [Chime.FAULT, *self._names(*players), Phrase.EARLY]

    def also_slipped(self, players: Sequence[int]) -> Line:
        return [*self._names(*players), Phrase.ALSO_SLIPPED]

    def gap(self, leader: int, gap_ns: int) -> Line:
        ms = round(gap_ns / MS)
        amount: Line = [ms, Phrase.MILLISECONDS]
        if ms <= 1:
            amount = [Phrase.UNDER_A_MILLISECOND if gap_ns < MS else Phrase.ONE_MILLISECOND]
        elif ms >= 1000:
            amount = [Phrase.A_SECOND]
        return [*self._names(leader), Phrase.AHEAD_BY, *amount]

    def notice(self, told: Told) -> Line:
        return [Chime.NOTICE, *self._names(told.seat), *NOTICES[told.notice]]

    def waiting(self, waiting: Waiting) -> Line:
        who = self._names(*waiting.seats) if waiting.seats else []
        lines: dict[Wait, Line] = {
            Wait.FLIP: [Phrase.WAITING_FOR_FLIP, Phrase.HOW_TO_END],
            Wait.HIDDEN: [Phrase.COVERED, *who, STOP],
            Wait.UNREAD: [Phrase.UNREADABLE, *who, STOP, Phrase.LAY_IT_AGAIN],
            Wait.STRAY: [Phrase.STRAY],
            Wait.PICKUP: [*who, Phrase.PICK_UP],
            Wait.PUT_BACK: [Phrase.PUT_BACK],
            Wait.AWARD: [Phrase.WHOSE_PILES, Phrase.HOW_TO_GIVE],
        }
        return [Chime.NOTICE, *lines[waiting.wait]]

    def result(self, result: Result) -> Line:
        why = [Phrase.TIME_UP] if result.ending is Ending.TIME_UP else []
        won = Phrase.WINS_GAME if len(result.winners) == 1 else Phrase.SHARE_GAME
        return [Chime.FANFARE, *why, *self._names(*result.winners), won]

    def payments(self, verdict: Verdict) -> Line:
        payers = verdict.payers
        if not payers:
            return []
        if len(verdict.seats) == 1:
            if len(payers) == 1:
                return [*self._names(*payers), Phrase.PAYS]
            everyone = len(payers) == len(self._setup.players) - 1
            return [Phrase.ALL_PAY] if everyone else [*self._names(*payers), Phrase.EACH_PAY]
        line: Line = []
        for turn, winner in enumerate(verdict.seats):
            if theirs := payers[turn :: len(verdict.seats)]:
                pay = Phrase.PAYS_TO if len(theirs) == 1 else Phrase.EACH_PAY_TO
                line += [*self._names(*theirs), pay, *self._names(winner), STOP]
        return line

    def _names(self, *players: int) -> Line:
        return _listed([Name(self._seats[player - 1])] for player in players)

    def _tie_gap(self, slaps: Sequence[Slap]) -> Line:
        gap_ns = slaps[1].counts_ns - slaps[0].counts_ns
        return self.gap(slaps[0].seat, gap_ns) if gap_ns > 0 else []

    def _fine(self, verdict: Verdict) -> Line:
        if not verdict.spots:
            return []
        kind = verdict.tops.get(verdict.spots[0])
        two_piles = len(self._setup.spots_of(verdict.seats[0])) > 1
        return [Phrase.TUCK_UNDER, kind, STOP] if two_piles and kind else [Phrase.TUCK]

    def _spoils(self, verdict: Verdict) -> Line:
        if not verdict.spots:
            return [Phrase.TAKE_YOURS]
        if verdict.callout is Callout.SPLAT:
            return [Phrase.DISCARD, *self._piles(verdict, verdict.spots)]
        if verdict.outcome is Outcome.WIN:
            every = verdict.callout is Callout.GATOR and self._setup.rules.gator_takes_all
            return [Phrase.TAKE_ALL] if every else [Phrase.TAKE, *self._piles(verdict, verdict.spots)]
        line: Line = []
        for player in verdict.seats:
            if spots := [spot for spot, taker in zip(verdict.spots, verdict.takers, strict=True) if taker == player]:
                line += [*self._names(player), Phrase.TAKES, *self._piles(verdict, spots)]
        return line

    def _piles(self, verdict: Verdict, spots: Iterable[int]) -> Line:
        return [*_listed(self._pile(verdict, spot) for spot in spots), STOP]

    def _pile(self, verdict: Verdict, spot: int) -> Line:
        """No more words than it takes to tell this pile from the others."""
        kind, owner = verdict.tops.get(spot), self._setup.seat_at(spot)
        where: Line = [Phrase.BESIDE, *self._names(owner)]
        if kind is None:
            return [Phrase.THE_PILE, *where]
        alike = [other for other, top in verdict.tops.items() if top == kind and other != spot]
        owners = {self._setup.seat_at(other) for other in alike}
        # Of one player's two piles with the same face, the referee awards the one with more cards.
        bigger = owner in owners and not set(alike) <= set(verdict.spots)
        return [*([Phrase.THE_BIGGER] if bigger else []), kind, *(where if owners - {owner} else [])]
