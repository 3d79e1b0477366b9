"""Rulings in a few words, which is how they are usually told. Whatever a player must pay is always said."""

from collections.abc import Sequence

from device.core.rulings import Ending, First, Outcome, Reason, Result, Verdict, Wait, Waiting
from device.games.setup import MIDDLE
from device.speech.chimes import Chime
from device.speech.lines import Explanation, Line, Lines
from device.speech.phrases import Phrase
from device.speech.voice import COMMA, STOP

MOST_NAMES = 2  # More would take a line past 4 s. The lamps show who is meant.


class ShortLines(Lines):
    def verdict(self, verdict: Verdict) -> Line:
        who = self._names(*verdict.seats)
        match verdict.outcome:
            case Outcome.EARLY:
                return self.early(verdict.seats)
            case Outcome.VOID:
                return [Chime.NOTICE, Phrase.YOU_DECIDE]
            case Outcome.SLIP:
                pay = [Phrase.PAY] if verdict.spots else []
                if verdict.right_callout:
                    right = self._callouts[verdict.right_callout].label
                    return [Chime.FAULT, *who, COMMA, Phrase.IT_WAS, right, *pay]
                why = Phrase.NO_CALLOUT if verdict.reason is Reason.NO_CALLOUT else Phrase.NO_MATCH
                return [Chime.FAULT, Phrase.OOPS, *who, why, *pay]
            case Outcome.TIE:
                return [Chime.WIN, *who, Phrase.TIE]
        won = Phrase.TAKES_THE_PILE if verdict.reason is Reason.CHALLENGE else Phrase.WINS
        return [Chime.WIN, *who, won, *self._head_start(verdict)]

    def explanations(self, ruling: Verdict | Waiting) -> list[Explanation]:
        everyone = self._setup.seats
        if isinstance(ruling, Waiting):
            how = {Wait.FLIP: Phrase.HOLD_TO_END, Wait.AWARD: Phrase.HOLD_AND_SLAP, Wait.UNREAD: Phrase.LAY_IT_AGAIN}
            return [Explanation(how[ruling.wait], everyone, [how[ruling.wait]])] if ruling.wait in how else []
        if ruling.outcome is Outcome.VOID:
            return [Explanation(Phrase.HOLD_AND_SLAP, everyone, [Phrase.HOLD_AND_SLAP])]
        # A player with two piles must be told which of them the card goes under, every time.
        always = {"payment", "fine"} if len(self._setup.spots_of(ruling.seats[0])) > 1 else {"payment"}
        return [
            Explanation(rule, ruling.seats, line, rule in always)
            for rule, line in self._rules_met(ruling).items()
            if line
        ]

    def amended(self, verdict: Verdict) -> Line:
        who = self._names(*verdict.seats)
        if verdict.reason is Reason.OTHER_PAIR_TAKEN:
            return [Chime.NOTICE, Phrase.OTHER_PAIR, *self.payments(verdict)]
        if verdict.outcome is Outcome.SLIP:
            return [Chime.FAULT, *who, Phrase.SLIP_MOVED, *([Phrase.PAY] if verdict.spots else [])]
        return [Chime.WIN, *who, Phrase.WINS, *self.payments(verdict)]

    def early(self, players: Sequence[int]) -> Line:
        if len(players) > MOST_NAMES:
            return [Chime.FAULT, Phrase.ALL_TOO_EARLY]
        return [Chime.FAULT, Phrase.TOO_EARLY, *self._names(*players), STOP]

    def also_slipped(self, players: Sequence[int]) -> Line:
        if len(players) > MOST_NAMES:
            return [Phrase.SLIPPERS_PAY]
        return [*self._names(*players), Phrase.PAYS if len(players) == 1 else Phrase.EACH_PAY]

    def runner_up(self, won: Verdict | First, behind_ns: int) -> Line:
        return []

    def waiting(self, waiting: Waiting) -> Line:
        seats = [seat for seat in waiting.seats if seat != MIDDLE]
        match waiting.wait:
            case Wait.FLIP:
                return [Chime.NOTICE, Phrase.WAITING_FOR_FLIP]
            case Wait.HIDDEN if seats:
                return [Chime.NOTICE, Phrase.COVERED, *self._names(seats[0]), STOP]
            case Wait.UNREAD:
                unread = [Phrase.UNREADABLE, *self._names(seats[0]), STOP] if seats else [Phrase.TOP_UNREADABLE]
                return [Chime.NOTICE, *unread]
            case Wait.PICKUP:
                return [Chime.NOTICE, *self._names(*seats[:MOST_NAMES]), Phrase.PICK_UP]
            case Wait.PUT_BACK:
                return [Chime.NOTICE, Phrase.PUT_THEM_BACK]
            case Wait.AWARD:
                return [Chime.NOTICE, Phrase.WHOSE_PILES]
        return super().waiting(waiting)

    def result(self, result: Result) -> Line:
        if not result.winners:
            return [Chime.NOTICE, Phrase.NO_WINNER]
        why = [Phrase.TIME_UP] if result.ending is Ending.TIME_UP else []
        if len(result.winners) > 1:
            return [Chime.FANFARE, *why, Phrase.DRAW]
        return [Chime.FANFARE, *self._names(*result.winners), Phrase.WINS_GAME, *why]

    def payments(self, verdict: Verdict) -> Line:
        if len(verdict.payers) == 1:
            return [*self._names(*verdict.payers), Phrase.PAYS]
        return [Phrase.OTHERS_PAY] if verdict.payers else []

    def _tie_gap(self, slaps: Sequence[object]) -> Line:
        return []

    def _rules_met(self, verdict: Verdict) -> dict[str, Line]:
        if verdict.outcome is Outcome.EARLY:
            return {"early": [Phrase.WAIT_FOR_CARDS]}
        if verdict.outcome is Outcome.SLIP:
            no_callout = verdict.reason is Reason.NO_CALLOUT
            return {"callout": [Phrase.NEEDS_CALLOUT] if no_callout else [], "fine": self._fine(verdict)}
        if verdict.reason is Reason.CHALLENGE:
            return {"challenge": [Phrase.NO_CHANCES]}
        if MIDDLE in self._setup.spot_seats:
            return {"the pile": [Phrase.TAKE_THE_PILE]}
        if verdict.spots and not verdict.takers:
            return {"payment": self.payments(verdict), "discard": [Phrase.PUT_ASIDE]}
        if verdict.every_pile:
            return {"every pile": [Phrase.TAKE_ALL]}
        return {"tie": [Phrase.ONE_EACH]} if verdict.outcome is Outcome.TIE else {"pair": [Phrase.TAKE_THE_PAIR]}
