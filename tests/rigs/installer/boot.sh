#!/usr/bin/env bash
# Boots the root that run.sh left, under QEMU, so that the real systemd supervises the real `slapref play`.
#   sudo tests/rigs/installer/boot.sh [trixie|bookworm]
set -euo pipefail
# shellcheck source=tests/rigs/installer/root.sh
. "$(dirname "$0")/root.sh"

suite=${1:-trixie}
work=$cache/$suite-installer
command -v qemu-system-x86_64 >/dev/null || fail "This rig needs an x86-64 computer with: sudo apt install qemu-system-x86"
[[ -L $work/changes/opt/slapref/current ]] || fail "Nothing is installed yet: first run $(dirname "$0")/run.sh $suite"
enter "$suite" "$suite-installer"

# The cloud kernel needs no initrd to mount an NVMe disk.
# shellcheck disable=SC2016
[[ -e $work/kernel ]] || inside bash -euc 'cd /tmp
    apt-get -qq download $(apt-cache depends linux-image-cloud-amd64 | grep -o "linux-image-[0-9].*") 2>/dev/null
    dpkg-deb --fsys-tarfile linux-image-*.deb | tar -xO --wildcards "*/vmlinuz-*" >kernel
    rm linux-image-*.deb'
[[ -e $work/kernel ]] || mv "$root/tmp/kernel" "$work/kernel"

install -D -t "$root/opt/rig" "$checkout"/tests/rigs/installer/{booted.sh,owner.py}
mkdir -p "$root/etc/systemd/system/slapref.service.d"
cat >"$root/etc/systemd/system/slapref.service.d/rig.conf" <<'UNIT'
# More time for an emulated processor.
[Service]
TimeoutSec=300
WatchdogSec=45
UNIT
cat >"$root/etc/systemd/system/rig.service" <<'UNIT'
[Unit]
FailureAction=reboot-immediate
[Service]
ExecStart=/opt/rig/booted.sh
StandardOutput=tty
TTYPath=/dev/ttyS0
UNIT
umount "$root"/{proc,dev/pts,src,root/.cache/pip}
trap 'rm -f "$work/disk"' EXIT
mke2fs -q -F -t ext4 -d "$root" "$work/disk" 3G >/dev/null

timeout 900 qemu-system-x86_64 -accel tcg -cpu max -m 1024 -nodefaults -nic none -display none -no-reboot \
    -serial stdio -kernel "$work/kernel" \
    -drive "file=$work/disk,format=raw,if=none,id=disk,cache=unsafe" -device nvme,drive=disk,serial=rig \
    -append "root=/dev/nvme0n1 rootwait rw console=ttyS0 quiet panic=-1 init=/lib/systemd/systemd \
        systemd.wants=rig.service systemd.mask=serial-getty@ttyS0.service" \
    </dev/null | tee "$work/console"
grep -q "Shutting down from the page" "$work/console" || fail "The checks did not finish."
grep -q "reboot: Power down" "$work/console" || fail "The machine did not switch itself off."
echo "The service passed on $suite."
