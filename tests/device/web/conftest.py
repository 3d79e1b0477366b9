import pytest

from tests.device.play.family import remember_three
from tests.device.web.table import Table


@pytest.fixture
def new_table(monkeypatch):
    """Never switched on before. The test starts it."""
    table = Table(monkeypatch)
    yield table
    table.stop()


@pytest.fixture
def table(new_table):
    """In the lobby, with three who have played before at seats 1, 2 and 3."""
    remember_three()
    return new_table.start()


@pytest.fixture
def api(table):
    return table.client()
