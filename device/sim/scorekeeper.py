"""The simulator's own account of a game, with real cards in real piles.

It deliberately shares no logic with the referee, so that their agreeing means something.
"""

from collections import Counter, deque
from dataclasses import dataclass
from itertools import combinations

from device.games.setup import Setup
from device.sim.script import Line

MS = 1_000_000
Pair = tuple[int, int]


def call_for(one: str, other: str) -> str | None:
    (first, its_number), (second, number) = sorted(card.rpartition("-")[::2] for card in (one, other))
    suits = {first, second}
    if suits == {"fresh", "rotten"}:
        return "splat"
    if suits == {"blue", "red"} and its_number == number:
        return "bananas"
    monkeys = suits & {"blue", "red"}
    return "gator" if monkeys and ("wild" in suits or ("gator" in suits and its_number == number)) else None


def calls_on(tops: dict[int, str]) -> dict[Pair, str]:
    return {(a, b): call for a, b in combinations(sorted(tops), 2) if (call := call_for(tops[a], tops[b]))}


@dataclass(frozen=True)
class Attempt:
    seat: int
    at_ns: int
    call: str | None
    showing: dict[Pair, str]  # The matches in view at that instant.
    all_down: bool


@dataclass
class Spoils:
    """What the players must now do with their hands."""

    fines: list[tuple[int, int, str]]  # Seat, spot and card.
    piles: dict[int, int]  # Who picks up each spot's pile.


class Scorekeeper:
    def __init__(self, setup: Setup, deck: list[str]) -> None:
        self._setup, each = setup, len(deck) // len(setup.players)
        self.hands = {seat: deque(deck[(seat - 1) * each : seat * each]) for seat in setup.seats}
        self.piles: dict[int, list[str]] = {spot: [] for spot in setup.spots}
        self.record: list[Line] = []
        self.cooling: set[int] = set()
        self._slips: Counter[int] = Counter()

    @property
    def counts(self) -> list[int]:
        return [len(hand) for hand in self.hands.values()]

    def decided_ns(self, attempts: list[Attempt], claiming: list[int]) -> int | None:
        """When the round is won: everyone has either slapped or lost the chance of a tie."""
        first = min((attempt for attempt in attempts if self._pairs(attempt)), key=self._time, default=None)
        if first is None:
            return None
        level_ns, slapped_ns = (
            self._time(first) + self._setup.rules.tie_window_ms * MS,
            {a.seat: a.at_ns for a in attempts},
        )
        last_chance_ns = {seat: level_ns + self._setup.player(seat).head_start_ms * MS for seat in claiming}
        return max(level_ns, *(min(at_ns, slapped_ns.get(seat, at_ns)) for seat, at_ns in last_chance_ns.items()))

    def settle(self, attempts: list[Attempt], late: list[int], whim: float | None) -> Spoils:
        """The cards on the `late` spots are not down until after the round is won.

        With a `whim`, from 0 to 1, a sole winner takes that one of the pairs that fit, whatever they were told.
        """
        spoils, waiting = Spoils([], {}), list(attempts)
        while waiting:
            waiting.sort(key=lambda attempt: (self._time(attempt), len(self.hands[attempt.seat]), attempt.seat))
            attempt = waiting.pop(0)
            if self._pairs(attempt):
                self._award(attempt, waiting, late, spoils, whim)
                break
            if attempt.all_down:
                self._fine(attempt.seat, spoils)
            self._note("slip" if attempt.all_down else "early", [attempt.seat], counted=attempt.all_down)
        return spoils

    def finish(self, still_in: list[int]) -> None:
        winners = [seat for seat in still_in if len(self.hands[seat]) == max(self.counts)]
        self.record.append({"type": "result", "winners": winners, "draw_cards": self.counts})

    def _time(self, attempt: Attempt) -> int:
        return attempt.at_ns - self._setup.player(attempt.seat).head_start_ms * MS

    def _pairs(self, attempt: Attempt) -> list[Pair]:
        """Those that the attempt claims, the richest first."""
        pairs = sorted(attempt.showing, key=lambda pair: (-len(self.piles[pair[0]] + self.piles[pair[1]]), pair))
        call = (
            attempt.call if self._setup.player(attempt.seat).needs_callout or not pairs else attempt.showing[pairs[0]]
        )
        return [pair for pair in pairs if attempt.showing[pair] == call]

    def _fine(self, seat: int, spoils: Spoils) -> None:
        self._slips[seat] += 1
        if self._setup.rules.cool_off and self._slips[seat] > 2:
            self.cooling.add(seat)
        if self.hands[seat]:
            spot = next(spot for spot in self._setup.spots_of(seat) if self.piles[spot])
            self.piles[spot].insert(0, self.hands[seat].popleft())
            spoils.fines.append((seat, spot, self.piles[spot][0]))

    def _award(self, first: Attempt, later: list[Attempt], late: list[int], spoils: Spoils, whim: float | None) -> None:
        in_hand = {spot: self.piles[spot].pop() for spot in late}
        pairs = self._pairs(first)
        call, right = first.showing[pairs[0]], [attempt for attempt in later if self._pairs(attempt)]
        gaps = {attempt.seat: (self._time(attempt) - self._time(first)) / 1e6 for attempt in right}
        level = [a.seat for a in right if a.showing[self._pairs(a)[0]] == call]
        seats = [first.seat, *[seat for seat in level if gaps[seat] <= self._setup.rules.tie_window_ms][:1]]
        takes_all = call == "gator" and self._setup.rules.gator_takes_all
        spots = [spot for spot, pile in self.piles.items() if pile] if takes_all else list(pairs[0])
        if call == "splat":
            payers = [hand for seat, hand in self.hands.items() if hand and seat not in seats]
            for turn, hand in enumerate(payers):
                self.hands[seats[turn % len(seats)]].append(hand.popleft())
        taken = spots if whim is None or len(seats) > 1 or takes_all else list(pairs[int(whim * len(pairs))])
        # The verdict names the richest pair; the counts are mended when another is seen to go.
        surplus = sum(len(self.piles[spot]) for spot in spots) - sum(len(self.piles[spot]) for spot in taken)
        for turn, spot in enumerate(sorted(taken, key=lambda spot: -len(self.piles[spot]))):
            spoils.piles[spot] = seats[turn % len(seats)]
            self.hands[spoils.piles[spot]].extend(self.piles[spot] * (call != "splat"))
            self.piles[spot] = []
        self._note("tie" if len(seats) > 1 else "win", seats, callout=call, spots=spots)
        self.record[-1]["draw_cards"][first.seat - 1] += surplus * (call != "splat")
        for spot, card in in_hand.items():
            self.record[-1]["draw_cards"][self._setup.seat_at(spot) - 1] += 1
            self.piles[spot].append(card)
        for seat, gap in gaps.items():
            if seat not in seats and gap <= 1000:
                self.record.append({"type": "runner-up", "seat": seat, "behind_ms": round(gap, 3)})
        if taken != spots:
            self.record.append({"type": "amended", "seats": seats, "spots": taken, "draw_cards": self.counts})
        for spot, seat in spoils.piles.items():
            if self.piles[spot]:  # A late card has landed on a pile that a gator had already won.
                self.hands[seat].append(self.piles[spot].pop())
                self.record.append({"type": "recounted", "draw_cards": self.counts})

    def _note(self, outcome: str, seats: list[int], counted: bool = True, **more: object) -> None:
        counts = {"draw_cards": self.counts} if counted else {}
        self.record.append({"type": "verdict", "outcome": outcome, "seats": seats, **more, **counts})
