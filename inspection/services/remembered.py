"""Keeps what is slow to work out about a large dataset, until its fruit or labels next change."""

import hashlib
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from django.core.cache.backends.locmem import LocMemCache
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet

from inspection.models import Dataset

Result = TypeVar("Result")

FIRST_ROWS = 5000
_memory = LocMemCache("remembered", {"TIMEOUT": 24 * 3600, "OPTIONS": {"MAX_ENTRIES": 60}})


def remembered(dataset_id: int, question: object, work: Callable[[], Result]) -> Result:
    """Every writer renews the revision by `datasets.lock`, so each process's memory is right on its own."""
    if connection.in_atomic_block:  # a writer renews the revision once, and may write more after this
        return work()
    # Read before the work, so that a change during it outdates the result.
    stamp = Dataset.everything.values_list("created_at", "revision").get(pk=dataset_id)
    key = hashlib.sha256(repr((dataset_id, question)).encode()).hexdigest()
    kept: tuple[object, Result] | None = _memory.get(key)
    if kept is None or kept[0] != stamp:
        kept = stamp, work()
        _memory.set(key, kept)
    return kept[1]


def asked_by(rows: QuerySet[Any]) -> object:
    try:
        return rows.query.sql_with_params()
    except EmptyResultSet:
        return None


def counted(dataset: Dataset, rows: QuerySet[Any]) -> int:
    return remembered(dataset.pk, ("count", asked_by(rows)), rows.count)


class Listing:
    """Ordered rows for a paginator. Their ids are remembered, so every page costs the same at any size."""

    def __init__(
        self,
        dataset: Dataset,
        found: QuerySet[Any],
        loaded: QuerySet[Any] | None = None,
        *,
        indexed: bool = False,
    ) -> None:
        """`loaded` says how to fetch a page's rows (joins, deferred fields), and filters nothing.

        Where an index counts and orders the rows (`indexed`), the first pages need no list of all ids.
        """
        self._dataset, self._found, self._indexed = dataset, found.values_list("pk", flat=True), indexed
        self._loaded = found.model._base_manager.all() if loaded is None else loaded
        self._count = counted(dataset, found) if indexed else len(self._ids)

    @cached_property
    def _ids(self) -> np.ndarray[Any, Any]:
        return remembered(self._dataset.pk, asked_by(self._found), lambda: _packed(list(self._found)))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, part: slice) -> list[Any]:
        is_near = self._indexed and (part.start or 0) < FIRST_ROWS and part.stop is not None
        ids = list(self._found[part]) if is_near else self._ids[part].tolist()
        rows = self._loaded.in_bulk(ids)
        return [rows[pk] for pk in ids if pk in rows]


def _packed(ids: list[int]) -> np.ndarray[Any, Any]:
    return np.array(ids, np.min_scalar_type(max(ids, default=0)))
