from contextlib import closing
from dataclasses import replace

from device.core.events import Button, Undo
from device.core.rulings import Outcome, Ruling, Verdict
from device.core.time import MS, SECOND
from device.decks import deck_store
from device.pipeline.pipeline import EdgesReported, Frame, Pipeline
from device.settings.home import OWN_DECK
from device.sim.open_table import OpenTable
from device.sim.players import usual_setup
from device.sim.scorekeeper import calls_on
from vision.reading.reader import Reader


def test_a_quick_visitor_wins_and_the_table_follows_that_and_its_undoing():
    deck, setup = deck_store.load(OWN_DECK), replace(usual_setup(4), cards=24)
    with closing(OpenTable(setup, deck, seed=3, visitor=2)) as table:
        game, pack, verdicts = Pipeline(setup, table.homes, Reader(deck.pictures), deck.kinds), table.family.pack, []
        times_ns = iter(range(0, 40 * SECOND, 66 * MS))

        def play_until(done):
            for now_ns in times_ns:
                for item in (*table.edges_until(now_ns), EdgesReported(now_ns), Frame(now_ns, table.frame(now_ns))):
                    for ruling in (line for line in game.take(item) if isinstance(line, Ruling)):
                        table.hear(ruling)
                        verdicts.extend([ruling] * isinstance(ruling, Verdict))
                if done():
                    return now_ns
            raise AssertionError("the table never got there")

        now_ns = play_until(lambda: game.referee.tops == pack.tops and calls_on(pack.tops))
        tops = pack.tops
        table.push(Button(next(iter(calls_on(tops).values()))), now_ns)
        table.push(Button.SLAP, now_ns + 10 * MS)
        now_ns = play_until(lambda: len(game.referee.tops) == 2)
        assert (verdicts[-1].outcome, verdicts[-1].seats) == (Outcome.WIN, (2,))
        assert tuple(map(len, pack.hands.values())) == game.referee.draw_cards

        game.take(Undo(now_ns + 1))
        play_until(lambda: game.referee.tops == tops)
        assert tuple(map(len, pack.hands.values())) == game.referee.draw_cards
        assert [len(its) for its in pack.piles.values()] == [game.referee.piles[spot] for spot in setup.spots]
