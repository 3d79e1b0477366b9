import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.device.app.family import remember_three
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


@pytest.fixture
def demo_link(tmp_path):
    """The demo in real time, as its own process."""
    command = [Path(sys.executable).with_name("slapref"), "demo", "--port", "0", "--players", "3", "--seed", "1"]
    printed, environment = tmp_path / "printed", os.environ | {"BROWSER": "true", "PYTHONUNBUFFERED": "1"}
    with printed.open("w") as output, subprocess.Popen(command, stdout=output, env=environment) as demo:
        try:
            yield Table.until(lambda: re.search(rb"(http://\S+)\n", printed.read_bytes()))[1].decode()
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0
