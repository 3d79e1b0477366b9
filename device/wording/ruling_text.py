"""Rulings as text, for the terminal and the page. A sentence that is also spoken comes from its account."""

from collections.abc import Iterable

from device.core import rulings
from device.core.rulings import First, Outcome, Reason, Refusal, Ruling, Verdict
from device.core.time import MS, SECOND
from device.games.setup import Setup
from device.wording import notices, verdicts
from device.wording.accounts import Account, Listeners, Medium, Sentence
from device.wording.controls import Controls
from device.wording.parts import Part, as_text
from device.wording.phrases import QUESTIONS, ROOM_FAULTS, Phrase

REFUSALS = {
    Refusal.NO_SUCH_VERDICT: "there is no such verdict still standing",
    Refusal.NOT_UNDONE: "that verdict has not been taken back",
    Refusal.ALREADY_THEIRS: "that verdict is theirs already",
    Refusal.ROUND_ALREADY_WON: "another verdict won that round, so give that one instead",
    Refusal.COUNT_OUT_OF_RANGE: "a count must be from 0 to {}",
    Refusal.TOO_MANY_CARDS: "the counts add up to more than the {} cards in the deck",
    Refusal.NO_SUCH_PLACE: "this game has no such seat or pile",
    Refusal.NO_SUCH_KIND: "this game has no such card",
    Refusal.BARE_SPOT: "pile {} has no card to name",
    Refusal.NO_QUESTION: "no question is waiting for an answer",
}
AMENDMENTS = {Reason.OTHER_PAIR_TAKEN: Phrase.OTHER_PAIR, Reason.MATCH: "As it now stands:"}


def why_refused(refused: rulings.Refused) -> str:
    return REFUSALS[refused.refusal].format(refused.number) if refused.refusal else refused.why


def clock(at_ns: int) -> str:
    minutes, tenths = divmod(at_ns * 10 // SECOND, 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def listed(words: Iterable[object]) -> str:
    *first, last = map(str, words)
    return f"{', '.join(first)} {Phrase.AND} {last}" if first else last


def counts_after(ruling: Ruling) -> str:
    """Each player's draw cards, to follow a ruling that may have changed them."""
    shown = ruling.verdict if isinstance(ruling, rulings.Amended) else ruling
    return f" {list(shown.draw_cards)}" if hasattr(shown, "draw_cards") else ""


class RulingText:
    def __init__(self, setup: Setup, controls: Controls = Controls.BUTTONS) -> None:
        self._names = {seat: setup.player(seat).name for seat in setup.seats}
        self._terminal = Listeners(setup, setup.seats, Medium.TERMINAL, controls)
        self._page = Listeners(setup, setup.seats, Medium.PAGE, controls)

    def tell(self, ruling: Ruling) -> str | None:
        table = self._terminal
        match ruling:
            case Verdict() | First():
                return self._in_full(verdicts.account_of(ruling, table))
            case rulings.RunnerUp(slap=slap, behind_ns=0):
                return f"{self._names[slap.seat]} was just as quick."
            case rulings.RunnerUp(slap=slap, behind_ns=behind_ns):
                gap = f"{behind_ns / MS:.0f}" if behind_ns >= MS else "less than 1"
                return f"{self._names[slap.seat]} was {gap} ms behind."
            case rulings.Amended(verdict=verdict):
                why = AMENDMENTS.get(verdict.reason) if isinstance(verdict, Verdict) else None
                return f"{why or Phrase.TABLE_DECIDED} {self.tell(verdict)}"
            case rulings.Undone(verdict=number):
                return f"Verdict {number} is taken back."
            case rulings.Recounted():
                return str(Phrase.RECOUNTED)
            case rulings.Refused():
                return f"{Phrase.REFUSED.rstrip('.')}: {why_refused(ruling)}."
            case rulings.Told():
                return self._in_full(notices.told(ruling, table))
            case rulings.Waiting():
                return self._in_full(notices.waiting(ruling, table))
            case rulings.Asked(question=question):
                return str(QUESTIONS[question])
            case rulings.RoomTrouble(fault=fault):
                return str(ROOM_FAULTS[fault])
            case rulings.Turn(chances=int()):
                return self._in_full(notices.chances(ruling, table))
            case rulings.Result():
                return self._in_full(notices.result(ruling, table))
            case rulings.Reopened():
                return str(Phrase.RESULT_UNDONE)
        return None

    def headline(self, verdict: Verdict | First) -> str:
        return self._text(verdicts.account_of(verdict, self._page).headline)

    def detail(self, verdict: Verdict | First) -> str:
        """What the page shows under the headline."""
        return self._joined(verdicts.account_of(verdict, self._page).facts)

    def rule(self, verdict: Verdict | First) -> str:
        return self._joined(verdicts.account_of(verdict, self._page).rules)

    def take_label(self, verdict: Verdict | First) -> str | None:
        """What is to be done with the piles that were won, in one word."""
        if isinstance(verdict, First) or verdict.outcome not in (Outcome.WIN, Outcome.TIE):
            return None
        return "Clear" if verdict.spots and not verdict.takers else "Take"

    def _in_full(self, account: Account) -> str:
        return self._text(account.in_full)

    def _joined(self, sentences: Iterable[Sentence]) -> str:
        return self._text(part for sentence in sentences for part in sentence.line)

    def _text(self, line: Iterable[Part]) -> str:
        return as_text(line, self._names)
