"""Games on one pile in the game's own words. Times are in milliseconds."""

from device.core.events import Button, Hidden, Press, Shown, Taken
from device.core.rulings import Ruling, Turn, Verdict
from device.core.time import MS
from device.decks.pack import SUITS
from device.referee.referee import referee_for
from tests.sim.pile_players import pile_setup


def _arrival(elsewhere):
    """As the camera gives it. With None, it cannot tell."""
    return {"elsewhere": bool(elsewhere), "laid": {True: 0.999, None: 0.5, False: 0.001}[elsewhere]}


class Play:
    def __init__(self, game, players=3, cards=52, head_starts_ms=None, **rules):
        self.referee = referee_for(pile_setup(game, players, cards, head_starts_ms, **rules))
        self.now_ms, self.rulings, self._laid, self._top = 0, [], 0, None

    def hear(self, *events):
        for event in events:
            self.referee.hear(event)
        return self

    def lay(self, *ranks, after=1000, face=None, hidden_for=50, read_in=100, elsewhere=True, might_be=()):
        """The clock stops at the last card's date. A rank of None is a card that cannot be read."""
        for rank in ranks:
            self.now_ms, self._laid = self.now_ms + after, self._laid + 1
            at_ns, self._top = self.now_ms * MS, (rank and (face or f"{rank}-{SUITS[self._laid % 4]}"), rank)
            shown = Shown(at_ns + read_in * MS, 1, at_ns, *self._top, might_be=might_be, **_arrival(elsewhere))
            self.hear(Hidden(at_ns - hidden_for * MS, 1), shown)
        return self

    def touch(self, after=1000, elsewhere=False):
        """A hand moves the pile, and leaves the same face on top."""
        self.now_ms += after
        at_ns = self.now_ms * MS
        return self.hear(
            Hidden(at_ns - 200 * MS, 1), Shown(at_ns + 50 * MS, 1, at_ns, *self._top, **_arrival(elsewhere))
        )

    def take(self, after=1500):
        self.now_ms += after
        at_ns = self.now_ms * MS
        return self.hear(Hidden(at_ns - 250 * MS, 1), Taken(at_ns + 50 * MS, 1, at_ns))

    def slap(self, *seats, after=400, apart=20):
        """The clock stops at the last slap."""
        for n, seat in enumerate(seats):
            self.now_ms += apart if n else after
            self.hear(Press(self.now_ms * MS, seat, Button.SLAP))
        return self

    def correct(self, correction, *details, after=1500):
        self.now_ms += after
        return self.hear(correction(self.now_ms * MS, *details)).wait(0)

    def wait(self, ms=1600):
        self.now_ms += ms
        self.rulings += [line for line in self.referee.advance(self.now_ms * MS) if isinstance(line, Ruling)]
        return self

    def said(self, kind):
        return [ruling for ruling in self.rulings if isinstance(ruling, kind)]

    @property
    def verdicts(self):
        return [(verdict.outcome.value, *verdict.seats) for verdict in self.said(Verdict)]

    @property
    def turns(self):
        return [(turn.seat, turn.chances) for turn in self.said(Turn)]

    @property
    def counts(self):
        return (*self.referee.draw_cards, self.referee.piles[1])
