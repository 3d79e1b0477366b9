import pytest

from device.records import keeper


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    """So that a busy machine is not taken for a stalled disk, and no test waits for a retry."""
    monkeypatch.setattr(keeper, "COMMIT_S", 60)
    monkeypatch.setattr(keeper, "ANSWER_S", 60)
    monkeypatch.setattr(keeper, "RETRY_S", 0.01)
    monkeypatch.setattr(keeper, "CHORE_S", 0)
