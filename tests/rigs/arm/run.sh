#!/usr/bin/env bash
# Installs Slapref in an emulated arm64 Debian, rules on a recording there and here, and runs tests there.
#   sudo env PATH="$PATH" tests/rigs/arm/run.sh PHOTOS RECORDING [PYTEST ARGUMENTS]
# PHOTOS is a folder for `slapref teach`. With no arguments for pytest, every test that needs no browser is run.
set -euo pipefail
emulate=arm64
# shellcheck source=tests/rigs/installer/root.sh
. "$(dirname "$0")/../installer/root.sh"

[[ -d ${1:-} && -d ${2:-} ]] || fail "Name a folder of photos to teach a deck from, and a recording of that deck."
command -v slapref >/dev/null || fail "This computer's own slapref is not on PATH: see the top of this script."
photos=$1 recording=$2
shift 2
(($#)) || set -- --ignore tests/device/web/browser

enter trixie trixie-arm
# Raspberry Pi OS comes with gpiozero, and pip must not be content with that one.
inside apt-get -qq install --no-install-recommends python3-gpiozero >/dev/null
inside env PIP_COMPILE=no /src/systemd/install.sh # Emulated, compiling every library takes minutes.
python=/opt/slapref/current/bin/python
inside $python -I -c '
import cv2, gpiozero, numpy, onnxruntime, platform
from importlib.metadata import version
print(platform.machine(), "Python", platform.python_version(), "gpiozero", version("gpiozero"),
      *(f"{m.__name__} {m.__version__}" for m in (numpy, cv2, onnxruntime)))
assert numpy.__file__.startswith("/usr/lib/python3/"), "pip brought its own numpy"
assert gpiozero.__file__.startswith("/opt/slapref/"), "the system gpiozero cannot open the pins of a Pi 5"'

echo "== The same recording, here and there"
work=$root/tmp/rig
rm -rf "$work"
mkdir -p "$work"
cp -rL "$recording" "$work/recording"
SLAPREF_HOME=$work/home slapref teach rig --from "$photos" >/dev/null
SLAPREF_HOME=$work/home slapref review "$work/recording" --deck rig --json >"$work/here"
inside env SLAPREF_HOME=/tmp/rig/home /opt/slapref/current/bin/slapref review /tmp/rig/recording --deck rig --json >"$work/there"
python3 "$checkout/tests/rigs/arm/compare.py" "$work/here" "$work/there"

echo "== Tests"
inside $python -m pip install --quiet --no-compile --constraint /src/systemd/constraints.txt \
    httpx hypothesis openskill pypdfium2 pytest
inside env --chdir=/src HYPOTHESIS_STORAGE_DIRECTORY=/tmp/hypothesis \
    PATH=/opt/slapref/current/bin:/usr/bin $python -m pytest -q -p no:cacheprovider "$@"
echo "The Arm rig passed."
