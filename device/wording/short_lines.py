"""Rulings in a few words, which is how they are usually told. Whatever a player must pay is always said."""

from collections.abc import Sequence

from device.core.rulings import Ending, First, Outcome, Reason, Result, Turn, Verdict, Wait, Waiting
from device.games.setup import MIDDLE
from device.wording import game_words
from device.wording.lines import Explanation, Line, Lines
from device.wording.parts import COMMA, STOP, Chime
from device.wording.phrases import DOUBTS, Phrase

MOST_NAMES = 2  # More would take a line past 4 s. The lamps show who is meant.


class ShortLines(Lines):
    longest_s = 4.0

    def verdict(self, verdict: Verdict) -> Line:
        who = self._names(*verdict.seats)
        match verdict.outcome:
            case Outcome.EARLY:
                return self.early(verdict.seats)
            case Outcome.VOID:
                return [Chime.NOTICE, Phrase.YOU_DECIDE if who else self._at_this_table(Phrase.WHOSE_PILES)]
            case Outcome.PLAY_ON:
                return [Chime.NOTICE, Phrase.PLAY_ON]
            case Outcome.SLIP:
                return [Chime.FAULT, *self._slip(verdict), *self._cost(verdict)]
            case Outcome.TIE:
                return [Chime.WIN, *who, Phrase.TIE]
        won = Phrase.TAKES_THE_PILE if verdict.reason is Reason.CHALLENGE else Phrase.WINS
        return [Chime.WIN, *who, won, *self._head_start(verdict)]

    def _slip(self, verdict: Verdict) -> Line:
        who = self._names(*verdict.seats)
        if verdict.right_callout:
            return [*who, COMMA, Phrase.IT_WAS, self._callouts[verdict.right_callout].label]
        if verdict.reason is Reason.CARDS_ARRIVING:
            return [Phrase.TOO_EARLY, *who, STOP]
        why = Phrase.NO_CALLOUT if verdict.reason is Reason.NO_CALLOUT else self._game.wording.not_there
        return [Phrase.OOPS, *who, why]

    def _cost(self, verdict: Verdict) -> Line:
        return [Phrase.PAY] if verdict.spots else []

    def explanations(self, ruling: Verdict | First | Waiting | Turn) -> list[Explanation]:
        everyone = self._setup.seats
        if isinstance(ruling, First):
            return []
        if isinstance(ruling, Turn):
            return self._challenge_rule()
        if isinstance(ruling, Waiting):
            how = {Wait.FLIP: Phrase.HOLD_TO_END, Wait.AWARD: Phrase.HOLD_AND_SLAP, Wait.UNREAD: Phrase.LAY_IT_AGAIN}
            return [Explanation(how[ruling.wait], everyone, [how[ruling.wait]])] if ruling.wait in how else []
        if ruling.outcome is Outcome.VOID:
            return [
                Explanation(its, everyone, [its]) for its in (DOUBTS.get(ruling.reason), Phrase.HOLD_AND_SLAP) if its
            ]
        if ruling.outcome is Outcome.PLAY_ON:
            return [Explanation(Phrase.NO_PROOF, ruling.seats, [Phrase.NO_PROOF])]
        always = {"payment", "head start", "too close", "own pair"}
        if len(self._setup.spots_of(ruling.seats[0])) > 1:  # They must be told which pile the card goes under.
            always.add("fine")
        close: dict[str, Line] = {"too close": [Phrase.TOO_CLOSE], "fewer cards": [Phrase.FEWER_CARDS]}
        rules = ((close if ruling.too_close else {}) | self._rules_met(ruling)).items()
        met = [Explanation(rule, ruling.seats, line, rule in always) for rule, line in rules if line]
        return met + self._challenge_rule() if ruling.reason is Reason.CHALLENGE else met

    def _challenge_rule(self) -> list[Explanation]:
        rule = self._game.wording.challenge
        return [Explanation(rule, self._setup.seats, [rule])] if rule else []

    def _given(self, verdict: Verdict) -> Line:
        who = self._names(*verdict.seats)
        if verdict.outcome is Outcome.SLIP:
            return [Chime.FAULT, *who, Phrase.SLIP_MOVED, *self._cost(verdict)]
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
                return [Chime.NOTICE, self._at_this_table(Phrase.WAITING_FOR_FLIP)]
            case Wait.HIDDEN if seats:
                return [Chime.NOTICE, Phrase.COVERED, *self._names(seats[0]), STOP]
            case Wait.UNREAD:
                unread = [Phrase.UNREADABLE, *self._names(seats[0]), STOP] if seats else [Phrase.TOP_UNREADABLE]
                return [Chime.NOTICE, *unread]
            case Wait.PICKUP:
                return [Chime.NOTICE, *self._names(*seats[:MOST_NAMES]), self._at_this_table(Phrase.PICK_UP)]
            case Wait.PUT_BACK:
                return [Chime.NOTICE, self._at_this_table(Phrase.PUT_THEM_BACK)]
            case Wait.AWARD:
                return [Chime.NOTICE, self._at_this_table(Phrase.WHOSE_PILES)]
        return super().waiting(waiting)

    def result(self, result: Result) -> Line:
        if not result.winners:
            return [Chime.NOTICE, Phrase.NO_WINNER]
        why = [Phrase.TIME_UP] if result.ending is Ending.TIME_UP else []
        if len(result.winners) > MOST_NAMES:
            return [Chime.FANFARE, Phrase.DRAW, *why]
        if len(result.winners) > 1:
            return [Chime.FANFARE, *self._names(*result.winners), Phrase.SHARE_GAME]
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
            return {"fine": self._fine(verdict), **self._rule_broken(verdict)}
        if verdict.reason is Reason.CHALLENGE:
            return {"challenge": [Phrase.NO_CHANCES]}
        if self._one_pile:
            rule = self._game.wording.pattern_rules.get(verdict.pattern or "")
            return {"the pile": [Phrase.TAKE_THE_PILE], **({rule: [rule]} if rule else {})}
        # A tie's own line has no time to spare for the head start.
        head_start = self._head_start(verdict) if verdict.outcome is Outcome.TIE else []
        return {"head start": head_start, **self._what_to_take(verdict)}

    def _rule_broken(self, slip: Verdict) -> dict[str, Line]:
        if slip.reason is Reason.NO_CALLOUT:
            return {"callout": [Phrase.NEEDS_CALLOUT]}
        if slip.reason is Reason.CARDS_ARRIVING:
            return {"early slip": [Phrase.LET_THEM_LAND]}
        callout = slip.right_callout or slip.callout
        return {callout: [game_words.callout_rule(self._game, callout)]} if callout else {}

    def _what_to_take(self, verdict: Verdict) -> dict[str, Line]:
        if verdict.spots and not verdict.takers:
            return {"payment": self.payments(verdict), "discard": [Phrase.PUT_ASIDE]}
        if not verdict.spots and verdict.outcome is Outcome.WIN:
            return {"own pair": [Phrase.TAKE_YOURS]}
        if verdict.every_pile:
            return {"every pile": [Phrase.TAKE_ALL]}
        return {"tie": [Phrase.ONE_EACH]} if verdict.outcome is Outcome.TIE else {"pair": [Phrase.TAKE_THE_PAIR]}
