import pytest

from models.geometry import box, corner_gap, measure
from models.scenes import tables
from tests.snapshots import lay, table
from vision.teaching.edges import Surroundings


@pytest.fixture(params=[tables.pale, tables.cloth])
def lying(request):
    picture = table(kind=request.param)
    return picture, lay(picture, "red-2", 240, 180, 0.7, 200)


def test_a_true_outline_is_on_edges_with_table_outside(lying):
    sides = Surroundings(*lying).sides_of(lying[1])
    assert sides.on_edge.min() > 0.8
    assert sides.table_outside.min() > 0.5


@pytest.mark.parametrize("extra", [30, -24], ids=["too large", "too small"])
def test_the_true_outline_is_proposed_for_a_wrong_one(lying, extra):
    picture, corners = lying
    width, length, angle = measure(corners)
    wrong = box(242, 179, width + extra, length + extra, angle + 0.05)
    assert min(corner_gap(its, corners) for its in Surroundings(picture, wrong).proposals()) < 0.01


def test_an_outline_on_bare_table_is_on_no_edge(lying):
    nothing = box(60, 60, 50, 75)
    assert Surroundings(lying[0], nothing).sides_of(nothing).on_edge.max() < 0.5
