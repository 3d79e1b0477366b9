"""A script, filmed at the virtual table and saved as a recording."""

import pytest

from device.decks import deck_store
from device.games.catalog import GAMES
from device.io.debounce import Edge
from device.pipeline.pipeline import Frame
from device.records.recordings import recorder
from device.sim.table import FPS, VirtualTable


def record_simulated(script, seed, folder):
    deck = deck_store.own_deck_for(game := GAMES[script.setup.game])
    table = VirtualTable(script, deck_store.load(deck, game), seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recorder, "WAITING_FRAMES", 10**6)
        patch.setattr(recorder, "CLOSE_WITHIN_S", 600)
        patch.setattr(recorder, "NICENESS", 0)
        saved = recorder.Recorder(folder, script.setup, table.homes, FPS, deck)
        for item in table.inputs():
            if isinstance(item, Frame):
                saved.frame(item.at_ns, item.picture)
            elif isinstance(item, Edge):
                saved.edge(item)
        saved.close()
    return folder
