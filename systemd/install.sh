#!/usr/bin/env bash
# Installs Slapref as a service on Raspberry Pi OS Bookworm or Trixie. Run it again to upgrade.
# A copy that has been through Windows may have CRLF line ends. This comes first, and its last # hides its own.
if grep -qs $'\r' "$(dirname "$0")"/*; then sed -i 's/\r//g' "$(dirname "$0")"/* && exec bash "$0" "$@"; fi #
set -euo pipefail
umask 022

here=$(dirname "$(realpath "$0")")
programs=/opt/slapref
data=/var/lib/slapref

fail() {
    echo "$*" >&2
    exit 1
}

warn() {
    echo "Warning: $*" >&2
}

check_system() {
    ((EUID == 0)) || fail "The installer needs root: run sudo bash $0"
    grep -qsE '^VERSION_CODENAME=(bookworm|trixie)$' /etc/os-release ||
        fail "This is not Raspberry Pi OS Bookworm or Trixie: use one of those, or follow the README for a laptop."
    [[ $(dpkg --print-architecture) == *64 ]] ||
        fail "onnxruntime needs a 64-bit system: write Raspberry Pi OS (64-bit) to the card."
    [[ -f $here/../pyproject.toml ]] || fail "The installer is not inside a copy of Slapref: run it from there."
    exec 9>/run/slapref-install.lock
    flock --nonblock 9 || fail "The installer is already running: wait for it to finish."
}

install_packages() {
    # Without OpenBLAS, Debian's numpy multiplies matrices one number at a time.
    local package packages=(python3-venv python3-numpy libopenblas0-pthread libportaudio2 alsa-utils espeak-ng)
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    "${apt[@]}" update || fail "apt cannot fetch its lists: check the network and the date, then run this again."
    # From apt, because picamera2 must match the system's libcamera, and pip has no lgpio for Trixie's Python.
    for package in python3-picamera2 python3-lgpio; do
        if [[ $(apt-cache madison "$package") ]]; then
            packages+=("$package")
        else
            warn "apt has no $package, which a Pi needs: use Raspberry Pi OS, whose archive has it."
        fi
    done
    "${apt[@]}" install --no-install-recommends "${packages[@]}" >/dev/null ||
        fail "apt could not install ${packages[*]}: see its message above, then run this again."
}

add_user() {
    local group
    getent passwd slapref >/dev/null ||
        useradd --system --user-group --home-dir "$data" --shell /usr/sbin/nologin slapref
    for group in video gpio audio input; do
        if getent group "$group" >/dev/null; then usermod --append --groups "$group" slapref; fi
    done
    install -d -o slapref -g slapref -m 750 "$data"
}

# A new environment beside the one in use, so that a failed upgrade leaves the referee as it was.
build() {
    local numpy
    # apt's picamera2 is built against apt's numpy, and cannot be imported beside another.
    numpy=$(/usr/bin/python3 -I -c 'import numpy; print(numpy.__version__)')
    /usr/bin/python3 -m venv --system-site-packages "$new"
    "$new/bin/python" -I -m pip install --quiet --disable-pip-version-check --no-warn-conflicts --prefer-binary \
        --constraint "$here/constraints.txt" "numpy==$numpy" "$here/.." ||
        fail "pip could not install Slapref: check the network and the free space, then run this again."
    runuser -u slapref -- "$new/bin/python" -I - <<'PYTHON' || fail "The new Slapref does not load: report the error above."
import importlib.util

import device.cli, device.web.server, vision.reading.reader

if importlib.util.find_spec("picamera2"):
    import picamera2
PYTHON
}

write_config() {
    [[ -e $data/config.toml ]] && return
    local example
    example=$("$new/bin/slapref" config --example)
    runuser -u slapref -- tee "$data/config.toml" <<<"$example" >/dev/null
}

fetch_voice() {
    runuser -u slapref -- env SLAPREF_HOME="$data" "$new/bin/slapref" fetch-voice ||
        warn "Until that is mended, uncommon names are said in a mechanical voice."
}

switch() {
    local old running=true
    [[ -d /run/systemd/system ]] || running=false # As when an image is being prepared.
    install -m 755 "$here/slapref" /usr/local/bin/slapref
    install -m 644 "$here/slapref.service" /etc/systemd/system/slapref.service
    install -D -m 644 "$here/slapref.rules" /etc/udev/rules.d/70-slapref.rules
    sync --file-system "$new" # Its owner may pull the plug as soon as this ends.
    if $running; then
        systemctl daemon-reload
        { udevadm control --reload && udevadm trigger --subsystem-match=leds; } ||
            warn "udev did not take the new rule: restart the Pi if Buzz! handsets do not light."
        systemctl stop slapref.service
    fi
    ln -sfn "$new" "$programs/current"
    for old in "$programs"/venv.*; do
        [[ $old == "$new" ]] || rm -rf "$old"
    done
    systemctl --quiet enable slapref.service
    if $running; then
        systemctl start slapref.service || warn "The referee has not started: run \`sudo slapref doctor\` to see why."
    fi
}

# The link pairs a phone without the buttons, which may be the very thing that is wrong.
show_link() {
    local run
    run=$(systemctl show --value --property InvocationID slapref.service 2>/dev/null) || return 0
    journalctl --sync
    journalctl --output cat "_SYSTEMD_INVOCATION_ID=$run" | grep -E '█|▀|^The page is at|^A browser warns' || true
}

(($# == 0)) || fail "The installer takes no options: run sudo bash $0, and see docs/install.md."
check_system
echo "Installing the system's packages."
install_packages
add_user
mkdir -p "$programs"
new=$(mktemp --directory "$programs/venv.XXXXXX")
trap '[[ $new -ef $programs/current ]] || rm -rf "$new"' EXIT
chmod 755 "$new"
echo "Installing Slapref. This takes a few minutes."
build
write_config
fetch_voice
switch
bash "$here/check-pins.sh" | while read -r line; do warn "$line"; done || true
echo "Slapref is installed, and starts whenever the Pi does. Its settings are in $data/config.toml."
echo "Check it from the Box screen of its page, or with: sudo slapref doctor"
[[ ! -d /run/systemd/system ]] || show_link
