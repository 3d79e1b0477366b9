"""What the guest runs. Each result goes to its console as a line of JSON."""

import json
import sys
from functools import partial

from tests.rigs.gpio import heats
from tests.rigs.gpio.board import PI_4, board, forked
from tests.rigs.gpio.openings import openings


def main(races: int, seed: int) -> None:
    for name, passed in openings():
        print(json.dumps({"opening": name, "passed": passed}), flush=True)
    with board(PI_4, ["pinctrl-bcm2711"]) as header:
        # bounce_time goes wrong so often that a fifth of the races shows it well.
        for judge, count in ((heats.slapref, races), (heats.bounce_time, max(20, races // 5))):
            for loaded in (False, True):
                result = forked(partial(judge, heats.Heat(header, count, loaded, seed + loaded)))()
                print(json.dumps({"judge": judge.__name__, "loaded": loaded, **result}), flush=True)
    print(json.dumps({"finished": True}), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
