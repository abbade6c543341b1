import pytest
from django.db import connection, transaction

from inspection.models import Sample
from inspection.services import remembered
from inspection.services.datasets import lock
from inspection.services.remembered import Listing, counted
from tests.revisions import require_lock


def test_a_count_is_kept_until_a_writer_has_finished(dataset, django_assert_num_queries):
    assert counted(dataset, dataset.samples.all()) == 0
    with transaction.atomic():
        lock(dataset)
        assert counted(dataset, dataset.samples.all()) == 0
        dataset.samples.create(code="a")
    assert counted(dataset, dataset.samples.all()) == 1
    with django_assert_num_queries(1):
        assert counted(dataset, dataset.samples.all()) == 1


@pytest.mark.parametrize("indexed", [False, True])
def test_near_and_far_pages_hold_every_row_once(dataset, indexed):
    count = remembered.FIRST_ROWS + 900
    Sample.objects.bulk_create(Sample(dataset=dataset, code=str(at)) for at in range(count))
    rows = Listing(dataset, dataset.samples.order_by("-pk"), indexed=indexed)
    codes = [one.code for start in range(0, len(rows), 700) for one in rows[start : start + 700]]
    assert codes == [str(at) for at in reversed(range(count))]


def test_the_tests_notice_a_write_without_the_lock(dataset):
    with connection.execute_wrapper(require_lock):
        with transaction.atomic():
            lock(dataset)
            dataset.samples.create(code="a")
        with pytest.raises(AssertionError, match="lock first"), transaction.atomic():
            dataset.samples.update(code="b")
