#!/usr/bin/env bash
# Runs `slapref bench` as a Cortex-A72 would, counting instructions in place of time. Each "ms" is a million of them.
#   sudo env PATH="$PATH" tests/rigs/arm/count.sh PHOTOS RECORDING
# It uses the root that run.sh leaves, and needs gcc and qemu-user 7, as Debian Bookworm has them.
set -euo pipefail
emulate=arm64
# shellcheck source=tests/rigs/installer/root.sh
. "$(dirname "$0")/../installer/root.sh"

[[ -d ${1:-} && -d ${2:-} ]] || fail "Name a folder of photos to teach a deck from, and a recording of that deck."
qemu=$(command -v qemu-aarch64) || fail "This rig needs QEMU: sudo apt install --no-install-recommends qemu-user"
enter trixie trixie-arm
[[ -L $root/opt/slapref/current ]] || fail "Slapref is not installed in the Arm root: run run.sh first."

work=$root/tmp/counted libraries=/usr/lib/x86_64-linux-gnu
rm -rf "$work"
mkdir -p "$work" "$root$libraries"
cp -rL "$2" "$work/recording"
SLAPREF_HOME=$work/home slapref teach rig --from "$1" >/dev/null

# The static QEMU that runs everything else cannot load a plug-in, so this computer's own goes in with its libraries.
mount --bind -o ro $libraries "$root$libraries"
cp "$qemu" "$work/qemu"
gcc -shared -fPIC -O2 -o "$work/counter.so" "$checkout/tests/rigs/arm/counter.c"
head -c 8 /dev/zero >"$root/tmp/count"
inside env --chdir=/src SLAPREF_HOME=/tmp/counted/home $libraries/ld-linux-x86-64.so.2 --library-path $libraries \
    /tmp/counted/qemu -plugin /tmp/counted/counter.so /opt/slapref/current/bin/python -m tests.rigs.arm.counted \
    bench --recording /tmp/counted/recording --deck rig --json
