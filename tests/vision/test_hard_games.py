"""Stretches of rendered games that are hard to watch, each in its own way."""

from contextlib import closing
from itertools import count, takewhile

import pytest

from device.core.time import SECOND
from device.decks import deck_store
from device.pipeline.pipeline import EdgesReported, Frame, Pipeline
from device.sim.players import play, usual_setup
from device.sim.table import FPS, VirtualTable
from tests.moves import compare, reported_moves, scripted_moves
from vision.reading.reader import Reader


def frames_alone(table, from_s):
    for number in count(round(from_s * FPS)):
        now_ns = number * SECOND // FPS
        yield from (EdgesReported(now_ns), Frame(now_ns, table.frame(now_ns)))


def mistakes(seed, from_s, until_s):
    """The moves that were not seen or were invented. Only an opening has its presses."""
    deck, script = deck_store.load(deck_store.OWN_DECK), play(usual_setup(2 + seed % 5), seed)
    with closing(VirtualTable(script, deck, seed, None)) as table:
        game = Pipeline(script.setup, table.homes, Reader(deck.pictures), deck.kinds)
        inputs = frames_alone(table, from_s) if from_s else table.inputs()
        inputs = takewhile(lambda it: not isinstance(it, Frame) or it.at_ns < until_s * SECOND, inputs)
        seen = reported_moves([line for lines in game.feed(inputs) for line in lines])
    compared = compare([move for move in scripted_moves(script.reaches) if from_s < move.seconds < until_s - 0.2], seen)
    return [*compared.unseen, *compared.invented]


@pytest.mark.parametrize(
    ("seed", "until_s"),
    [
        pytest.param(15111, 19.6, id="a printed box that is like a card's art"),
        pytest.param(15003, 18.3, id="a hand passes a bare printed spot"),
        pytest.param(15309, 12.5, id="a sliver of a pushed card's old place shows beside a hand"),
    ],
)
def test_every_card_and_pick_up_of_an_opening_is_seen_at_its_time(seed, until_s):
    assert mistakes(seed, 0, until_s) == []


@pytest.mark.parametrize(
    ("seed", "spot", "from_s", "until_s"),
    [
        pytest.param(15212, 4, 40.57, 44.6, id="a card skids over its twin and pushes it"),
        pytest.param(15210, 4, 69, 71.9, id="a hand hides where the card that it pushed had lain"),
        pytest.param(15209, 6, 190.7, 195.2, id="a card lands where fingers had hidden the last one"),
    ],
)
def test_one_pile_is_followed_through_a_hard_moment(seed, spot, from_s, until_s):
    """The watcher joins a game that has begun, so its first reports and the other piles are left out."""
    assert [move for move in mistakes(seed, from_s, until_s) if move.spot == spot and move.seconds > from_s + 0.5] == []
