import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from vision.reading.correlation import AT_ONCE, Correlator


@pytest.mark.parametrize("rows", [8, 9])
def test_the_products_are_those_of_trying_each_place_in_turn(rows):
    rng = np.random.default_rng(0)
    templates, views = rng.random((AT_ONCE + 3, 5, 3, 4), np.float32), rng.random((rows, 3, 7, 2), np.float32)
    wanted = np.einsum("dcavrw,trcw->dtav", sliding_window_view(views, (5, 4), (0, 2)), templates)
    np.testing.assert_allclose(np.hstack([*Correlator(templates, rows).products(views)]), wanted, rtol=1e-4)
