"""The openings of rendered games that are hard to watch, each in its own way."""

from itertools import takewhile

import pytest

from device.core.time import SECOND
from device.decks import deck_store
from device.pipeline.pipeline import Frame, Pipeline
from device.sim.players import play, usual_setup
from device.sim.table import VirtualTable
from tests.moves import compare, reported_moves, scripted_moves
from vision.reading.reader import Reader


@pytest.mark.parametrize(
    ("seed", "until_s"),
    [
        pytest.param(15111, 19.6, id="a printed box that is like a card's art"),
        pytest.param(15003, 18.3, id="a hand passes a bare printed spot"),
    ],
)
def test_every_card_and_pick_up_is_seen_at_its_time(seed, until_s):
    deck, script = deck_store.load(deck_store.OWN_DECK), play(usual_setup(2 + seed % 5), seed)
    table = VirtualTable(script, deck, seed, None)
    inputs = takewhile(lambda it: not isinstance(it, Frame) or it.at_ns < until_s * SECOND, table.inputs())
    game = Pipeline(script.setup, table.homes, Reader(deck.pictures), deck.kinds)
    seen = reported_moves([line for lines in game.feed(inputs) for line in lines])
    compared = compare([move for move in scripted_moves(script.reaches) if move.seconds < until_s - 0.2], seen)
    assert (compared.unseen, compared.invented) == ([], [])
