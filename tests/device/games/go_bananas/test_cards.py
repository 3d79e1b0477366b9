"""Which two cards make a pair."""

from itertools import product

import pytest

from device.games.go_bananas.cards import KINDS, USUAL_DECK, pairs_on
from tests.device.games.go_bananas.play import Table

# B is Go Bananas!, G is Gotcha Gator! and S is Splat! The columns are in the order of the rows.
PAIRS = """
red-1          . . . .  B . . .  G . . .  G  . .
red-2          . . . .  . B . .  . G . .  G  . .
red-3          . . . .  . . B .  . . G .  G  . .
red-4          . . . .  . . . B  . . . G  G  . .
blue-1         B . . .  . . . .  G . . .  G  . .
blue-2         . B . .  . . . .  . G . .  G  . .
blue-3         . . B .  . . . .  . . G .  G  . .
blue-4         . . . B  . . . .  . . . G  G  . .
gator-1        G . . .  G . . .  . . . .  .  . .
gator-2        . G . .  . G . .  . . . .  .  . .
gator-3        . . G .  . . G .  . . . .  .  . .
gator-4        . . . G  . . . G  . . . .  .  . .
wild-gator     G G G G  G G G G  . . . .  .  . .
fresh-banana   . . . .  . . . .  . . . .  .  . S
rotten-banana  . . . .  . . . .  . . . .  .  S .
"""
ROWS = {kind: marks for kind, *marks in map(str.split, PAIRS.strip().splitlines())}
CALLOUTS = {"B": "bananas", "G": "gator", "S": "splat", ".": None}


def callout_for(one, other):
    return pairs_on({1: one, 2: other}).get((1, 2))


def test_the_usual_deck_has_these_fifteen_kinds():
    assert list(USUAL_DECK) == list(ROWS)


@pytest.mark.parametrize("one", ROWS)
def test_every_pair_of_kinds_wins_with_its_own_callout_and_no_other(one):
    for other, mark in zip(ROWS, ROWS[one], strict=True):
        assert callout_for(one, other) == CALLOUTS[mark], other
        for callout in ("bananas", "gator", "splat"):
            table = Table(players=2, each=2).next_round(f"{one} gator-9 {other} gator-9").claim(1, callout)
            assert table.listen() == ["win 1 takes 1+3" if callout == CALLOUTS[mark] else "slip 1"], (other, callout)


@pytest.mark.parametrize("number", range(5, 10))
def test_higher_numbers_pair_in_the_same_way(number):
    red, blue, gator = f"red-{number}", f"blue-{number}", f"gator-{number}"
    expected = {
        (red, blue): "bananas",
        (red, gator): "gator",
        (blue, gator): "gator",
        (red, "wild-gator"): "gator",
        (blue, "wild-gator"): "gator",
    }
    for one, other in product((red, blue, gator), KINDS):
        callout = expected.get((one, other)) or expected.get((other, one))
        assert callout_for(one, other) == callout_for(other, one) == callout, (one, other)


def test_an_unknown_card_pairs_with_nothing():
    assert {callout_for(None, kind) for kind in (None, *KINDS)} == {None}
