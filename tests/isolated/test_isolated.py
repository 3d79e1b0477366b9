import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.device.speech.fetched import FETCHED_VOICE
from tests.device.web.browser.chromium import CHROMIUM, MISSING

HERE = Path(__file__).parent
# Nothing here can reach anything: the namespace has no interface but its own loopback.
UNSHARE = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
PATH = f"{os.environ['PATH']}:/usr/sbin"
CALL = re.compile(r"\d+ +(\w+)\((.*)")
CHANGES = ("mkdir", "rename", "link", "symlink", "mknod", "creat", "truncate", "unlink", "rmdir", "chmod")


def run(*command, **environment):
    for program in ("unshare", "ip", "strace"):
        if not shutil.which(program, path=PATH):
            pytest.skip("needs Linux, and: sudo apt install iproute2 strace")
    plain = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "PYTEST_"))}
    environment = plain | {"PATH": PATH, "PYTHONDONTWRITEBYTECODE": "1"} | environment
    if subprocess.run([*UNSHARE, "true"], env=environment, capture_output=True).returncode:
        pytest.skip("this user may not make a network namespace")
    done = subprocess.run(
        [*UNSHARE, *map(str, command)], env=environment, cwd=HERE.parents[1], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-3000:]
    return done.stdout


def test_what_crosses_a_network():
    assert re.search(r"^\d+ passed in", run(*PYTEST, HERE / "inside_network.py"), re.MULTILINE)


def test_a_phone_over_tls():
    if CHROMIUM is None:
        pytest.skip(MISSING)
    assert re.search(r"^\d+ passed in", run(*PYTEST, HERE / "inside_phone.py"), re.MULTILINE)


def sent_and_written(trace):
    """Every address that was connected or sent to, and every file that was changed, whether or not that worked."""
    addresses, files = set(), set()
    for call, rest in (found.groups() for found in map(CALL.match, trace.splitlines()) if found):
        if call in ("connect", "sendto", "sendmsg", "sendmmsg"):
            ports, hosts = re.findall(r"sin6?_port=htons\((\d+)\)", rest), re.findall(r'"([\da-f.:]+)"[,)]', rest)
            addresses |= {(hosts[-1], int(port)) for port in ports}
        elif call.startswith(CHANGES) or (call.startswith("open") and re.search("O_WRONLY|O_RDWR|O_CREAT", rest)):
            files |= {Path(folder or "", name) for folder, name in re.findall(r'(?:<([^>]*)>, )?"([^"]*)"', rest)}
    return addresses, files


def test_a_game_sends_nothing_and_writes_nothing_outside_the_data_folder(tmp_path):
    user, trace = tmp_path / "user", tmp_path / "trace"
    data = user / "slapref"
    user.mkdir()
    if FETCHED_VOICE:  # So that rendering a name is traced too.
        shutil.copytree(FETCHED_VOICE, data / FETCHED_VOICE.name)
    traced = ["strace", "--seccomp-bpf", "-fy", "-s", "0", "-e", "trace=%network,%file", "-o", trace]
    port = int(
        run(
            *traced, sys.executable, "-m", "tests.isolated.inside_game", HOME=str(user), SLAPREF_HOME=str(data)
        ).split()[-1]
    )
    addresses, files = sent_and_written(trace.read_text())
    assert addresses == {("127.0.0.1", port)}  # The test's own requests to the page.
    assert {data / "log.sqlite", data / "pictures/1/1.jpg"} < files
    assert {path for path in files if not (path.is_relative_to(data) or path.is_relative_to("/dev"))} == set()
    assert list(user.iterdir()) == [data]
