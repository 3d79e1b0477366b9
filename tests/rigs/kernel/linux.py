"""A small Linux with simulated GPIO lines, which none of Debian's kernels has, and simulated USB and sound."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

PACKAGE = "linux-source-6.12"
ENABLED = """
    64BIT SMP PREEMPT HZ_250 HIGH_RES_TIMERS ACPI X86_LOCAL_APIC KERNEL_GZIP
    PRINTK TTY SERIAL_8250 SERIAL_8250_CONSOLE BLK_DEV_INITRD BINFMT_ELF BINFMT_SCRIPT
    PROC_FS SYSFS DEVTMPFS SHMEM TMPFS CONFIGFS_FS FUTEX EPOLL EVENTFD POSIX_TIMERS MULTIUSER
    GPIOLIB GPIO_CDEV GPIO_SIM
    INPUT INPUT_EVDEV HID_SUPPORT HID HID_GENERIC UHID HID_SONY NEW_LEDS LEDS_CLASS FILE_LOCKING
    USB_SUPPORT USB USB_HID USB_GADGET USB_DUMMY_HCD USB_CONFIGFS USB_CONFIGFS_F_HID
    SOUND SND SND_PROC_FS SND_DRIVERS SND_DUMMY
"""
DISABLED = "KERNEL_XZ PREEMPT_NONE INPUT_KEYBOARD INPUT_MOUSE SERIO"
UNUSED = ("*/drivers/gpu/drm/amd/include", "*/arch/*/boot/dts", "*/tools/testing", "*/tools/perf")  # Half the tree.


def build(cache: Path, jobs: int) -> Path:
    """The kernel's image. A build that was interrupted carries on from where it was."""
    options = [f"--enable {name}" for name in ENABLED.split()] + [f"--disable {name}" for name in DISABLED.split()]
    recipe = hashlib.sha256(" ".join([PACKAGE, *options]).encode()).hexdigest()[:12]
    image, work = cache / f"bzImage-{recipe}", cache / f"build-{recipe}"
    if image.exists():
        return image
    tree, configured = work / PACKAGE, work / "configured"

    def run(*command: str | Path, cwd: Path = tree) -> None:
        subprocess.run(command, cwd=cwd, check=True, stdout=sys.stderr)

    if not configured.exists():
        work.mkdir(parents=True, exist_ok=True)
        run("apt-get", "download", PACKAGE, cwd=work)  # From the machine's own mirror, and checked by apt.
        run("dpkg-deb", "--extract", max(work.glob("*.deb")), ".", cwd=work)
        run("tar", "-xf", f"usr/src/{PACKAGE}.tar.xz", *(f"--exclude={folder}" for folder in UNUSED), cwd=work)
        run("make", "tinyconfig")
        run("scripts/config", *" ".join(options).split())
        run("make", "olddefconfig")
        configured.touch()
    run("make", f"-j{jobs}", "bzImage")
    (tree / "arch/x86/boot/bzImage").rename(image)
    shutil.rmtree(work)
    return image
