from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from inspection.models import Job, Status
from inspection.prepared import Prepared


def jobs_of(dataset, kind, *, done):
    status = Status.DONE if done else Status.QUEUED
    return (
        Job.objects.filter(kind=kind, status=status, dataset=dataset).select_related("dataset").order_by("pk")
    )


def add_job(dataset, kind, **fields):
    return Job.objects.create(
        dataset=dataset, kind=kind, queue="none", created_by=dataset.created_by, **fields
    )


def test_a_prepared_query_gives_the_present_rows_for_each_value_and_form(dataset):
    prepared, hostile = Prepared(jobs_of), "100% ' OR ''='"
    assert prepared.first(dataset.pk, "a", done=False) is None

    waiting, done = add_job(dataset, "a", log=["one"]), add_job(dataset, "a", status=Status.DONE)
    odd = add_job(dataset, hostile)

    [found] = prepared(dataset.pk, "a", done=False)
    assert (found, found.log, found.created_at) == (waiting, ["one"], waiting.created_at)
    assert Job.dataset.is_cached(found)
    assert found.dataset.name == dataset.name
    assert prepared(dataset.pk, "a", done=True) == [done]
    assert prepared(dataset.pk, hostile, done=False) == [odd]
    assert prepared(dataset.pk + 1, "a", done=False) == []


def test_threads_share_a_prepared_query_and_not_its_values(dataset):
    prepared, made = Prepared(jobs_of), [add_job(dataset, f"kind-{number}") for number in range(8)]

    def answers(job):
        found = {prepared.first(dataset.pk, job.kind, done=False) for _ in range(20)}
        connection.close()
        return found

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(answers, made)) == [{job} for job in made]
