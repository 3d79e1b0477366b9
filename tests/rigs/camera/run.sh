#!/usr/bin/env bash
# Captures with our camera code through the real picamera2, on libcamera's virtual pipeline.
#   sudo tests/rigs/camera/run.sh
set -euo pipefail
# shellcheck source=tests/rigs/installer/root.sh
. "$(dirname "$0")/../installer/root.sh"

enter trixie trixie-camera
if [[ ! -e $root/opt/rig/ready ]]; then
    echo "Installing libcamera and picamera2. This happens once."
    # Trixie's own libcamera 0.4 never marks a virtual frame as good.
    echo "deb $mirror trixie-backports main" >"$root/etc/apt/sources.list.d/backports.list"
    inside apt-get -qq update
    inside apt-get -qq install --no-install-recommends -t trixie-backports python3-libcamera libcamera-ipa >/dev/null
    inside apt-get -qq install --no-install-recommends \
        python3-{venv,numpy,pil,prctl,piexif,jsonschema,libarchive-c,tqdm} >/dev/null
    inside python3 -m venv --system-site-packages /opt/rig
    inside /opt/rig/bin/pip install --quiet --no-compile --no-deps --constraint /src/systemd/constraints.txt \
        picamera2==0.3.38 simplejpeg videodev2 av OpenEXR opencv-python-headless
    inside /opt/rig/bin/pip install --quiet --no-compile pydantic
    touch "$root/opt/rig/ready"
fi
inside dpkg-query --show python3-libcamera
inside env --chdir=/src PYTHONDONTWRITEBYTECODE=1 LIBCAMERA_LOG_LEVELS='*:ERROR,DmaBufAllocator:FATAL' \
    timeout 120 /opt/rig/bin/python -m tests.rigs.camera.check
