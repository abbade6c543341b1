"""Every page and list of a simulated study, at 50,000 samples against 500.

Each size has a process and a database of its own, and the two take turns on one core. Times are the
processor's, which SQLite's share is part of.
"""

import gc
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache
from itertools import count
from multiprocessing import get_context
from typing import Any, NamedTuple

from benchmarks.harness import Timing

SIZES = 50_000, 500
ROUNDS = 9
TARGET = 0.5
_WORST_SHOWN = 5  # of the first views, besides all that miss the target
_CORRECTED_SAMPLES = 40
_corrected, _random = count(), random.Random(0)


class Cost(NamedTuple):
    seconds: float
    queries: int


def set_up(samples: int, home: str) -> dict[str, str]:
    """Gives each page's address."""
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
    for address in addresses.values():
        view(address)  # compiles its templates
    gc.collect()
    gc.freeze()  # or a collection of all that building the study left behind lands in some view
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    return addresses


@cache
def _signed_in() -> tuple[Any, Any]:
    from django.test import Client

    from inspection.models import Dataset

    client, dataset = Client(SERVER_NAME="localhost"), Dataset.objects.get()
    client.force_login(dataset.created_by, "django.contrib.auth.backends.ModelBackend")
    return client, dataset


def view(address: str) -> Cost:
    from django.db import connection

    (client, _), queries = _signed_in(), []
    with connection.execute_wrapper(lambda execute, *query: queries.append(query) or execute(*query)):
        start = time.process_time()
        assert client.get(address).status_code == 200, address
        return Cost(time.process_time() - start, len(queries))


def first_view(address: str) -> Cost:
    """After a correction of a label that the model learned, which outdates all that is remembered."""
    from inspection.services.labels import Entry, set_labels

    _, dataset = _signed_in()
    entry = Entry(f"f{next(_corrected) % _CORRECTED_SAMPLES:05}", "brix", [_random.uniform(9, 11)])
    assert set_labels(dataset=dataset, entries=[entry], user=dataset.created_by)
    return view(address)


def _in_turn(title: str, work: Callable[[str], Cost], sides: list[tuple[Executor, str]]) -> Timing:
    rounds = [[process.submit(work, address).result() for process, address in sides] for _ in range(ROUNDS)]
    large, small = rounds[-1]
    assert large.queries <= small.queries, f"{title}: {large.queries} queries against {small.queries}"
    medians = (statistics.median(cost.seconds for cost in side) for side in zip(*rounds, strict=True))
    return Timing(title, *medians, TARGET)


def measure() -> Iterator[Timing]:
    with ExitStack() as stack:
        homes = [stack.enter_context(tempfile.TemporaryDirectory()) for _ in SIZES]
        processes = [stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))) for _ in SIZES]
        building = [
            process.submit(set_up, *study) for process, *study in zip(processes, SIZES, homes, strict=True)
        ]
        studies, firsts = [one.result() for one in building], []
        for title in studies[0]:
            sides = [(process, study[title]) for process, study in zip(processes, studies, strict=True)]
            firsts.append(_in_turn(f"First view after a change: {title}", first_view, sides))
            yield _in_turn(title, view, sides)
    ranked = sorted(firsts, key=lambda timing: timing.ratio)
    yield from (timing for at, timing in enumerate(ranked) if at < _WORST_SHOWN or timing.missed)
