"""The rig's scoring must be able to fail."""

from random import Random

import pytest

from tests.rigs.gpio.races import GAP_NS, plan, score

RACES, MOVES = plan(40, range(1, 6), Random(1))
EXACT = [stamp for race in RACES for stamp in race]


def test_the_plan_is_fair_close_and_bouncy():
    result = score(RACES, EXACT)
    assert result.passed
    assert result.wins == [8] * 5
    assert all(GAP_NS[0] <= loser[0] - winner[0] <= GAP_NS[1] for winner, loser in RACES)
    assert len(MOVES) > 4 * len(EXACT)


@pytest.mark.parametrize(
    ("presses", "measure"),
    [
        (EXACT[1:], "wrong"),
        ([(EXACT[1][0], EXACT[0][1]), *EXACT[1:]], "wrong"),
        ([*EXACT, EXACT[0]], "extra"),
        ([*EXACT[:-1], (EXACT[-1][0] + 101_000, EXACT[-1][1])], "gap_error_ms"),
        ([(at_ns + 20_000 * (seat == 3), seat) for at_ns, seat in EXACT], "favour_ms"),
    ],
    ids=["lost", "tied", "doubled", "late", "one seat slow"],
)
def test_each_kind_of_error_fails(presses, measure):
    result = score(RACES, presses)
    assert getattr(result, measure) > 0
    assert not result.passed
