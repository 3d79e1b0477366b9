"""What the guest runs. Each result goes to its console as a line of JSON."""

import json
import sys
from functools import partial

from tests.rigs.gpio import heats
from tests.rigs.gpio.board import PI_4, board, forked
from tests.rigs.gpio.heats import Load
from tests.rigs.gpio.openings import openings


def main(races: int, seed: int) -> None:
    for name, passed in openings():
        print(json.dumps({"opening": name, "passed": passed}), flush=True)
    with board(PI_4, ["pinctrl-bcm2711"]) as header:
        few = max(20, races // 5)  # Enough where failures, if any, are common.
        for judge, load, count in (
            (heats.slapref, Load.STALLED, few),
            (heats.slapref, Load.IDLE, races),
            (heats.slapref, Load.LOADED, races),
            (heats.bounce_time, Load.IDLE, few),
            (heats.bounce_time, Load.LOADED, few),
        ):
            result = forked(partial(judge, heats.Heat(header, count, load, f"{seed} {load}")))()
            print(json.dumps({"judge": judge.__name__, "load": load, **result}), flush=True)
    print(json.dumps({"finished": True}), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
