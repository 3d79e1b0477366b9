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

# Debian's kernel, with only the drivers for a disk, USB and sound, and a small initrd that mounts the disk.
# shellcheck disable=SC2016
[[ -e $root/opt/rig/initrd ]] || inside bash -euc 'mkdir -p /opt/rig /tmp/initrd/{bin,dev,root} && cd /tmp
    apt-get -qq install --no-install-recommends busybox-static cpio kmod udev xz-utils >/dev/null
    apt-get -qq download $(apt-cache depends linux-image-amd64 | grep -o "linux-image-[0-9].*") 2>/dev/null
    dpkg-deb --fsys-tarfile linux-image-*.deb | tar -x --keep-directory-symlink -C / --wildcards "*/vmlinuz-*" \
        "*/modules."{builtin,order} "*/kernel/"{crypto,lib,fs/{ext4,jbd2,mbcache*,configfs},sound/{core,usb,soundcore*}} \
        "*/kernel/drivers/"{block,virtio,usb,hid,input,media/mc}
    rm linux-image-*.deb
    release=$(ls /lib/modules)
    depmod "$release"
    cp /boot/vmlinuz-* /opt/rig/kernel
    cp /bin/busybox initrd/bin
    printf "%s\n" "#!/bin/busybox sh" "/bin/busybox --install -s /bin" >initrd/init
    for module in $(modprobe -aDS "$release" virtio_pci virtio_blk crc32c_generic ext4 | grep -o "/.*ko[.xz]*"); do
        xz -dcf "$module" >"initrd/${module##*/}.raw"
        echo "insmod /${module##*/}.raw 2>&-" >>initrd/init
    done
    echo "mount -t devtmpfs none /dev; mount -t ext4 /dev/vda /root; exec switch_root /root /lib/systemd/systemd" >>initrd/init
    chmod +x initrd/init
    cd initrd && find . | cpio --quiet -oH newc >/opt/rig/initrd'

install -t "$root/opt/rig" "$checkout"/tests/rigs/{installer/{booted.sh,owner.py},kernel/usb_devices.py}
echo "blacklist snd_usb_audio" >"$root/etc/modprobe.d/rig.conf" # The speaker is plugged in later.
cat >"$root/etc/systemd/system/rig.service" <<'UNIT'
[Unit]
FailureAction=reboot-immediate
[Service]
RuntimeMaxSec=600
ExecStart=/opt/rig/booted.sh
StandardOutput=tty
TTYPath=/dev/ttyS0
UNIT
umount "$root"/{proc,dev/pts,src,root/.cache/pip}
trap 'rm -f "$work/disk"' EXIT
mke2fs -q -F -t ext4 -d "$root" "$work/disk" 3G >/dev/null

# The guest's clock counts instructions, at 1 ns each, so the unit's time limits hold however busy the host is.
qemu-system-x86_64 -accel tcg -cpu max -icount shift=0,sleep=off -m 1024 -nodefaults -nic none -display none -no-reboot \
    -serial stdio -kernel "$root/opt/rig/kernel" -initrd "$root/opt/rig/initrd" \
    -drive "file=$work/disk,format=raw,if=virtio,cache=unsafe" \
    -audiodev "wav,id=room,path=$work/heard.wav" -device qemu-xhci -device usb-audio,audiodev=room \
    -append "rw console=ttyS0 quiet panic=-1 tsc=reliable systemd.wants=rig.service \
        systemd.mask=serial-getty@ttyS0.service" \
    </dev/null | tee "$work/console"
grep -q "Shutting down from the page" "$work/console" || fail "The checks did not finish."
grep -q "reboot: Power down" "$work/console" || fail "The machine did not switch itself off."
(($(tr -d '\0' <"$work/heard.wav" | wc -c) > 100000)) || fail "The USB speaker played nothing."
echo "The service passed on $suite."
