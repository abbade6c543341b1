"""Every page and list of a simulated study, at 50,000 samples against 500.

Each size has a process and a database of its own. Times are the processor's, which SQLite's share is part of.
"""

import gc
import os
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.harness import Timing

SMALL, LARGE = 500, 50_000
ROUNDS = 7

Cost = tuple[float, float, int]  # seconds, seconds of the first view after a change, and queries


def costs_at(samples: int, home: str) -> dict[str, Cost]:
    os.environ |= {"BRIXEL_HOME": home, "DJANGO_SETTINGS_MODULE": "inspection.settings"}
    import django

    django.setup()
    from django.core.management import call_command

    from benchmarks.large_study import build
    from inspection.broker.app import QUEUES
    from inspection.services.accounts import ensure_administrator
    from workers.runner import drain

    call_command("migrate", verbosity=0)
    addresses = build("study", samples, ensure_administrator(), lambda: [drain(queue) for queue in QUEUES])
    return {title: cost_of(address) for title, address in addresses.items()}


def cost_of(address: str) -> Cost:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from inspection.models import Dataset
    from inspection.services.datasets import lock

    client, dataset = Client(SERVER_NAME="localhost"), Dataset.objects.get()
    client.force_login(dataset.created_by, "django.contrib.auth.backends.ModelBackend")

    def seconds() -> float:
        start = time.process_time()
        assert client.get(address).status_code == 200, address
        return time.process_time() - start

    seconds()  # compiles its templates
    gc.collect()
    gc.freeze()  # or a collection of all that building the study left behind lands in some view
    firsts = []
    for _ in range(3):
        lock(dataset)
        firsts.append(seconds())
    with CaptureQueriesContext(connection) as queries:
        seconds()
    count = len(queries)
    return statistics.median(seconds() for _ in range(ROUNDS)), statistics.median(firsts), count


def measure() -> list[Timing]:
    def in_a_process(samples: int) -> dict[str, Cost]:
        with tempfile.TemporaryDirectory() as home, ProcessPoolExecutor(1, get_context("spawn")) as process:
            return process.submit(costs_at, samples, home).result()

    small, large = in_a_process(SMALL), in_a_process(LARGE)
    grown = {title: (small[title][2], cost[2]) for title, cost in large.items() if cost[2] > small[title][2]}
    assert not grown, f"More queries at {LARGE:,} samples: {grown}"
    worst = sorted(large, key=lambda title: small[title][1] / large[title][1])[:5]
    return [
        *(Timing(title, large[title][0], small[title][0], 0.5) for title in large),
        *(
            Timing(f"First view after a change: {title}", large[title][1], small[title][1], 0.5)
            for title in worst
        ),
    ]
