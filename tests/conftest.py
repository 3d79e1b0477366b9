import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from device.cli import main

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(autouse=True, scope="session")
def _never_the_real_home(tmp_path_factory):
    """Fixtures of wider scope are set up before `home` is."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SLAPREF_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """This test's own SLAPREF_HOME. It does not exist until something is saved."""
    folder = tmp_path_factory.mktemp("user") / "slapref"
    monkeypatch.setenv("SLAPREF_HOME", str(folder))
    return folder


@dataclass(frozen=True)
class Done:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def complaint(self):
        """The one line that a user's mistake gets, having checked that it is one line and that the command failed."""
        assert self.status != 0
        (line,) = self.err.splitlines()
        return line


@pytest.fixture
def slapref(capfd, monkeypatch):
    """Runs the real command, in this process. What C libraries print is caught too."""
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments):
        capfd.readouterr()
        monkeypatch.setattr(sys, "argv", ["slapref", *map(str, arguments)])
        try:
            main()
            status = 0
        except SystemExit as stop:
            status = stop.code or 0
        if isinstance(status, str):  # As the interpreter would.
            print(status, file=sys.stderr)
            status = 1
        return Done(status, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the photos and recordings in ../shared, which are not part of the repository")
    return SHARED
