"""Real video of a dealer's hands, from ../shared."""

import re

import pytest

from device.core.events import Shown
from device.core.time import SECOND
from tests.device.cli.test_review import logged_lines


@pytest.mark.parametrize("clip", [1, 2])
def test_each_card_is_dated_from_when_a_player_could_read_it(slapref, shared, clip):
    folder = shared / "real-hands"
    (row,) = re.findall(rf"^\| {clip} \|(.+)\|", (folder / "SOURCE.md").read_text("utf-8"), re.MULTILINE)
    readable = {face: float(seconds) for face, seconds in re.findall(r"([\w-]+) (\d+\.\d+)", row)}
    assert slapref("teach", "real", "--from", folder / "teach").status == 0
    assert slapref("review", folder / "claims" / f"{clip}-bananas", "--deck", "real", "--log").status == 0
    dates = {line.face: line.since_ns / SECOND for line in reversed(logged_lines()) if isinstance(line, Shown)}
    assert dates == pytest.approx(readable, abs=0.1)
