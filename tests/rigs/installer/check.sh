#!/usr/bin/env bash
# Runs inside the Debian root that run.sh makes.
set -euo pipefail
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2' ERR
[[ $0 == /src/* && -e /etc/dpkg/dpkg.cfg.d/rig ]] || {
    echo "This would install Slapref on this computer: use run.sh." >&2
    exit 1
}

data=/var/lib/slapref
python=/opt/slapref/current/bin/python

contents() {
    find "$data" -type f -printf '%u %m ' -exec sha256sum {} \; | sort
}

echo "== A first installation, from a private home folder, of a copy that has been through Windows, with I2C switched on"
groupadd --system gpio
groupadd --system --force input
useradd --create-home owner
chmod 700 /home/owner
cd /home/owner
mkdir -p slapref /boot/firmware
cp -r /src/{device,vision,models,systemd,pyproject.toml,README.md,LICENSE} slapref
echo dtparam=i2c_arm=on >/boot/firmware/config.txt
chmod -x slapref/systemd/*
sed -i 's/$/\r/' slapref/{systemd/*,pyproject.toml}
bash slapref/systemd/install.sh 2>&1 | tee /tmp/said
grep -q "Warning: I2C holds pins 2 and 3" /tmp/said
[[ $(id -nG slapref | xargs -n 1 | sort | xargs) == "audio gpio input slapref video" ]]
[[ $(systemctl is-enabled slapref.service) == enabled ]]
[[ -s $data/voice/model_quantized.onnx ]]
systemd-analyze verify /etc/systemd/system/slapref.service 2>&1 | diff /dev/null -
$python -I -c '
import cv2, numpy, onnxruntime, platform
print("Python", platform.python_version(), *(f"{m.__name__} {m.__version__}" for m in (numpy, cv2, onnxruntime)))
assert numpy.__file__.startswith("/usr/lib/python3/"), "pip brought its own numpy"'
realpath /usr/lib/*/libblas.so.3 | grep -q openblas

echo "== The owner teaches a deck, logs a game and changes a setting"
for face in red-1 blue-2; do
    install -D -o owner -m 600 "slapref/device/decks/printable/pictures/$face.png" "photos/$face/1.png"
done
sudo slapref teach ours --from photos
sudo slapref demo --headless --log --players 2 --seed 1 | tail -n 1
sed -i '1i deck = "ours"' "$data/config.toml"
history=$(sudo slapref history --json)
[[ $history && -d $data/decks/ours && -z $(find "$data" ! -user slapref) ]]
kept=$(contents)
first=$(readlink /opt/slapref/current)

echo "== An upgrade"
echo "UPGRADED = True" >>slapref/device/__init__.py
bash slapref/systemd/install.sh
$python -I -c 'from device import UPGRADED'
[[ ! -e $first && $(contents) == "$kept" ]]
second=$(readlink /opt/slapref/current)

echo "== An upgrade that cannot fetch its packages"
if PIP_NO_INDEX=1 bash slapref/systemd/install.sh 2>/tmp/said; then false; fi
tail -n 1 /tmp/said | grep "pip could not install"
[[ $(echo /opt/slapref/venv.*) == "$second" && $(contents) == "$kept" ]]
[[ $(sudo slapref history --json) == "$history" ]]
[[ $(sudo slapref identify --deck ours --json photos/red-1/1.png) == *\"cards\"* ]]
