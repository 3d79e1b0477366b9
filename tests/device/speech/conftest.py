import sys

import pytest

# Notes what it is asked, then hums a tenth of a second for each letter, with silence at both ends.
ESPEAK = """\
import json, math, os, struct, sys, wave
text = sys.stdin.buffer.read().decode().removesuffix("\\n")
with open({calls!r}, "a") as calls:
    print(json.dumps([text, os.nice(0)]), file=calls)
if {fails}:
    sys.exit("out of order")
hum = [round(3000 * math.sin(n / 4)) for n in range(800 * len(text))]
with wave.open(sys.stdout.buffer, "wb") as sound:
    sound.setparams((1, 2, 8000, 0, "NONE", ""))
    sound.writeframes(bytes(4000) + struct.pack(f"<{{len(hum)}}h", *hum) + bytes(4000))
"""


class Ear:
    """Stands in for the speaker."""

    def __init__(self):
        self.heard, self.busy = [], False

    def play(self, samples, cut=True):
        self.heard.append((samples, cut))


@pytest.fixture
def ear():
    return Ear()


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The only folder on the PATH. It holds no engine until one is installed."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture
def install_espeak(programs, tmp_path):
    """Installs a stand-in, and returns the file in which it notes each call."""
    if sys.platform == "win32":
        pytest.skip("the stand-in is a script")

    def install(fails=False):
        calls, program = tmp_path / "calls.jsonl", programs / "espeak-ng"
        calls.touch()
        program.write_text(f"#!{sys.executable} -S\n{ESPEAK.format(calls=str(calls), fails=fails)}")
        program.chmod(0o755)
        return calls

    return install
