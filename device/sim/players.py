"""Simulated players: human reaction times, close races, and the mistakes that people make."""

import math
from collections.abc import Mapping
from random import Random

from device.core.events import Button
from device.core.time import MS, SECOND
from device.games.go_bananas.cards import USUAL_DECK
from device.games.house_rules import HouseRules
from device.games.setup import Player, Setup, usual_spots
from device.settings.pins import SEAT_COLOURS
from device.sim.scorekeeper import Attempt, Scorekeeper, Spoils, calls_on
from device.sim.script import Errand, Push, Reach, Script

CALLS = ("bananas", "gator", "splat")
# No camera can say on which side of a card's showing a slap this near it fell, so the players never slap then.
BLUR_NS = 200 * MS
QUICK, QUICK_MS = 0.15, (300, 400)  # This share of claims is made this soon after the card can be read.
STRAIGHTENS = 0.08  # This share of cards is shifted by a finger just after it has been laid.


def usual_setup(players: int, rules: HouseRules | None = None) -> Setup:
    spots = usual_spots(players)
    return Setup(tuple(map(Player, SEAT_COLOURS[:players])), spots, sum(USUAL_DECK.values()), rules or HouseRules())


def play(setup: Setup, seed: int, paces_ms: Mapping[int, float] | None = None) -> Script:
    """Given `paces_ms`, each seat keeps to that median reaction, and no race is made close on purpose."""
    return _Players(setup, Random(seed), paces_ms).play()


class _Players:
    def __init__(self, setup: Setup, rng: Random, paces_ms: Mapping[int, float] | None) -> None:
        self._setup, self._rng = setup, rng
        deck = [kind for kind, copies in USUAL_DECK.items() for _ in range(copies)]
        self._score = Scorekeeper(setup, rng.sample(deck, setup.cards))
        self._script = Script(setup, record=self._score.record)
        self._pace_ms = {seat: rng.uniform(650, 1050) + setup.player(seat).head_start_ms for seat in setup.seats}
        self._pace_ms |= paces_ms or {}
        self._close_races = paces_ms is None
        self._pair_unclaimed = False

    def _ms(self, low: float, high: float) -> int:
        return round(self._rng.uniform(low, high) * MS)

    def play(self) -> Script:
        now_ns, limit_ns, still_in = SECOND, math.inf, list(self._setup.seats)
        while len(holding := [seat for seat, hand in self._score.hands.items() if hand]) > 1:
            if abs(now_ns - limit_ns) < SECOND:  # Nobody could say whether this flip beat the clock.
                now_ns += 2 * SECOND
            if now_ns > limit_ns:
                break
            if self._setup.rules.time_limit_s and limit_ns == math.inf:
                limit_ns = now_ns + self._setup.rules.time_limit_s * SECOND
            now_ns, still_in = self._round(now_ns, holding), holding
        self._score.finish(still_in)
        self._script.end_ns = now_ns + 5 * SECOND
        self._script.reaches.sort(key=lambda reach: reach.touch_ns)
        self._script.pushes.sort(key=lambda push: push.at_ns)
        return self._script

    def _round(self, now_ns: int, seats: list[int]) -> int:
        rng, score = self._rng, self._score
        flips = self._flip(now_ns, seats)
        shows_ns = {spot: now_ns for spot, pile in score.piles.items() if pile} | {f.spot: f.touch_ns for f in flips}
        for flip in flips:  # The other pile of a player with one card left is in doubt until that card is down.
            for spot in self._setup.spots_of(flip.seat):
                if spot in shows_ns and all(other.spot != spot for other in flips):
                    shows_ns[spot] = flip.touch_ns
        matches = calls_on({spot: score.piles[spot][-1] for spot in shows_ns})
        down_ns = max(flip.touch_ns for flip in flips)
        claiming, score.cooling = [seat for seat in seats if seat not in score.cooling], set()
        while True:
            attempts = []
            for seat, at_ns, call in self._slaps(claiming, flips, matches, shows_ns):
                showing = {pair: its for pair, its in matches.items() if all(shows_ns[spot] < at_ns for spot in pair)}
                showing = showing if at_ns > min(flip.touch_ns for flip in flips) else {}
                attempts.append(Attempt(seat, at_ns, call, showing, at_ns > down_ns))
            decided_ns = score.decided_ns(attempts, claiming)
            if decided_ns is None or not any(self._in_the_air(flip, decided_ns, matches) for flip in flips):
                break
        for attempt in attempts:
            self._press(attempt.seat, attempt.at_ns, attempt.call)
        late = [flip.spot for flip in flips if decided_ns is not None and flip.touch_ns > decided_ns]
        # Taking another pair than the one named is left out of a last round, which may end before the piles go.
        wilful = (
            rng.random() < 0.15 and min(score.counts[s - 1] for s in seats) > 2 and not self._setup.rules.time_limit_s
        )
        spoils = score.settle(attempts, late, rng.random() if wilful else None)
        self._pair_unclaimed = bool(matches) and not spoils.piles
        quiet_ns = max([self._straighten(flips), *(attempt.at_ns + self._ms(700, 900) for attempt in attempts)])
        return max(self._tidy(quiet_ns, spoils) + self._ms(900, 1300), down_ns + self._ms(1900, 2500))

    def _in_the_air(self, flip: Reach, decided_ns: int, matches: dict[tuple[int, int], str]) -> bool:
        """Whether a round won now has no one right count: is this card down, and if it is a last one, was it paid?"""
        could_be_paid = "splat" in matches.values() and not self._score.hands[flip.seat]
        return decided_ns < flip.touch_ns + BLUR_NS and (could_be_paid or decided_ns > flip.touch_ns - BLUR_NS)

    def _flip(self, now_ns: int, seats: list[int]) -> list[Reach]:
        flips = []
        for seat in seats:
            hand, spots = self._score.hands[seat], self._setup.spots_of(seat)
            lag_ns = self._ms(400, 800) if self._rng.random() < 0.03 else self._ms(0, 180)
            for spot in sorted(self._rng.sample(spots, min(len(spots), len(hand)))):
                touch_ns = now_ns + lag_ns + self._ms(0, 50)
                self._score.piles[spot].append(card := hand.popleft())
                flips.append(Reach(Errand.FLIP, seat, spot, touch_ns, touch_ns + self._ms(300, 600), card))
        self._script.reaches += flips
        return flips

    def _straighten(self, flips: list[Reach]) -> int:
        """Returns when all the hands have left."""
        reaches = list(flips)
        for flip in flips:
            if self._rng.random() < STRAIGHTENS:
                touch_ns = flip.clear_ns + self._ms(150, 300)
                reaches.append(Reach(Errand.SQUARE, flip.seat, flip.spot, touch_ns, touch_ns + self._ms(100, 250)))
        self._script.reaches += reaches[len(flips) :]
        return max(reach.clear_ns for reach in reaches) + self._ms(100, 300)

    def _slaps(
        self, seats: list[int], flips: list[Reach], matches: dict[tuple[int, int], str], shows_ns: dict[int, int]
    ) -> list[tuple[int, int, str | None]]:
        rng, slaps = self._rng, []
        first_ns = min(flip.touch_ns for flip in flips)
        rival_ns = None
        for seat in rng.sample(seats, len(seats)):
            luck, head_start_ns = rng.random(), self._setup.player(seat).head_start_ms * MS
            reaction_ns = round(max(300, self._pace_ms[seat] * math.exp(rng.gauss(0, 0.2))) * MS)
            if rng.random() < QUICK and self._close_races:
                reaction_ns = self._ms(*QUICK_MS)
            call: str | None = rng.choice(CALLS)
            if luck < 0.008 and not self._pair_unclaimed and not self._any_pair_without(flips, matches):
                slaps.append((seat, first_ns - self._ms(120, 150), call))  # Too eager to wait for the cards.
                continue
            if matches and luck < 0.85:
                pair = rng.choice(list(matches))
                seen_ns = max(first_ns, *(shows_ns[spot] for spot in pair))
                call = matches[pair] if rng.random() < 0.94 else rng.choice([None, *CALLS])
                at_ns = seen_ns + reaction_ns
                if rival_ns is not None and rng.random() < 0.2 and self._close_races:
                    at_ns = max(rival_ns + head_start_ns + self._ms(-30, 30), seen_ns + 300 * MS)
            elif luck > 0.985:
                at_ns = first_ns + 200 * MS + reaction_ns  # Saw a pair that is not there.
            else:
                continue
            for flip in sorted(flips, key=lambda flip: flip.touch_ns):
                if abs(at_ns - flip.touch_ns) < BLUR_NS:
                    at_ns = flip.touch_ns + BLUR_NS + self._ms(0, 40)
            at_ns += seat  # Equal times are settled by lot, which the players could not foresee.
            rival_ns = at_ns - head_start_ns
            slaps.append((seat, at_ns, call))
        return slaps

    @staticmethod
    def _any_pair_without(flips: list[Reach], matches: dict[tuple[int, int], str]) -> bool:
        """Whether old piles match each other, so that even a slap before the cards show could be right."""
        return any(not {flip.spot for flip in flips} & set(pair) for pair in matches)

    def _press(self, seat: int, at_ns: int, call: str | None) -> None:
        rng, pushes = self._rng, self._script.pushes
        pushes.append(Push(seat, Button.SLAP, at_ns, self._ms(40, 160)))
        if rng.random() < 0.05:  # Once more, for emphasis.
            pushes.append(Push(seat, Button.SLAP, at_ns + self._ms(220, 300), self._ms(40, 100)))
        if call and self._setup.player(seat).needs_callout:
            call_ns = at_ns + min(self._ms(-180, 350), self._setup.rules.callout_window_ms * MS)
            pushes.append(Push(seat, Button(call), call_ns, self._ms(60, 180)))
            if rng.random() < 0.05:  # A change of mind, too late to count.
                other = Button(rng.choice([its for its in CALLS if its != call]))
                pushes.append(Push(seat, other, max(at_ns, call_ns) + self._ms(30, 120), self._ms(60, 120)))

    def _tidy(self, now_ns: int, spoils: Spoils) -> int:
        errands = [(Errand.TUCK, *fine) for fine in spoils.fines]
        errands += [(Errand.TAKE, seat, spot, "") for spot, seat in spoils.piles.items()]
        untidy = [spot for spot, pile in self._score.piles.items() if len(pile) > 2]
        if untidy and self._rng.random() < 0.08:
            spot = self._rng.choice(untidy)
            errands.append((Errand.SQUARE, self._setup.seat_at(spot), spot, ""))
        for errand, seat, spot, card in errands:
            touch_ns = now_ns + self._ms(300, 400)
            now_ns = touch_ns + self._ms(150, 260)
            self._script.reaches.append(Reach(errand, seat, spot, touch_ns, now_ns, card or None))
            now_ns += 200 * MS
        return now_ns
