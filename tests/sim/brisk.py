"""Games with a stacked pack, in which somebody wins every three or four seconds and hands are seldom off the table.

The poorest player always wins, so that the game goes on for as long as is wanted.
"""

from random import Random

from device.core.events import Button
from device.core.time import MS, SECOND
from device.decks.pack import FACES
from device.games.catalog import GAMES
from device.games.go_bananas.cards import USUAL_DECK
from device.games.setup import Player
from device.settings.pins import SEAT_COLOURS
from device.sim.players import QUICK, QUICK_MS, usual_setup
from device.sim.scorekeeper import calls_on
from device.sim.script import Errand, Push, Reach, Script

REACTION_MS, CALLOUT_MS = (400, 1100), (-180, 350)
CLOSE, BEHIND = 0.15, 0.4  # The shares of wins with a rival's slap just after, and with one well after.


def brisk_game(game, players, wins, seed):
    """Go Bananas!, Snap or Slapjack. The script's `record` has each win."""
    if game == "go-bananas":
        return _Brisk(usual_setup(players), seed).go_bananas(wins)
    return _Brisk(GAMES[game].setup([*map(Player, SEAT_COLOURS[:players])], len(FACES)), seed).one_pile(wins)


class _Brisk:
    def __init__(self, setup, seed):
        self._setup, self._rng, self._script = setup, Random(seed), Script(setup)
        self._hands = dict(zip(setup.seats, GAMES[setup.game].rulebook(setup).deal(), strict=True))
        self._piles = {spot: [] for spot in setup.spots}
        self._now_ns = SECOND

    def go_bananas(self, wins):
        setup, rng = self._setup, self._rng
        pack = [kind for kind, copies in USUAL_DECK.items() for _ in range(copies)]
        for number in range(1, wins + 1):
            # The biggest piles are won, or the players would run out of cards.
            pair = tuple(sorted(sorted(setup.spots, key=lambda spot: (-len(self._piles[spot]), rng.random()))[:2]))
            may_splat = number % 10 == 0
            while True:
                tops = dict(zip(setup.spots, rng.sample(pack, len(setup.spots)), strict=True))
                if list(calls := calls_on(tops)) == [pair] and (calls[pair] == "splat") == may_splat:
                    break
            flips = {spot: self._lay(setup.seat_at(spot), spot, card, self._ms(0, 200)) for spot, card in tops.items()}
            self._win(max(flips[spot].touch_ns for spot in pair), pair, calls[pair])
        return self._ended()

    def one_pile(self, wins):
        rng, pile, seat = self._rng, self._piles[1], 1
        for _ in range(wins):
            pack, height = rng.sample(FACES, len(FACES)), rng.choice((2, 2, 3))
            while len(pile) < height:
                card = next(card for card in pack if card not in pile and self._wins(card) == (len(pile) == height - 1))
                flip, seat = self._lay(seat, 1, card, 0), seat % len(self._hands) + 1
                self._now_ns += self._ms(600, 900)
            seat = self._win(flip.touch_ns, (1,), None)
        return self._ended()

    def _wins(self, card):
        wanted = ["jack"] if self._setup.game == "slapjack" else [top.split("-")[0] for top in self._piles[1][-1:]]
        return card.split("-")[0] in wanted

    def _ms(self, low, high):
        return round(self._rng.uniform(low, high) * MS)

    def _lay(self, seat, spot, card, after_ns):
        self._hands[seat] -= 1
        assert self._hands[seat] > 0
        self._piles[spot].append(card)
        touch_ns = self._now_ns + after_ns
        self._script.reaches.append(
            flip := Reach(Errand.FLIP, seat, spot, touch_ns, touch_ns + self._ms(250, 450), card)
        )
        return flip

    def _win(self, shown_ns, spots, callout):
        rng, hands = self._rng, self._hands
        winner, rival = sorted(hands, key=lambda seat: (hands[seat], rng.random()))[:2]
        self._claim(winner, slap_ns := shown_ns + self._ms(*QUICK_MS if rng.random() < QUICK else REACTION_MS), callout)
        if (luck := rng.random()) < CLOSE + BEHIND:
            self._claim(rival, slap_ns + (self._ms(12, 40) if luck < CLOSE else self._ms(40, 300)), callout)
        self._script.record.append({"type": "verdict", "outcome": "win", "seats": [winner]})
        touch_ns = slap_ns + self._ms(300, 400)
        for spot in spots:
            touch_ns += self._ms(400, 500)
            self._script.reaches.append(
                take := Reach(Errand.TAKE, winner, spot, touch_ns, touch_ns + self._ms(150, 200))
            )
            hands[winner] += len(self._piles[spot]) * (callout != "splat")
            self._piles[spot].clear()
        for seat in hands if callout == "splat" else ():
            hands[seat] -= 1
            hands[winner] += 1
        self._now_ns = take.leave_ns + self._ms(700, 900)
        return winner

    def _claim(self, seat, at_ns, callout):
        self._script.pushes.append(Push(seat, Button.SLAP, at_ns, self._ms(40, 160)))
        if callout:
            self._script.pushes.append(Push(seat, Button(callout), at_ns + self._ms(*CALLOUT_MS), self._ms(60, 180)))

    def _ended(self):
        self._script.end_ns = self._now_ns
        self._script.reaches.sort(key=lambda reach: reach.touch_ns)
        self._script.pushes.sort(key=lambda push: push.at_ns)
        return self._script
