"""Workers that die, run out of memory, hang, or hear the same thing twice."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from django.apps import apps
from redis import Redis

from drills.kinds import CAUSES
from drills.site import ONE_MACHINE, SEVERAL_MACHINES, until
from inspection.services.jobs import MOST_ATTEMPTS, QUEUE_OF_KIND

_TABLES = [  # equal files share a row, so their number says nothing
    table._meta.db_table
    for table in apps.get_app_config("inspection").get_models()
    if table.__name__ != "StoredFile"
]


def rows_made(lab, kind, kill_after=None):
    """Causes one job. Gives the new rows in each table, its run time, and its attempts."""
    site = lab.site
    (worker,) = site.workers(QUEUE_OF_KIND[kind])
    with site.database() as query, ThreadPoolExecutor(1) as pool:

        def counts():
            return {table: query(f"SELECT count(*) FROM {table}")[0][0] for table in _TABLES}

        before, [(last,)] = counts(), query("SELECT max(id) FROM inspection_job")
        this = f"FROM inspection_job WHERE id > {last} AND kind = '{kind}'"
        caused = pool.submit(CAUSES[kind], lab)
        until(
            lambda: query(f"SELECT 1 {this} AND attempts > 0") or (caused.done() and caused.exception()),
            pause=0.001,
        )
        start = time.monotonic()
        if kill_after is not None:
            time.sleep(kill_after)
            with site.frozen([worker]):
                if query(f"SELECT 1 {this} AND status = 'running'"):
                    worker.kill()
        caused.result()
        until(lambda: query(f"SELECT 1 {this} AND status NOT IN ('queued', 'running')"), pause=0.005)
        seconds = time.monotonic() - start
        site.wait_until_idle()
        [(status, attempts)] = query(f"SELECT status, attempts {this}")
        assert status == "done"
        return {table: count - before[table] for table, count in counts().items()}, seconds, attempts


@pytest.mark.quick(ONE_MACHINE, "ingest")
@pytest.mark.quick(ONE_MACHINE, "train")
@pytest.mark.quick(SEVERAL_MACHINES, "predict")
@pytest.mark.quick(SEVERAL_MACHINES, "import_table")
@pytest.mark.parametrize("kind", QUEUE_OF_KIND)
def test_kill_a_worker(lab, kind, report):
    if kind in ("evaluate", "correct", "compare") and not lab.request("GET", "models/sugar/").ok:
        lab.stock_spectra()
    rows_made(lab, kind)  # the first of its kind also makes rows that later ones share
    undisturbed, seconds, _ = rows_made(lab, kind)
    for share in (0.6, 0.3, 0.1, *[0] * 12):  # a short job can end before the signal comes
        made, _, attempts = rows_made(lab, kind, kill_after=share * seconds)
        if attempts > 1:
            break
    assert (attempts, made) == (2, undisturbed)
    report(f"killed at {share:.0%}; a new worker left the rows of one undisturbed run; {lab.what_survived()}")


@pytest.mark.quick(ONE_MACHINE)
def test_exhaust_a_workers_memory(lab, report):
    lab.train()
    (worker,) = lab.site.workers("train")
    _, hard = unlimited = worker.rlimit(psutil.RLIMIT_AS)
    limited = (worker.memory_info().vms + 40 * 2**20, hard)

    def limit(to):
        """Also its successors, since a library that finds no memory may end the worker."""
        for one in lab.site.workers("train"):
            with suppress(psutil.NoSuchProcess):
                one.rlimit(psutil.RLIMIT_AS, to)

    limit(limited)
    try:
        greedy = lab.train(wait=0, side=120, patch=5, width=256, depth=8, epochs=1)
        until(lambda: limit(limited) or lab.job_of(greedy)["finished_at"], 240, pause=0.3)
    finally:
        limit(unlimited)
    error = lab.job_of(greedy)["error"]
    assert error["code"] in ("out_of_memory", "worker_lost")
    assert lab.train()["status"] == "done"
    report(f"the job said {error['detail']!r}; the next one trained; {lab.what_survived()}")


def test_kill_every_worker_that_takes_a_job(lab, report):
    """As the kernel does when memory runs out."""
    model = lab.train(wait=0, epochs=1000, early_stopping=False)
    for attempt in range(1, MOST_ATTEMPTS + 1):
        until(lambda attempt=attempt: lab.job_of(model)["attempts"] == attempt)
        lab.site.workers("train")[0].kill()
    error = until(lambda: lab.job_of(model)["error"])
    assert error["code"] == "worker_lost"
    assert lab.train()["status"] == "done"
    report(f"the job said {error['detail']!r}; the next one trained; {lab.what_survived()}")


def double_the_messages(site, queue):
    if site.set_up == SEVERAL_MACHINES:
        with Redis.from_url(site.redis.url) as broker:
            messages = broker.lrange(queue, 0, -1)
            broker.lpush(queue, *messages)
    else:
        messages = list((site.home / "queues" / queue).glob("*.json"))
        for message in messages:
            shutil.copy(message, message.with_stem(f"{message.stem}-again"))
    return len(messages)


@pytest.mark.quick
def test_deliver_messages_twice(lab, report):
    with lab.site.second_worker("ingest"):
        until(lambda: [lab.upload() for _ in range(2)] and len(recent_workers(lab)) == 2)
        with lab.site.frozen(lab.site.workers("ingest")):
            scans = [lab.upload(wait=0) for _ in range(8)]
            doubled = double_the_messages(lab.site, "ingest")
        lab.site.wait_until_idle()
    assert doubled >= 6  # each worker may already have asked Redis for one
    assert [lab.job_of(scan)["attempts"] for scan in scans] == [1] * 8
    report(f"{doubled} messages came twice to two workers, and each job ran once; {lab.what_survived()}")


def recent_workers(lab):
    return {tuple(row) for row in lab.site.rows("SELECT worker FROM inspection_job ORDER BY id DESC LIMIT 4")}


@pytest.mark.services
def test_wake_a_worker_whose_job_went_to_another(lab, report):
    """As after a machine was cut off: for a while, two workers have the same job."""
    model = lab.train(wait=0, epochs=60, early_stopping=False)
    until(lambda: lab.job_of(model)["progress"] > 0)
    with lab.site.frozen(lab.site.workers("train")), lab.site.second_worker("train"):
        lab.site.wait_until_idle()
        finished = lab.job_of(model)
    until(lambda: f"job {finished['id']} was given to another worker" in lab.site.log.read_text())
    assert (finished["status"], finished["attempts"], lab.job_of(model)) == ("done", 2, finished)
    report(f"the second worker's result stands, and the first dropped its own; {lab.what_survived()}")
