"""The job row's rules. A queue of its own keeps the test's jobs from the running workers."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from inspection.models import Job
from inspection.services import jobs
from inspection.services.datasets import create_dataset
from workers.runner import claim_next, run
from workers.running_job import Cancelled, ClaimLost, RunningJob


@pytest.fixture
def queued(transactional_db):
    user = User.objects.create_user("ada")
    dataset = create_dataset(name="berries", user=user)
    return lambda **fields: Job.objects.create(
        kind="ingest", queue="own", dataset=dataset, created_by=user, **fields
    )


def go_quiet_and_sweep():
    Job.objects.update(signalled_at=timezone.now() - timedelta(hours=1))
    jobs.sweep()


def test_rival_workers_claim_each_job_once(queued):
    expected = [queued().pk for _ in range(30)]

    def claim_all(_):
        claimed = [row.pk for row in iter(lambda: claim_next("own"), None)]
        connection.close()
        return claimed

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pk for claimed in pool.map(claim_all, range(4)) for pk in claimed) == expected


def test_a_quiet_job_goes_to_another_worker_and_the_first_cannot_finish_it(queued):
    queued()
    first = RunningJob(claim_next("own"))
    jobs.sweep()
    assert claim_next("own") is None
    go_quiet_and_sweep()
    second = RunningJob(claim_next("own"))
    with pytest.raises(ClaimLost), first.finishing():
        pass
    with second.finishing():
        pass
    assert Job.objects.values_list("status", "attempts").get() == ("done", 2)


def test_a_job_that_keeps_killing_its_worker_fails_with_the_reason(queued):
    queued()
    for _ in range(jobs.MOST_ATTEMPTS):
        assert claim_next("own")
        go_quiet_and_sweep()
    assert Job.objects.values_list("status", "error_code").get() == ("failed", "worker_lost")


def test_the_heartbeat_carries_progress_out_and_cancelling_in(queued):
    row = queued()
    running = RunningJob(claim_next("own"))
    jobs.cancel(job=row)

    def work():
        while True:
            running.progress(0.4, "Epoch 2")
            time.sleep(0.01)

    with pytest.raises(Cancelled), running.beating():
        work()
    assert Job.objects.values_list("progress", "message").get() == (0.4, "Epoch 2")


def test_a_cancelled_job_that_waits_is_never_claimed(queued):
    assert jobs.cancel(job=queued()).status == "cancelled"
    assert claim_next("own") is None


def test_a_refusal_in_the_work_becomes_the_jobs_error(queued):
    queued(arguments={"scan": 404})
    run(RunningJob(claim_next("own")))
    assert Job.objects.values_list("status", "error_status", "error_code").get() == (
        "failed",
        404,
        "not_found",
    )


@pytest.mark.parametrize(("on_purpose", "attempts"), [(True, 0), (False, 1)])
def test_a_worker_that_ended_gives_its_job_back_at_once(queued, on_purpose, attempts):
    queued()
    worker = claim_next("own").worker
    jobs.take_back_from("another", stopped_on_purpose=on_purpose)
    assert Job.objects.get().status == "running"
    jobs.take_back_from(worker, stopped_on_purpose=on_purpose)
    assert Job.objects.values_list("status", "attempts").get() == ("queued", attempts)
