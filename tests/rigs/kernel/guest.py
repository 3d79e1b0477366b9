"""What the guest runs. Each result goes to its console as a line of JSON."""

import json
import sys
from functools import partial

from tests.rigs.kernel import heats, usb_heats
from tests.rigs.kernel.board import CHIP_15, PI_5, board, forked
from tests.rigs.kernel.heats import Load
from tests.rigs.kernel.openings import mixer_is_turned_up, openings


def report(**result: object) -> None:
    print(json.dumps(result), flush=True)


def pins(races: int, few: int, seed: int) -> None:
    for name, passed in openings():
        report(check=name, passed=passed)
    with board(PI_5, CHIP_15, header=15) as header:
        for judge, load, count in (
            (heats.slapref, Load.STALLED, few),
            (heats.slapref, Load.IDLE, races),
            (heats.slapref, Load.LOADED, few),
            (heats.bounce_time, Load.IDLE, few),
        ):
            result = forked(partial(judge, heats.Heat(header, count, load, f"{seed} {load}")))()
            report(judge=judge.__name__, load=load, **result)


def usb(races: int, few: int, seed: int) -> None:
    report(check="A sound card's mixer is turned up", passed=mixer_is_turned_up())
    for name, passed in forked(usb_heats.pluggings)():
        report(check=name, passed=passed)
    for devices, load, count in (
        (usb_heats.two_encoders, Load.IDLE, races),
        (usb_heats.two_encoders, Load.LOADED, few),
        (usb_heats.buzz_and_fast_encoder, Load.IDLE, races // 2),
    ):
        score = forked(partial(usb_heats.heat, devices, count, load, f"{seed} {load}"))()
        report(devices=devices.__name__.replace("_", " "), load=load, score=score)


if __name__ == "__main__":
    races, seed, *parts = sys.argv[1:]
    for part in parts:  # A tenth of the races is enough where failures, if any, are common.
        {"pins": pins, "usb": usb}[part](int(races), max(20, int(races) // 10), int(seed))
    report(finished=True)
