"""A game that Slapref does not have, added by the steps in docs/architecture.md and refereed from events.

Five Bells: players take turns to lay a card on their own pile. When the top cards add up to five, the first to ring
the bell takes every pile, and leads.
"""

import pytest

from device.core.events import Button, Hidden, Press, Shown, Taken, Undo
from device.core.rulings import Result, Ruling, Verdict
from device.core.rulings import Turn as TurnCalled
from device.core.time import MS
from device.games.catalog import GAMES
from device.games.game import Game, Wording
from device.games.rulebook import Match, Rulebook, Tempo, Turn
from device.games.setup import Player
from device.referee.referee import referee_for
from device.wording.ruling_text import RulingText

DECK = dict.fromkeys("1234", 6)


# Step 1: the rules. The order of play is the seat whose turn it is.
class FiveBells(Rulebook):
    first_order = 1

    def __init__(self, setup):
        super().__init__(setup, DECK)

    def turns(self, table):
        tempo = Tempo.WHEN_READY if table.round.interrupted or not table.round.number else Tempo.IN_TURN
        yield Turn(tuple((seat, seat) for seat in self.round_from(table.order)), tempo, table.round.last_card_ns)

    def after_card(self, table, seat, spot):
        return seat % len(self.setup.players) + 1

    def after_pickup(self, order, seat):
        return seat

    def matches(self, table):
        tops = {spot: int(card) for spot in self.setup.spots if (card := table.card(spot))}
        return [Match(tuple(tops), pattern="five", every_pile=True)] if sum(tops.values()) == 5 else []


# Step 2: what the rest of Slapref needs to know.
FIVE_BELLS = Game(
    name="five-bells",
    rules_version=1,
    wording=Wording(
        title="Five Bells",
        how_to_play="Take turns to lay a card on your own pile. Ring when the top cards add up to five.",
        how_to_win="The last player with cards wins.",
        patterns={"five": "Five!"},
        not_there="Not five.",
    ),
    rulebook=FiveBells,
    layout=lambda players: tuple(range(1, players + 1)),
    house_rules=("time_limit_s",),
    kinds=tuple(DECK),
    usual_deck=DECK,
    kind_of=lambda face, meaning: meaning if meaning in DECK else None,
)


@pytest.fixture(autouse=True)
def listed(monkeypatch):
    """Step 3: the catalogue."""
    monkeypatch.setitem(GAMES, FIVE_BELLS.name, FIVE_BELLS)


class Play:
    def __init__(self, cards=24):
        self.referee = referee_for(FIVE_BELLS.setup([Player("Ann"), Player("Ben"), Player("Cy")], cards))
        self.now_ns, self.said = 0, []

    def lay(self, seat, card, read=True):
        at_ns = self.wait(1000).now_ns
        self.referee.hear(Hidden(at_ns + 1, seat))
        kind = card if read else None
        self.referee.hear(Shown(at_ns + 200 * MS, seat, at_ns + 80 * MS, kind, kind, laid=0.999))
        return self

    def ring(self, seat, after_ms=700):
        self.referee.hear(Press(self.wait(after_ms).now_ns + 1, seat, Button.SLAP))
        return self

    def take(self, seat, *spots):
        for spot in spots:
            at_ns = self.wait(700).now_ns
            self.referee.hear(Hidden(at_ns + 1, spot))
            self.referee.hear(Taken(at_ns + 400 * MS, spot, at_ns + 300 * MS, seat))
        return self.wait(500)

    def wait(self, ms):
        self.now_ns += ms * MS
        self.said += [line for line in self.referee.advance(self.now_ns) if isinstance(line, Ruling)]
        return self

    def told(self, kind):
        return [ruling for ruling in self.wait(1600).said if isinstance(ruling, kind)]

    @property
    def verdicts(self):
        return [(verdict.outcome, *verdict.seats, verdict.draw_cards) for verdict in self.told(Verdict)]


def test_the_first_to_ring_takes_every_pile_and_leads():
    play = Play().lay(1, "4").lay(2, "2").lay(3, "2").lay(1, "1").ring(3).ring(1, after_ms=40)
    assert play.verdicts == [("win", 3, (6, 7, 11))]
    assert RulingText(play.referee.setup).tell(play.told(Verdict)[0]).startswith("Cy wins! Five! Take every pile.")
    play.take(3, 1, 2, 3).lay(3, "4").lay(1, "3")
    assert [turn.seat for turn in play.told(TurnCalled)] == [2, 3, 1, 2, 3, 1, 2]
    assert (play.referee.draw_cards, play.referee.piles) == ((5, 7, 10), {1: 1, 2: 0, 3: 1})


def test_a_wrong_ring_costs_a_card_and_can_be_undone():
    play = Play().lay(1, "4").lay(2, "2").ring(1)
    assert play.verdicts == [("slip", 1, (6, 7, 8))]
    play.referee.hear(Undo(play.now_ns + 1))
    assert play.wait(1).referee.draw_cards == (7, 7, 8)


def test_nobody_is_fined_over_a_card_that_could_not_be_read():
    assert Play().lay(1, "4").lay(2, "2", read=False).ring(1).verdicts == [("void", 1, (7, 7, 8))]


def test_the_last_player_with_cards_wins():
    play = Play(cards=3).lay(1, "4").lay(2, "1").ring(3).take(3, 1, 2).wait(4000)
    assert [(result.winners, result.draw_cards) for result in play.told(Result)] == [((3,), (0, 0, 3))]
