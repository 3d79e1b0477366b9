import numpy as np
import pytest

from models.geometry import box, corner_gap, measure
from models.scenes import tables
from tests.snapshots import lay, table
from vision.edges import has_edges, trimmed


@pytest.fixture(params=[tables.pale, tables.cloth])
def lying(request):
    picture = table(kind=request.param)
    return picture, lay(picture, "red-2", 240, 180, 0.7, 200)


def test_a_true_outline_is_left_alone(lying):
    assert has_edges(*lying)
    assert np.array_equal(trimmed(*lying), lying[1])


def test_a_border_that_is_not_there_is_trimmed_off(lying):
    picture, corners = lying
    width, length, angle = measure(corners)
    too_big = box(242, 179, width + 30, length + 34, angle + 0.02)
    assert not has_edges(picture, too_big)
    assert corner_gap(trimmed(picture, too_big), corners) < 0.025


def test_an_outline_on_bare_table_cannot_be_mended(lying):
    nothing = box(60, 60, 50, 75)
    assert not has_edges(lying[0], trimmed(lying[0], nothing))
