import pytest

from tests.snapshots import FACES, face
from vision.reading.reader import Reader


@pytest.fixture(scope="session")
def reader():
    return Reader({name: [face(name)] for name in FACES})
