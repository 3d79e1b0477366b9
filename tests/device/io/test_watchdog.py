import socket
import sys
import uuid
from contextlib import closing, suppress

import pytest

from device.io.watchdog import Watchdog

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")
SECOND = 1_000_000_000


@pytest.fixture(params=["path", "abstract"])
def systemd(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # A socket's whole path must be short.
    name = "/proc/self/cwd/notify" if request.param == "path" else f"@{uuid.uuid4()}"
    monkeypatch.setenv("NOTIFY_SOCKET", name)
    monkeypatch.setenv("WATCHDOG_USEC", "8000000")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(name.replace("@", "\0"))
        listener.setblocking(False)
        yield listener


@pytest.fixture
def watchdog(systemd):
    with closing(Watchdog()) as it:
        yield it


def heard(systemd):
    messages = []
    with suppress(BlockingIOError):
        while True:
            messages.append(systemd.recv(4096).decode())
    return messages


def test_a_life_from_start_to_stop(systemd, watchdog):
    watchdog.ready()
    watchdog.status("Zoë wins.\nREADY=0")
    watchdog.status("Zoë wins. READY=0")
    watchdog.stopping()
    assert watchdog.supervised
    assert heard(systemd) == ["READY=1", "STATUS=Zoë wins. READY=0", "STOPPING=1"]


def test_it_is_fed_four_times_a_timeout_however_often_the_loop_turns(systemd, watchdog):
    for now_ns in range(0, 8 * SECOND, SECOND // 100):
        watchdog.feed(now_ns)
    assert heard(systemd) == ["WATCHDOG=1"] * 4


def test_a_full_socket_holds_nothing_up_and_feeding_is_tried_again(systemd, watchdog):
    for _ in range(5000):
        watchdog.ready()
    watchdog.feed(SECOND)
    assert "WATCHDOG=1" not in heard(systemd)
    watchdog.feed(SECOND + 1)
    assert heard(systemd) == ["WATCHDOG=1"]


def test_a_unit_with_no_watchdog_is_not_fed(systemd, monkeypatch):
    monkeypatch.delenv("WATCHDOG_USEC")
    with closing(Watchdog()) as watchdog:
        watchdog.feed(SECOND)
        watchdog.ready()
    assert heard(systemd) == ["READY=1"]


def test_without_systemd_nothing_is_sent(systemd, monkeypatch):
    monkeypatch.delenv("NOTIFY_SOCKET")
    with closing(Watchdog()) as watchdog:
        watchdog.ready()
        watchdog.feed(SECOND)
        watchdog.status("Playing")
        watchdog.stopping()
    assert not watchdog.supervised
    assert heard(systemd) == []
