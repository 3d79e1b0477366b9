"""The rig's scoring must be able to fail."""

from dataclasses import replace
from random import Random

import pytest

from tests.rigs.kernel.races import GAP_NS, USB_GAP_NS, USB_RACE_NS, plan, polled, score, score_usb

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


def test_a_polled_device_reports_only_what_it_finds_at_each_poll():
    moves = [(1, 1, True), (2, 1, False), (3, 2, True), (11, 1, True), (12, 3, True), (31, 2, False), (32, 2, True)]
    assert list(polled(moves, {1: 0, 2: 4}, poll_ns=10, phase_ns=5)) == [(5, 16), (15, 17)]


def test_usb_scoring_fails_a_wrong_winner_and_a_favoured_seat():
    races, _ = plan(48, range(1, 5), Random(1), USB_GAP_NS, USB_RACE_NS)
    exact = [stamp for race in races for stamp in race]
    assert score_usb(races, exact, 10).passed
    assert not score_usb(races, [(at_ns + 2_000_000 * (seat == 3), seat) for at_ns, seat in exact], 10).passed
    assert not replace(score_usb(races, exact, 10), wins=[78, 63, 52, 47]).passed
    winner, loser = max(races, key=lambda race: race[1][0] - race[0][0])
    late = [(loser[0] + 11_000_000, stamp[1]) if stamp == winner else stamp for stamp in exact]
    assert score_usb(races, late, 10).wrong == 1
