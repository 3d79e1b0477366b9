import pytest

from tests.device.app.family import Family, remember_three


@pytest.fixture
def family(slapref, monkeypatch):
    return Family(slapref, monkeypatch)


@pytest.fixture
def regulars(family, home):
    """Three who have played before, at seats 1, 2 and 3."""
    remember_three()
    return family
