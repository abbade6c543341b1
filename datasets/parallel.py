"""A scan's fruit, or its strips, are worked on side by side, one to a core.

Their arrays are too small for a library's own threads, which then only get in each other's way.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_MOST_THREADS = 8


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@cache
def cores() -> int:
    """Those that this process may use, which in a container are fewer than the machine's."""
    from joblib import cpu_count

    return int(cpu_count())


def without_blas_threads() -> AbstractContextManager[object]:
    return _blas().limit(limits=1)


@cache
def _helpers() -> ThreadPoolExecutor:
    """Kept, since a new thread also has to fetch its memory anew."""
    return ThreadPoolExecutor(min(cores(), _MOST_THREADS) - 1, "fruit")


def one_to_a_core(work: Callable[[Item], Answer], items: Sequence[Item]) -> list[Answer]:
    """In the order of `items`. The caller works too, so it never waits for a helper to become free."""
    with without_blas_threads():
        if len(items) < 2 or cores() < 2:
            return [work(item) for item in items]
        offered = [_helpers().submit(work, item) for item in items]
        try:
            own = {at: work(items[at]) for at, offer in enumerate(offered) if offer.cancel()}
        finally:
            wait([offer for offer in offered if not offer.cancel()])
        return [own[at] if at in own else offer.result() for at, offer in enumerate(offered)]
