"""Keeps Python's collector out of a process's start."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """What is made here lasts as long as the process, so no collection should ever walk through it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        # Python collects in full when old objects have grown by a quarter. This counts them anew, as none.
        gc.collect()
        gc.enable()
