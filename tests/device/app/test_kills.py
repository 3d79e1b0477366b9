import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="forks with the models loaded, which is only safe on Linux")
def test_a_game_that_is_killed_in_each_way_goes_on_with_nothing_lost(request):
    command = [sys.executable, "-m", "tests.benchmarks.kills", "--kills", "3"]
    done = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True)
    assert (done.returncode, done.stdout.count(" killed ")) == (0, 3), done.stdout + done.stderr
