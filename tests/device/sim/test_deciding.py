from contextlib import closing

import pytest

from device.core.rulings import Outcome, Reason, Slap, Undone, Verdict
from device.core.time import SECOND
from device.decks import deck_store
from device.games.catalog import GAMES
from device.games.setup import Player
from device.sim.open_table import OpenTable
from device.sim.script import Errand, Reach


@pytest.mark.parametrize("name", ["go-bananas", "snap"])
def test_the_players_wait_for_a_seated_visitor_to_decide_a_void(name, monkeypatch):
    game, deeds = GAMES[name], []
    deck = deck_store.load(deck_store.own_deck_for(game), game)
    setup = game.setup([Player("Ada"), Player("Ben")], deck.cards)
    monkeypatch.setattr(OpenTable, "do", lambda _, deed: deeds.append(deed))
    with closing(OpenTable(setup, deck, seed=1, visitor=1)) as table:

        def flips_between(since_s, until_s):
            deeds.clear()
            for tenth in range(10 * since_s, 10 * until_s):
                table.edges_until(tenth * SECOND // 10)
            return sum(isinstance(deed, Reach) and deed.errand is Errand.FLIP for deed in deeds)

        assert flips_between(0, 2)
        slap, counts = Slap(1, 2 * SECOND, 0, None, None, None), (20, 20)
        unsure = (Outcome.VOID, Reason.UNREAD_CARD)
        table.hear(Verdict(2 * SECOND, 1, 1, *unsure, (1,), None, (), (), (), counts, (slap,), {}))
        assert not flips_between(2, 12)
        table.hear(Undone(12 * SECOND, 1, counts))
        assert flips_between(12, 15)
