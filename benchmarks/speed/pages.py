"""Every page and list of a simulated study, at 50,000 samples against 500.

Each size has a process and a database of its own. Times are the processor's, which SQLite's share is part of.
"""

import gc
import os
import random
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from multiprocessing import get_context
from typing import NamedTuple

from benchmarks.harness import Timing

SMALL, LARGE = 500, 50_000
ROUNDS = 7
TARGET = 0.5
_WORST_SHOWN = 5  # of the first views, besides all that miss the target
_CORRECTED_SAMPLES = 40
_corrected, _random = count(), random.Random(0)


class Cost(NamedTuple):
    seconds: float
    first_seconds: float  # of the first view after a change
    queries: int
    first_queries: int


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

    from inspection.models import Dataset
    from inspection.services.labels import Entry, set_labels

    client, dataset = Client(SERVER_NAME="localhost"), Dataset.objects.get()
    client.force_login(dataset.created_by, "django.contrib.auth.backends.ModelBackend")

    def view() -> tuple[float, int]:
        queries = []
        with connection.execute_wrapper(lambda execute, *query: queries.append(query) or execute(*query)):
            start = time.process_time()
            assert client.get(address).status_code == 200, address
            return time.process_time() - start, len(queries)

    view()  # compiles its templates
    gc.collect()
    gc.freeze()  # or a collection of all that building the study left behind lands in some view

    def first_view() -> tuple[float, int]:
        """After a correction of a label that the model learned, which outdates all that is remembered."""
        entry = Entry(f"f{next(_corrected) % _CORRECTED_SAMPLES:05}", "brix", [_random.uniform(9, 11)])
        assert set_labels(dataset=dataset, entries=[entry], user=dataset.created_by)
        return view()

    firsts, later = [first_view() for _ in range(ROUNDS)], [view() for _ in range(ROUNDS)]
    return Cost(
        *(statistics.median(seconds for seconds, _ in views) for views in (later, firsts)),
        queries=later[-1][1],
        first_queries=firsts[-1][1],
    )


def measure() -> list[Timing]:
    def in_a_process(samples: int) -> dict[str, Cost]:
        with tempfile.TemporaryDirectory() as home, ProcessPoolExecutor(1, get_context("spawn")) as process:
            return process.submit(costs_at, samples, home).result()

    small, large = in_a_process(SMALL), in_a_process(LARGE)
    grown = {
        title: (small[title], cost)
        for title, cost in large.items()
        if cost.queries > small[title].queries or cost.first_queries > small[title].first_queries
    }
    assert not grown, f"More queries at {LARGE:,} samples: {grown}"
    ratios = {title: small[title].first_seconds / cost.first_seconds for title, cost in large.items()}
    ranked = sorted(ratios, key=ratios.__getitem__)
    worst = [title for at, title in enumerate(ranked) if at < _WORST_SHOWN or ratios[title] < TARGET]
    return [
        *(Timing(title, large[title].seconds, small[title].seconds, TARGET) for title in large),
        *(
            Timing(
                f"First view after a change: {title}",
                large[title].first_seconds,
                small[title].first_seconds,
                TARGET,
            )
            for title in worst
        ),
    ]
