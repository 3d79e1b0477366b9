from threading import Barrier, Event

import pytest

from vision.cores import AHEAD, shared_out


def test_every_core_works_at_once_and_the_results_keep_their_order():
    all_begun, finished = Barrier(3, timeout=30), [Event() for _ in range(3)]

    def last_first(number):
        all_begun.wait()
        assert all(later.wait(30) for later in finished[number + 1 :])
        finished[number].set()
        return number

    with shared_out(last_first, range(3), cores=3) as results:
        assert list(results) == [0, 1, 2]


@pytest.mark.parametrize("cores", [1, 2])
def test_an_error_comes_in_its_turn_and_the_rest_of_a_long_job_is_dropped(cores):
    begun, given = [], []

    def invert(number):
        begun.append(number)
        return 1 / (number - 2)

    with pytest.raises(ZeroDivisionError), shared_out(invert, range(1000), cores) as results:
        given.extend(results)
    assert given == [-0.5, -1]
    assert len(begun) <= 2 + AHEAD * cores
