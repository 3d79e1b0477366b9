import numpy as np
import pytest

from vision.cameras.exposure import Exposure


def verdicts(*levels):
    """A picture a second."""
    exposure = Exposure()
    return [exposure.is_off(n * 10**9, np.full((64, 64, 3), level, np.uint8)) for n, level in enumerate(levels)]


@pytest.mark.parametrize("level", [40, 220])
def test_a_large_change_of_light_counts_while_it_lasts(level):
    assert verdicts(110, level, level, level, 110) == [False, False, False, True, False]


def test_a_passing_shadow_or_a_small_change_does_not():
    assert not any(verdicts(110, 30, 30, 110, 85, 85, 85, 85))
