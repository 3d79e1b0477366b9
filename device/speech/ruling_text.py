"""Rulings in plain words."""

from collections.abc import Iterable, Iterator

from device.core import rulings
from device.core.cards import Callout
from device.core.rulings import Ending, Notice, Outcome, Reason, Refusal, Ruling, Slap, Verdict, Wait
from device.core.setup import Setup
from device.core.time import MS, SECOND

CALLS = {Callout.BANANAS: "Go Bananas!", Callout.GATOR: "Gotcha Gator!", Callout.SPLAT: "Splat!"}
NOTICES = {
    Notice.REMINDED: "{}, flip your card.",
    Notice.ASKED: "{}, have you any cards left?",
    Notice.COOLING_OFF: "{} cools off, and sits out the next round.",
    Notice.OUT: "{} is out.",
    Notice.BACK_IN: "{} is back in.",
}
WAITS = {
    Wait.FLIP: "Waiting for the next flip. To end the game, hold the referee's button and press a callout.",
    Wait.HIDDEN: "Something is covering the pile next to {}.",
    Wait.UNREAD: "The card next to {} cannot be read: lay it face up on its pile.",
    Wait.STRAY: "A card is off its pile: push it back on.",
    Wait.PICKUP: "{}, pick up the piles you won.",
    Wait.PUT_BACK: "Piles have gone that nobody won: put them back, or flip to play on.",
    Wait.AWARD: "Who won those piles? Hold the referee's button while the winner slaps.",
}
REFUSALS = {
    Refusal.NO_SUCH_VERDICT: "there is no such verdict still standing",
    Refusal.NOT_UNDONE: "that verdict has not been taken back",
    Refusal.ALREADY_THEIRS: "that verdict is theirs already",
    Refusal.ROUND_ALREADY_WON: "verdict {} won that round, so give that one instead",
    Refusal.COUNT_OUT_OF_RANGE: "a count must be from 0 to {}",
    Refusal.TOO_MANY_CARDS: "the counts add up to more than the {} cards in the deck",
    Refusal.NO_SUCH_PLACE: "this game has no such seat or pile",
    Refusal.NO_SUCH_KIND: "this game has no such card",
    Refusal.BARE_SPOT: "pile {} has no card to name",
    Refusal.NO_QUESTION: "no question is waiting for an answer",
}
DOUBTS = {
    Reason.UNREAD_CARD: "a card could not be read",
    Reason.MISSING_CARD: "a card may have been flipped unseen, or its owner may have none",
    Reason.INPUT_LOST: "some input was lost",
}


def why_refused(refused: rulings.Refused) -> str:
    return REFUSALS[refused.refusal].format(refused.number) if refused.refusal else refused.why


def clock(at_ns: int) -> str:
    minutes, tenths = divmod(at_ns * 10 // SECOND, 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def listed(words: Iterable[object]) -> str:
    *first, last = map(str, words)
    return f"{', '.join(first)} and {last}" if first else last


def counts_after(ruling: Ruling) -> str:
    """Each player's draw cards, to follow a ruling that may have changed them."""
    shown = ruling.verdict if isinstance(ruling, rulings.Amended) else ruling
    return f" {list(shown.draw_cards)}" if hasattr(shown, "draw_cards") else ""


class RulingText:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    def tell(self, ruling: Ruling) -> str | None:
        match ruling:
            case Verdict():
                return self._verdict(ruling)
            case rulings.First(slaps=(first, second)):
                return self._tie(first, second)
            case rulings.First(slaps=slaps):
                return f"{self._names(slaps[0].seat)} slapped first."
            case rulings.RunnerUp(slap=slap, behind_ns=behind_ns):
                gap = f"{behind_ns / MS:.0f}" if behind_ns >= MS else "less than 1"
                return f"{self._names(slap.seat)} was {gap} ms behind."
            case rulings.Amended(verdict=verdict):
                why = "Another pair was taken" if verdict.reason is Reason.OTHER_PAIR_TAKEN else "The table has decided"
                return f"{why}. {self._verdict(verdict)}"
            case rulings.Undone(verdict=number):
                return f"Verdict {number} is taken back."
            case rulings.Recounted():
                return "The counts are corrected."
            case rulings.Refused():
                return f"Nothing was changed: {why_refused(ruling)}."
            case rulings.Told(seat=seat, notice=notice):
                return NOTICES[notice].format(self._names(seat))
            case rulings.Waiting(wait=wait, seats=seats):
                return WAITS[wait].format(self._names(*seats) if seats else "")
            case rulings.Result(winners=winners, ending=ending):
                won = "wins the game!" if len(winners) == 1 else "share the game!"
                return f"{'Time is up. ' * (ending is Ending.TIME_UP)}{self._names(*winners)} {won}"
            case rulings.Reopened():
                return "The game is not over after all."
        return None

    def _names(self, *seats: int) -> str:
        return listed(self._setup.player(seat).name for seat in seats)

    def _tie(self, first: Slap, second: Slap) -> str:
        return f"{self._names(first.seat, second.seat)} tie, {(second.counts_ns - first.counts_ns) / MS:.1f} ms apart."

    def _verdict(self, verdict: Verdict) -> str:
        who, call = self._names(*verdict.seats), CALLS[verdict.callout] if verdict.callout else ""
        if verdict.outcome is Outcome.EARLY:
            return f"{who} slapped too early, and sits this round out."
        if verdict.outcome is Outcome.VOID:
            return f"Unsure: {DOUBTS[verdict.reason]}. {who} slapped first, and the table decides."
        if verdict.outcome is Outcome.SLIP:
            why = "no callout" if verdict.reason is Reason.NO_CALLOUT else f"no {call[:-1] or 'matching'} pair"
            cost = f"One card under pile {verdict.spots[0]}." if verdict.spots else "No card left to pay."
            return f"{who} slips: {why}. {cost}"
        head = self._tie(*verdict.slaps) if verdict.outcome is Outcome.TIE else f"{who} wins."
        return " ".join(filter(None, [head, call, self._spoils(verdict)]))

    def _payments(self, verdict: Verdict) -> Iterator[str]:
        for turn, seat in enumerate(verdict.seats):
            if payers := verdict.payers[turn :: len(verdict.seats)]:
                whom = f" {self._names(seat)}" if verdict.outcome is Outcome.TIE else ""
                yield f"{self._names(*payers)} {'pays' if len(payers) == 1 else 'each pay'}{whom} a card."

    def _spoils(self, verdict: Verdict) -> str:
        def piles(spots: Iterable[int]) -> str:
            named = [f"{spot} ({verdict.tops[spot]})" if verdict.tops.get(spot) else str(spot) for spot in spots]
            return f"pile{'s' * (len(named) > 1)} {listed(named)}"

        if not verdict.spots:
            return "Take your piles."
        if verdict.callout is Callout.SPLAT:
            return " ".join([f"Put {piles(verdict.spots)} aside.", *self._payments(verdict)])
        if verdict.outcome is Outcome.WIN:
            return f"Take {piles(verdict.spots)}."
        shares = {
            seat: [s for s, t in zip(verdict.spots, verdict.takers, strict=True) if t == seat] for seat in verdict.seats
        }
        return " ".join(f"{self._names(seat)} takes {piles(spots)}." for seat, spots in shares.items() if spots)
