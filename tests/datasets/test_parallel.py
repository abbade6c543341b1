import time

import pytest

from datasets.parallel import one_to_a_core


def test_each_item_is_worked_on_once_and_answered_in_order_even_from_inside_such_work():
    seen = []

    def square(number):
        seen.append(number)
        time.sleep(0.001 * (number % 3))
        return number**2

    rows = one_to_a_core(lambda first: one_to_a_core(square, range(first, first + 5)), range(0, 20, 5))

    assert rows == [[number**2 for number in range(first, first + 5)] for first in range(0, 20, 5)]
    assert sorted(seen) == list(range(20))


@pytest.mark.parametrize("faulty", [0, 1, 5])
def test_a_fault_is_raised_only_once_no_work_is_under_way(faulty):
    under_way = set()

    def work(number):
        if number == faulty:
            raise ValueError(number)
        under_way.add(number)
        time.sleep(0.005)
        under_way.remove(number)

    with pytest.raises(ValueError, match=str(faulty)):
        one_to_a_core(work, range(6))
    assert not under_way
