import pytest

from device.play.memory import Memory
from tests.device.play.family import CARD, PLACES, SIZE, Family


@pytest.fixture
def family(slapref, monkeypatch):
    return Family(slapref, monkeypatch)


@pytest.fixture
def regulars(family, home):
    """Three who have played before, at seats 1, 2 and 3."""
    homes = [(x / SIZE[0], y / SIZE[1]) for x, y in list(PLACES.values())[:3]]
    Memory(deck="slapref", seats=[1, 2, 3], homes=homes, card_length=CARD, frame_size=SIZE).save()
    return family
