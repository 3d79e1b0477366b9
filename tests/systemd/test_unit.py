import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

UNIT = (Path(__file__).parents[2] / "systemd/slapref.service").read_text()


def setting(name):
    (value,) = re.findall(rf"^{name}=(.*)$", UNIT, re.MULTILINE)
    return value


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_systemd_has_nothing_to_say_about_the_unit(tmp_path):
    unit = tmp_path / "slapref.service"
    unit.write_text(UNIT.replace("/opt/slapref/current/bin/slapref", sys.executable))  # It must exist.
    done = subprocess.run(["systemd-analyze", "verify", "--man=no", unit], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0
    assert "slapref" not in done.stdout + done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
@pytest.mark.parametrize("status", ["90", "0", "1", "ABRT", "TERM", ""])
def test_only_the_status_that_is_never_restarted_powers_the_pi_off(tmp_path, status):
    stand_in = tmp_path / "systemctl"  # The only program on the path.
    stand_in.write_text('#!/bin/sh\necho "$@"\n')
    stand_in.chmod(0o755)
    command = shlex.split(setting("ExecStopPost").removeprefix("+").replace("$$", "$"))
    assert " systemctl " in command[-1], "Named by its path, the real one would be run."
    said = subprocess.check_output(command, env={"PATH": str(tmp_path), "EXIT_STATUS": status}, text=True, timeout=60)
    assert said == ("--no-block poweroff\n" if status == setting("RestartPreventExitStatus") == "90" else "")
