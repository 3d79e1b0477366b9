"""Where the real cards are, as players move them on the referee's word. Piles and hands are listed from the bottom."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import cycle
from random import Random

from device.core.events import Callout
from device.core.rulings import Verdict
from device.decks.printable import COUNTS
from device.games.setup import Setup
from device.sim.script import Errand

Errands = list[tuple[Errand, int, int, str | None]]  # What a hand must do, whose it is, the spot, and the card it has.


@dataclass
class _Parcel:
    cards: list[str]
    source: list[str]
    target: list[str]
    spot: int = 0  # If it was that spot's pile.

    def send(self, target: list[str]) -> None:
        """As many cards as it held, since those very ones may have been played by now."""
        moved = self.target[: len(self.cards)]
        del self.target[: len(moved)]
        target[:0] = self.cards if len(moved) == len(self.cards) else moved
        self.target = target


class Pack:
    def __init__(self, setup: Setup, rng: Random) -> None:
        self._setup, self._rng = setup, rng
        deck = rng.sample([kind for kind, copies in COUNTS.items() for _ in range(copies)], setup.cards)
        each = len(deck) // len(setup.players)
        self.hands = {seat: deck[(seat - 1) * each : seat * each] for seat in setup.seats}
        self.piles: dict[int, list[str]] = {spot: [] for spot in setup.spots}
        self.box = deck[each * len(setup.players) :]
        self._moved: defaultdict[int, list[_Parcel]] = defaultdict(list)  # By verdict.

    @property
    def holding(self) -> list[int]:
        return [seat for seat, hand in self.hands.items() if hand]

    @property
    def tops(self) -> dict[int, str]:
        return {spot: pile[-1] for spot, pile in self.piles.items() if pile}

    def flip(self, seat: int, spot: int) -> str:
        self.piles[spot].append(card := self.hands[seat].pop())
        return card

    def fine(self, verdict: Verdict) -> Errands:
        (seat,) = verdict.seats
        if not (verdict.spots and self.hands[seat]):
            return []
        (spot,) = verdict.spots
        return [(Errand.TUCK, seat, spot, self._pay(verdict, seat, self.piles[spot]))]

    def award(self, verdict: Verdict, spots: tuple[int, ...]) -> Errands:
        """For an amended verdict, piles that have been picked up already are handed on."""
        self._repay(verdict.number)
        parcels, takers, errands = self._moved[verdict.number], dict(zip(spots, verdict.takers, strict=False)), []
        for spot in () if parcels else spots:
            if pile := self.piles[spot]:
                parcels.append(_Parcel(pile[:], pile, pile, spot))
                errands.append((Errand.TAKE, takers.get(spot, verdict.seats[0]), spot))
        for parcel in parcels:
            taker = takers.get(parcel.spot, verdict.seats[0])
            parcel.send(self.box if verdict.callout is Callout.SPLAT else self.hands[taker])
        for payer, seat in zip(verdict.payers, cycle(verdict.seats)):
            if self.hands[payer]:
                self._pay(verdict, payer, self.hands[seat])
        return [(*errand, None) for errand in errands]

    def undo(self, number: int) -> Errands:
        """Cards slid back under a pile that has since been played on need no reach: nothing shows."""
        self._repay(number)
        errands: Errands = []
        for parcel in self._moved.pop(number, []):
            bare = not parcel.source
            parcel.send(parcel.source)
            if bare and parcel.source:
                errands.append((Errand.PUT_BACK, self._setup.seat_at(parcel.spot), parcel.spot, parcel.source[-1]))
        return errands

    def sweep(self, spot: int, seat: int) -> None:
        self.hands[seat][:0] = self.piles[spot]
        self.piles[spot].clear()

    def make_up(self, seat: int, cards: int) -> None:
        hand = self.hands[seat]
        while len(hand) > max(0, cards):
            self.box.append(hand.pop(0))
        while len(hand) < cards:
            hand.insert(0, self.box.pop() if self.box else self._rng.choice(list(COUNTS)))

    def _pay(self, verdict: Verdict, seat: int, target: list[str]) -> str:
        target.insert(0, card := self.hands[seat].pop())
        self._moved[verdict.number].append(_Parcel([card], self.hands[seat], target))
        return card

    def _repay(self, number: int) -> None:
        for parcel in self._moved[number]:
            # A penalty card that is all there is of a pile stays, since taking it would bare the spot.
            if not parcel.spot and (len(parcel.target) > 1 or any(parcel.target is it for it in self.hands.values())):
                parcel.send(parcel.source)
        self._moved[number] = [parcel for parcel in self._moved[number] if parcel.spot]
