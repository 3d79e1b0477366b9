"""Rulings in full, as parts for the voice. A table has no spot numbers, so piles go by their top cards and owners."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from device.core.rulings import (
    Ending,
    First,
    Notice,
    Outcome,
    Reason,
    Result,
    Slap,
    Told,
    Turn,
    Verdict,
    Wait,
    Waiting,
)
from device.core.time import MS
from device.games.catalog import GAMES
from device.games.setup import MIDDLE, Setup
from device.wording import game_words
from device.wording.parts import COMMA, STOP, Chime, Name, Part
from device.wording.phrases import ON_ONE_PILE, Phrase

Line = list[Part]

CLOSE_NS = 200 * MS  # Beyond this the table can see for itself who was first.
NOTICES = {
    Notice.REMINDED: Phrase.REMINDED,
    Notice.ASKED: Phrase.ASKED,
    Notice.COOLING_OFF: Phrase.COOLING_OFF,
    Notice.OUT: Phrase.OUT,
    Notice.BACK_IN: Phrase.BACK_IN,
}


@dataclass(frozen=True)
class Explanation:
    """What a short line leaves out. It is said the first time that one of `players` meets `rule`, and on request."""

    rule: str
    players: Sequence[int]
    line: Line
    always: bool = False


def _listed(items: Iterable[Line]) -> Line:
    *first, last = items
    leading: Line = [part for item in first for part in (*item, COMMA)]
    return [*leading[:-1], Phrase.AND, *last] if first else last


class Lines:
    """Its arguments number players as the referee does. `seats` says where each of them sits."""

    longest_s: float | None = None

    def __init__(self, setup: Setup, seats: Sequence[int]) -> None:
        self._setup, self._seats, self._game = setup, seats, GAMES[setup.game]
        self._callouts, self._one_pile = self._game.callouts, MIDDLE in setup.spot_seats

    def verdict(self, verdict: Verdict) -> Line:
        who = self._names(*verdict.seats)
        match verdict.outcome:
            case Outcome.EARLY:
                return self.early(verdict.seats)
            case Outcome.VOID:
                first = [*who, self._was_first(verdict)] if who else [self._at_this_table(Phrase.WHOSE_PILES)]
                return [Chime.NOTICE, Phrase.UNSURE, *first, Phrase.HOW_TO_GIVE]
            case Outcome.PLAY_ON:
                return [Chime.NOTICE, Phrase.PLAY_ON, Phrase.NO_PROOF]
            case Outcome.SLIP:
                return [Chime.FAULT, *who, Phrase.SLIPS, *self._why_wrong(verdict), *self._fine(verdict)]
        if verdict.reason is Reason.CHALLENGE:
            return [Chime.WIN, *who, Phrase.TAKES_THE_PILE, Phrase.NO_CHANCES]
        won = [Phrase.TIE if verdict.outcome is Outcome.TIE else Phrase.WINS, *self._head_start(verdict)]
        call = [self._callouts[verdict.callout].label] if verdict.callout else []
        call += [game_words.shout(self._game, verdict.pattern)] if verdict.pattern else []
        gap = self._tie_gap(verdict.slaps) if verdict.outcome is Outcome.TIE else []
        close = [Phrase.TOO_CLOSE, Phrase.FEWER_CARDS] if verdict.too_close else gap
        return [Chime.WIN, *who, *won, *call, *self._spoils(verdict), *self.payments(verdict), *close]

    def explanations(self, ruling: Verdict | First | Waiting | Turn) -> list[Explanation]:
        """Full lines leave nothing out."""
        return []

    def amended(self, verdict: Verdict) -> Line:
        if verdict.reason is Reason.OTHER_PAIR_TAKEN:
            return [Chime.NOTICE, Phrase.OTHER_PAIR, *self.payments(verdict)]
        return self._given(verdict)

    def _given(self, verdict: Verdict) -> Line:
        who = self._names(*verdict.seats)
        if verdict.outcome is Outcome.SLIP:
            return [Chime.FAULT, *who, Phrase.SLIP_MOVED, *self._fine(verdict)]
        return [Chime.WIN, Phrase.GOES_TO, *who, STOP, *self._spoils(verdict), *self.payments(verdict)]

    def undone(self, verdict: Verdict | First | None) -> Line:
        """The verdict is None if it was given before a restart."""
        outcome = verdict.outcome if isinstance(verdict, Verdict) else Outcome.WIN
        if verdict is None or outcome in (Outcome.VOID, Outcome.PLAY_ON):
            return [Chime.NOTICE, Phrase.UNDONE]
        did_not = Phrase.DID_NOT_WIN if outcome in (Outcome.WIN, Outcome.TIE) else Phrase.DID_NOT_SLIP
        return [Chime.NOTICE, Phrase.TAKEN_BACK, *self._names(*verdict.seats), did_not]

    def first(self, first: First) -> Line:
        who = self._names(*first.seats)
        if first.given_to:
            return [Chime.WIN, *who, Phrase.WINS]
        if len(first.slaps) > 1:
            return [Chime.WIN, *who, Phrase.TIE, *self._tie_gap(first.slaps)]
        return [Chime.WIN, *who, self._was_first(first)]

    def early(self, players: Sequence[int]) -> Line:
        return [Chime.FAULT, *self._names(*players), Phrase.EARLY]

    def also_slipped(self, players: Sequence[int]) -> Line:
        return [*self._names(*players), Phrase.ALSO_SLIPPED]

    def chances(self, player: int | None, chances: int) -> Line:
        """With no player, it is the same one's next card. That may come in half a second, so it gets a bare number."""
        if player is None:
            return [Phrase.LAST_CHANCE] if chances == 1 else [chances]
        return [*self._names(player), COMMA, *([Phrase.ONE_CHANCE] if chances == 1 else [chances, Phrase.CHANCES])]

    def runner_up(self, won: Verdict | First, behind_ns: int) -> Line:
        """With no cards, the gap is always told."""
        return self._gap(won.slaps[0].seat, behind_ns) if behind_ns <= CLOSE_NS or isinstance(won, First) else []

    def _gap(self, leader: int, gap_ns: int) -> Line:
        ms = round(gap_ns / MS)
        amount: Line = [ms, Phrase.MILLISECONDS]
        if ms <= 1:
            amount = [Phrase.UNDER_A_MILLISECOND if gap_ns < MS else Phrase.ONE_MILLISECOND]
        elif ms >= 1000:
            amount = [Phrase.A_SECOND]
        return [*self._names(leader), Phrase.AHEAD_BY, *amount]

    def notice(self, told: Told) -> Line:
        return [Chime.NOTICE, *self._names(told.seat), self._at_this_table(NOTICES[told.notice])]

    def waiting(self, waiting: Waiting) -> Line:
        who = self._names(*(seat for seat in waiting.seats if seat != MIDDLE))
        lines: dict[Wait, Line] = {
            Wait.FLIP: [Phrase.WAITING_FOR_FLIP, Phrase.HOW_TO_END],
            Wait.HIDDEN: [Phrase.COVERED, *who, STOP] if who else [Phrase.PILE_COVERED],
            Wait.UNREAD: [*([Phrase.UNREADABLE, *who, STOP] if who else [Phrase.TOP_UNREADABLE]), Phrase.LAY_IT_AGAIN],
            Wait.STRAY: [Phrase.STRAY],
            Wait.PICKUP: [*who, Phrase.PICK_UP],
            Wait.PUT_BACK: [Phrase.PUT_BACK],
            Wait.AWARD: [Phrase.WHOSE_PILES, Phrase.HOW_TO_GIVE],
        }
        return [Chime.NOTICE, *map(self._at_this_table, lines[waiting.wait])]

    def result(self, result: Result) -> Line:
        why = [Phrase.TIME_UP] if result.ending is Ending.TIME_UP else []
        if not result.winners:
            return [Chime.NOTICE, *why, Phrase.NO_WINNER]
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

    def _at_this_table(self, part: Part) -> Part:
        return ON_ONE_PILE.get(part, part) if self._one_pile and isinstance(part, Phrase) else part

    def _names(self, *players: int) -> Line:
        return _listed([Name(self._seats[player - 1])] for player in players) if players else []

    def _was_first(self, ruling: Verdict | First) -> Phrase:
        return Phrase.FIRST_BY_HEAD_START if ruling.by_head_start else Phrase.FIRST

    def _head_start(self, verdict: Verdict) -> Line:
        return [Phrase.HEAD_START] if verdict.by_head_start else []

    def _why_wrong(self, verdict: Verdict) -> Line:
        if verdict.right_callout:
            why = Phrase.WRONG_BUTTON if verdict.callout else Phrase.NO_CALLOUT
            return [why, Phrase.THAT_WAS, self._callouts[verdict.right_callout].label]
        if verdict.reason is Reason.NO_CALLOUT:
            return [Phrase.NO_CALLOUT]
        if verdict.reason is Reason.CARDS_ARRIVING:
            return [Phrase.ALL_TOO_EARLY]
        return [(self._callouts[verdict.callout] if verdict.callout else self._game.wording).not_there]

    def _tie_gap(self, slaps: Sequence[Slap]) -> Line:
        gap_ns = slaps[1].counts_ns - slaps[0].counts_ns
        return self._gap(slaps[0].seat, gap_ns) if gap_ns > 0 else []

    def _fine(self, verdict: Verdict) -> Line:
        if not verdict.spots:
            return []
        if self._one_pile:
            return [Phrase.TUCK_MIDDLE]
        kind = verdict.tops.get(verdict.spots[0])
        two_piles = len(self._setup.spots_of(verdict.seats[0])) > 1
        return [Phrase.TUCK_UNDER, kind, STOP] if two_piles and kind else [Phrase.TUCK]

    def _spoils(self, verdict: Verdict) -> Line:
        if self._one_pile:
            return [Phrase.TAKE_THE_PILE]
        if not verdict.spots:
            return [Phrase.TAKE_YOURS]
        if not verdict.takers:
            return [Phrase.DISCARD, *self._piles(verdict, verdict.spots)]
        if verdict.outcome is Outcome.WIN:
            return [Phrase.TAKE_ALL] if verdict.every_pile else [Phrase.TAKE, *self._piles(verdict, verdict.spots)]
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
