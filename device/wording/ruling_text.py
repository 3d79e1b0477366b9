"""Rulings in plain words, for the terminal and the page."""

from collections.abc import Iterable, Iterator, Sequence

from device.core import rulings
from device.core.events import Callout
from device.core.rulings import Ending, First, Notice, Outcome, Reason, Refusal, Ruling, Slap, Verdict, Wait
from device.core.time import MS, SECOND
from device.games.catalog import DEFAULT_GAME, GAMES
from device.games.setup import MIDDLE, Setup
from device.wording import game_words
from device.wording.phrases import QUESTIONS, ROOM_FAULTS, Phrase

NOTICES = {
    Notice.REMINDED: "{}, flip your card.",
    Notice.ASKED: "{}, have you any cards left?",
    Notice.COOLING_OFF: "{} cools off, and sits out the next round.",
    Notice.OUT: "{} is out.",
    Notice.BACK_IN: "{} is back in.",
}
WAITS = {
    Wait.FLIP: "Waiting for the next flip.",
    Wait.HIDDEN: "Something is covering the pile next to {}.",
    Wait.UNREAD: "The card next to {} cannot be read: lay it face up on its pile.",
    Wait.STRAY: "A card is off its pile: push it back on.",
    Wait.PICKUP: "{}, pick up the piles you won.",
    Wait.PUT_BACK: "Piles have gone that nobody won: put them back, or flip to play on.",
    Wait.AWARD: "Who won those piles?",
}
WAITS_IN_THE_MIDDLE = {
    Wait.HIDDEN: "Something is covering the pile.",
    Wait.UNREAD: "The top card cannot be read: lay it face up on the pile.",
    Wait.FLIP: "Waiting for the next card.",
    Wait.PICKUP: "{}, pick up the pile.",
    Wait.PUT_BACK: "Nobody won that pile: put it back, or play on.",
    Wait.AWARD: "Who won that pile?",
}
HOW_BY_BUTTON = {Wait.FLIP: Phrase.HOW_TO_END, Wait.AWARD: Phrase.HOLD_AND_SLAP}
HOW_WITHOUT_BUTTON = {Wait.AWARD: "Tap Decide."}
HEADLINES = {
    "win": "{} wins!",
    "tie": "{} tie!",
    "slip": "{} slips!",
    "early": "Too early, {}!",
    "void": "Not sure!",
    "play-on": "Play on!",
    "first": "{} first!",
}
RULES = {
    Reason.NO_CALLOUT: "A slap with no callout is a slip, and costs a card.",
    Reason.CARDS_ARRIVING: "A wrong slap before all the cards are down costs no card, but sits the round out.",
    Reason.UNREAD_CARD: "A card that decides it could not be read, so no card moves until the table says who won.",
    Reason.MISSING_CARD: "A card may have been flipped unseen, so no card moves until the table says who won.",
    Reason.INPUT_LOST: "The camera or a button missed that moment, so no card moves until the table says who won.",
    Reason.TABLE_DECIDED: "The table has the last word, and it gave this one away.",
    Reason.OTHER_PAIR_TAKEN: "Two pairs fitted the callout, so the one that the winner picked up counts.",
    Reason.CHALLENGE: "The chances to answer a challenge ran out, so the challenger takes the pile.",
}
NO_PROOF = "The slap won nothing, but a fine needs proof, and the camera was not sure of every card."
BY_THE_BOOK = "By the book, every mistaken slap costs a card, even before all the cards are down."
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
AMENDMENTS = {Reason.OTHER_PAIR_TAKEN: "Another pair was taken", Reason.MATCH: "As it now stands"}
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
    def __init__(self, setup: Setup, referee_button: bool = True) -> None:
        # A later release's log may hold a game that is not known here.
        self._setup, self._game = setup, GAMES.get(setup.game, DEFAULT_GAME)
        self._one_pile = MIDDLE in setup.spot_seats
        self._waits = WAITS | (WAITS_IN_THE_MIDDLE if self._one_pile else {})
        self._how = HOW_BY_BUTTON if referee_button else HOW_WITHOUT_BUTTON

    def tell(self, ruling: Ruling) -> str | None:
        match ruling:
            case Verdict():
                return self._verdict(ruling)
            case First(given_to=int(seat)):
                return f"{self._names(seat)} wins."
            case First(slaps=(first, second)):
                return self._tie(first, second)
            case First(slaps=slaps):
                return self._was_first(ruling, slaps[0].seat) + "."
            case rulings.RunnerUp(slap=slap, behind_ns=0):
                return f"{self._names(slap.seat)} was just as quick."
            case rulings.RunnerUp(slap=slap, behind_ns=behind_ns):
                gap = f"{behind_ns / MS:.0f}" if behind_ns >= MS else "less than 1"
                return f"{self._names(slap.seat)} was {gap} ms behind."
            case rulings.Amended(verdict=First() as race):
                return f"The table has decided. {self.tell(race)}"
            case rulings.Amended(verdict=Verdict() as verdict):
                why = AMENDMENTS.get(verdict.reason, "The table has decided")
                return f"{why}. {self._verdict(verdict)}"
            case rulings.Undone(verdict=number):
                return f"Verdict {number} is taken back."
            case rulings.Recounted():
                return "The counts are corrected."
            case rulings.Refused():
                return f"Nothing was changed: {why_refused(ruling)}."
            case rulings.Told(seat=seat, notice=Notice.COOLING_OFF) if self._one_pile:
                return f"{self._names(seat)} {Phrase.WAITS_FOR_PILE}"
            case rulings.Told(seat=seat, notice=notice):
                return NOTICES[notice].format(self._names(seat))
            case rulings.Waiting(wait=wait, seats=seats):
                who = self._names(*(seat for seat in seats if seat != MIDDLE))
                return _joined(self._waits[wait].format(who), self._how.get(wait, ""))
            case rulings.Asked(question=question):
                return str(QUESTIONS[question])
            case rulings.RoomTrouble(fault=fault):
                return str(ROOM_FAULTS[fault])
            case rulings.Turn(seat=seat, chances=int(chances)):
                return f"{self._names(seat)} has {chances} chance{'s' * (chances != 1)}."
            case rulings.Result(winners=winners, ending=ending):
                won = f"{self._names(*winners)} {'wins' if len(winners) == 1 else 'share'} the game!"
                return "Time is up. " * (ending is Ending.TIME_UP) + (won if winners else Phrase.NO_WINNER)
            case rulings.Reopened():
                return "The result is taken back."
        return None

    def headline(self, outcome: str, seats: Sequence[int]) -> str:
        return HEADLINES[outcome].format(self._names(*seats))

    def detail(self, ruling: Verdict | First) -> str:
        """What the page shows under the headline. Its picture names the cards, so this does not."""
        head_start = Phrase.HEAD_START * ruling.by_head_start
        if isinstance(ruling, First):
            return head_start
        match ruling.outcome:
            case Outcome.EARLY:
                return "Sit this round out."
            case Outcome.VOID:
                return f"{_capital(DOUBTS[ruling.reason])}. You decide."
            case Outcome.PLAY_ON:
                return f"{self._names(*ruling.seats)} wins nothing, and pays nothing."
            case Outcome.SLIP:
                return f"{_capital(self._why_wrong(ruling))}. {self._fine(ruling)}"
        close = Phrase.TOO_CLOSE * ruling.too_close
        return _joined(head_start, close, self._claim(ruling), self._spoils(ruling, name_cards=False))

    def take_label(self, ruling: Verdict | First) -> str | None:
        """What is to be done with the piles that were won, in one word."""
        if isinstance(ruling, First) or ruling.outcome not in (Outcome.WIN, Outcome.TIE):
            return None
        return "Clear" if ruling.spots and not ruling.takers else "Take"

    def rule(self, ruling: Verdict | First) -> str:
        """The rule that was applied, in one sentence."""
        window = self._setup.rules.tie_window_ms
        counting = ", counting head starts" * any(player.head_start_ms for player in self._setup.players)
        if isinstance(ruling, First):
            if ruling.given_to:
                return RULES[Reason.TABLE_DECIDED]
            return f"With no camera the first slap is named{counting}, and two within {window} ms tie."
        if ruling.reason is Reason.CARDS_ARRIVING and ruling.outcome is Outcome.SLIP:
            return BY_THE_BOOK
        if ruling.outcome is Outcome.PLAY_ON:
            return NO_PROOF
        if ruling.too_close:
            return "The buttons could not tell the slaps apart, so fewer cards come first, and then it is by lot."
        if ruling.reason in RULES:
            return RULES[ruling.reason]
        if ruling.outcome is Outcome.TIE:
            return f"Two slaps with the right callout share the win if they come within {window} ms{counting}."
        button = self._game.callouts.get(ruling.callout) if ruling.callout else None
        if button is None and ruling.outcome is Outcome.WIN:
            pattern_rule = self._game.wording.pattern_rules.get(ruling.pattern or "", "")
            return _joined(pattern_rule or self._claim(ruling), f"The first right slap wins{counting}.")
        if button is None:
            return "A slap when there is nothing to slap is a slip, and costs a card."
        needs = f"{button.label.rstrip('!')} needs {button.claims}"
        if ruling.outcome is Outcome.WIN:
            return f"{needs}, and the first slap with that callout wins{counting}."
        return f"{needs}, and no such pair was showing, so the slap costs a card."

    def _names(self, *seats: int) -> str:
        return listed(self._setup.player(seat).name for seat in seats) if seats else ""

    def _label(self, callout: Callout) -> str:
        return self._game.callouts[callout].label if callout in self._game.callouts else _capital(callout)

    def _tie(self, first: Slap, second: Slap) -> str:
        return f"{self._names(first.seat, second.seat)} tie, {(second.counts_ns - first.counts_ns) / MS:.1f} ms apart."

    def _was_first(self, ruling: Verdict | First, *seats: int) -> str:
        return f"{self._names(*seats)} {'was first, with the head start' if ruling.by_head_start else 'slapped first'}"

    def _verdict(self, verdict: Verdict) -> str:
        who = self._names(*verdict.seats)
        match verdict.outcome:
            case Outcome.EARLY:
                return f"{who} slapped too early, and sits this round out."
            case Outcome.VOID:
                first = f"{self._was_first(verdict, *verdict.seats)}, and the" if verdict.seats else "The"
                return f"Unsure: {DOUBTS[verdict.reason]}. {first} table decides."
            case Outcome.PLAY_ON:
                return f"Play on. {who} wins nothing and pays nothing: {DOUBTS[verdict.reason]}."
            case Outcome.SLIP:
                return f"{who} slips: {self._why_wrong(verdict)}. {self._fine(verdict)}"
            case Outcome.TIE:
                head = _joined(self._tie(*verdict.slaps), Phrase.HEAD_START * verdict.by_head_start)
            case _:
                head = f"{who} wins{', with the head start' * verdict.by_head_start}."
        close = f"{Phrase.TOO_CLOSE} {Phrase.FEWER_CARDS}" * verdict.too_close
        return _joined(head, close, self._claim(verdict), self._spoils(verdict, name_cards=True))

    def _claim(self, verdict: Verdict) -> str:
        if verdict.reason is Reason.CHALLENGE:
            return Phrase.NO_CHANCES
        if verdict.pattern:
            return game_words.shout(self._game, verdict.pattern)
        return self._label(verdict.callout) if verdict.callout else ""

    def _why_wrong(self, verdict: Verdict) -> str:
        if verdict.right_callout:
            return f"that pair needs {self._label(verdict.right_callout).rstrip('!')}"
        if verdict.reason is Reason.NO_CALLOUT:
            return "no callout"
        if verdict.reason is Reason.CARDS_ARRIVING:
            return "too early"
        if verdict.callout:
            return f"no {self._label(verdict.callout).rstrip('!')} pair"
        return self._game.wording.not_there.rstrip(".").lower() if self._one_pile else "no matching pair"

    def _fine(self, verdict: Verdict) -> str:
        if not verdict.spots:
            return "No card left to pay."
        return "One card under the pile." if self._one_pile else f"One card under pile {verdict.spots[0]}."

    def _payments(self, verdict: Verdict) -> Iterator[str]:
        for turn, seat in enumerate(verdict.seats):
            if payers := verdict.payers[turn :: len(verdict.seats)]:
                whom = f" {self._names(seat)}" if verdict.outcome is Outcome.TIE else ""
                yield f"{self._names(*payers)} {'pays' if len(payers) == 1 else 'each pay'}{whom} a card."

    def _spoils(self, verdict: Verdict, name_cards: bool) -> str:
        def piles(spots: Iterable[int]) -> str:
            tops = verdict.tops if name_cards else {}
            named = [f"{spot} ({tops[spot]})" if tops.get(spot) else str(spot) for spot in spots]
            return f"pile{'s' * (len(named) > 1)} {listed(named)}"

        if self._one_pile:
            return "Take the pile."
        if not verdict.spots:
            return Phrase.TAKE_YOURS
        if not verdict.takers:
            return " ".join([f"Put {piles(verdict.spots)} aside.", *self._payments(verdict)])
        if verdict.outcome is Outcome.WIN:
            return f"Take {piles(verdict.spots)}."
        shares = {
            seat: [s for s, t in zip(verdict.spots, verdict.takers, strict=True) if t == seat] for seat in verdict.seats
        }
        return " ".join(f"{self._names(seat)} takes {piles(spots)}." for seat, spots in shares.items() if spots)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
