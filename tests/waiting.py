"""Waiting for another thread."""

import time

LONG_S = 30  # Only ever reached by a test that is failing.


def until(condition):
    give_up_s = time.monotonic() + LONG_S
    while not condition():
        assert time.monotonic() < give_up_s
        time.sleep(0.001)
