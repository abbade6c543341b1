"""Keeps each query's list of ids or rows short."""

from collections.abc import Iterator
from typing import TypeVar

Item = TypeVar("Item")

_BATCH = 2000


def in_batches(items: list[Item]) -> Iterator[list[Item]]:
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))
