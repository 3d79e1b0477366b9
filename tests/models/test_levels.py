import numpy as np
import pytest

from models.levels import BLACK, LEVELS, MIDDLE


def test_a_byte_stands_for_the_logarithm_of_its_level():
    levels, ramp = LEVELS["finder"], np.arange(256, dtype=np.uint8).reshape(1, 16, 16, 1).repeat(3, 3)
    meant = (levels.of(ramp).astype(int) - levels.zero) * levels.step
    np.testing.assert_allclose(meant, np.log(ramp / 255 + BLACK) + MIDDLE, atol=levels.step)


@pytest.mark.parametrize("lamp", [(0.5, 0.5, 0.5), (0.7, 0.9, 1)], ids=["dim", "warm"])
def test_the_namer_gets_the_same_card_whatever_the_lamp(lamp):
    card = np.full((96, 64, 3), 240, np.uint8)
    card[30:60, 20:40] = 40, 60, 200
    plain, lit = LEVELS["namer"].of(np.array([card, (card * lamp).astype(np.uint8)])).astype(int)
    assert np.abs(plain - lit).max() <= 2
