from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.large_study import build
from inspection.models import Dataset
from inspection.services.datasets import lock


def test_no_page_or_list_asks_more_of_the_database_for_a_larger_study(pages, user, finish_jobs):
    def counts(name, address):
        """Of the first view after a change, and of the next."""
        lock(Dataset.objects.get(name=name))
        for _ in range(2):
            with CaptureQueriesContext(connection) as queries:
                assert pages.get(address).status_code == 200, address
            yield len(queries)

    small, large = build("small", 48, user, finish_jobs), build("large", 120, user, finish_jobs)
    assert {title: list(counts("large", address)) for title, address in large.items()} == {
        title: list(counts("small", address)) for title, address in small.items()
    }
