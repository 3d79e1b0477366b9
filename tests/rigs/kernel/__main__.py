"""python -m tests.rigs.kernel"""

import json
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import platformdirs
import typer

from tests.rigs.kernel import image, linux
from tests.rigs.kernel.races import Score, UsbScore

PROGRAMS = ("apt-get", "qemu-system-x86_64", "busybox", "cpio", "gcc", "make", "flex", "bison", "bc", "xz", "amixer")
PACKAGES = "qemu-system-x86 busybox-static cpio gcc make flex bison bc xz-utils libelf-dev alsa-utils"
CACHE = platformdirs.user_cache_path("slapref") / "kernel-rig"


def rig(
    races: Annotated[int, typer.Option(min=20, help="How many in each of the longest heats.")] = 1200,
    pins: Annotated[bool, typer.Option(help="Buttons on the pins.")] = True,
    usb: Annotated[bool, typer.Option(help="USB buttons, and the sound card's mixer.")] = True,
    seed: int = 1,
    shift: Annotated[int, typer.Option(min=0, max=3, help="A guest instruction takes 2**SHIFT ns.")] = 2,
    jobs: Annotated[int, typer.Option(min=1, help="For building the kernel.")] = 1,
    cache: Annotated[Path, typer.Option(show_default=False, help="Where the kernel is kept.")] = CACHE,
) -> None:
    """Race bouncing buttons through a real kernel, on pins and on USB. Fails if Slapref misjudges one."""
    if platform.machine() != "x86_64" or not all(map(shutil.which, PROGRAMS)) or not find_spec("lgpio"):
        sys.exit(f"The rig needs Debian on x86-64, `sudo apt install {PACKAGES}` and `pip install lgpio`.")
    passed, finished, arguments = True, False, f"{races} {seed}{' pins' * pins}{' usb' * usb}"
    with TemporaryDirectory() as work:
        try:
            booted = linux.build(cache.absolute(), jobs), image.build(cache, Path(work), arguments)
        except subprocess.CalledProcessError as error:
            sys.exit(f"`{error.cmd[0]}` failed, as shown above: run `sudo apt update`, and install {PACKAGES}.")
        for result in _boot(*booted, shift):
            finished = "finished" in result
            passed &= finished or _report(result)
    if not finished:
        sys.exit("The guest stopped early: its console is shown above.")
    print("Passed." if passed else "FAILED.")
    sys.exit(not passed)


def _boot(bz_image: Path, initrd: Path, shift: int) -> Iterator[dict[str, Any]]:
    # The guest's clock counts instructions, so a busy host changes no figure. lgpio's wheel needs the newest CPU.
    machine = f"-accel tcg -cpu max -smp 1 -m 512 -icount shift={shift},sleep=off -no-reboot"
    devices = "-nodefaults -nic none -display none -serial stdio"
    command = ["qemu-system-x86_64", *machine.split(), *devices.split(), "-kernel", str(bz_image)]
    command += ["-initrd", str(initrd), "-append", "console=ttyS0 loglevel=3 panic=-1 tsc=reliable dummy_hcd.num=3"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, errors="replace") as qemu:
        try:
            for line in qemu.stdout or ():
                if line.startswith("{"):
                    yield json.loads(line)
                else:
                    print(line, end="", file=sys.stderr)
        finally:
            qemu.kill()


def _report(result: dict[str, Any]) -> bool:
    if "check" in result:
        print(f"{'ok' if result['passed'] else 'FAILED':7}{result['check']}", flush=True)
        return bool(result["passed"])
    if "devices" in result:
        usb = UsbScore(**result["score"])
        print(
            f"{'ok' if usb.passed else 'FAILED':7}{result['devices']}, {result['load']}: {usb.races} races, "
            f"{usb.ties} tied within {usb.resolution_ms} ms, {usb.wrong} wrong beyond that and {usb.wrong_within} "
            f"within it, {usb.extra} extra presses\n{'':7}wins by seat {usb.wins}, favour {usb.favour_ms:.2f} ms "
            f"(chance could give {usb.chance_ms:.2f})",
            flush=True,
        )
        return usb.passed
    score, ours = Score(**result["score"]), result["judge"] == "slapref"
    print(
        f"{('ok' if score.passed else 'FAILED') if ours else '':7}"
        f"{result['judge']}, {result['load']}: "
        f"{score.races} races {score.gaps_ms[0]:.2f}-{score.gaps_ms[1]:.2f} ms apart, "
        f"{score.wrong} wrong, {score.extra} extra presses, worst error in the gap {score.gap_error_ms:.3f} ms\n"
        f"{'':7}wins by seat {score.wins}, favour {score.favour_ms:.4f} ms; "
        "delivery {:.1f} ms median, {:.1f} at the 99th percentile, {:.1f} at worst".format(*result["delays_ms"]),
        flush=True,
    )
    return score.passed or not ours


if __name__ == "__main__":
    typer.run(rig)
