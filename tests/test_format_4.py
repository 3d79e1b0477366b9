"""A club's events as the log first stored them. Every later release must open them whole, so never change the fixture.

It holds one that has a champion and a player who was later merged, and one that is still on and that someone has left.
"""

import shutil
from pathlib import Path

import pytest

from device.records.club import event_store
from device.records.club.rota import rota
from device.records.log.store import open_log
from device.settings.config import Config
from device.settings.home import log_file


@pytest.mark.parametrize("restored", [False, True], ids=["as stored", "from a backup of the box"])
def test_both_events_are_whole(home, slapref, tmp_path, restored):
    shutil.copytree(Path(__file__).parent / "fixtures" / "format-4" / "home", home)
    if restored:
        assert slapref("backup", tmp_path / "box.zip").status == 0
        shutil.rmtree(home)
        assert slapref("restore", tmp_path / "box.zip").status == 0
    with open_log(log_file()) as log:
        log.check()
        spring, summer, turns = event_store.read(log, 1), event_store.current(log), rota(log, Config(), [1, 2])
    assert (spring.name, spring.day.isoformat(), spring.champions) == ("Spring cup", "2027-01-04", ["Ada"])
    points = [(score.name, score.points) for score in spring.table]
    assert points == [("Ada", 24), ("Ben", 18), ("Maya", 18), ("王", 0), ("Élodie", 0)]
    assert (summer.name, len(summer.heats), summer.here) == ("Summer cup", 1, {"Ben", "Cy", "Dee"})
    assert turns.next == {1: "Dee", 3: "Cy"}
