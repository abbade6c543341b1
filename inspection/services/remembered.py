"""Keeps what is slow to work out about a large dataset, until its fruit or labels next change."""

import hashlib
import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from django.core.cache.backends.locmem import LocMemCache
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet
from numpy.typing import NDArray

from inspection.models import Dataset

Result = TypeVar("Result")
Query = tuple[str, tuple[Any, ...]]  # SQL, and its parameters

FIRST_ROWS = 5000
_STEP = 250  # of those, so that a few pages share one query
_AS_TEXT = {  # each keeps the order of the query inside it
    "sqlite": "SELECT group_concat(pk) FROM ({})",
    "postgresql": "SELECT array_to_string(ARRAY({}), ',')",
}
_memory = LocMemCache("remembered", {"TIMEOUT": 24 * 3600, "OPTIONS": {"MAX_ENTRIES": 60}})


def remembered(dataset_id: int, question: object, work: Callable[[], Result]) -> Result:
    return Memory(dataset_id).recall(question, work)


class Memory:
    """Every writer renews the revision by `datasets.lock`, so each process's memory is right on its own."""

    def __init__(self, dataset_id: int) -> None:
        self._dataset_id = dataset_id
        # Read before any work, so that a change during it outdates the result.
        self._stamp = Dataset.everything.values_list("created_at", "revision").get(pk=dataset_id)

    def recall(self, question: object, work: Callable[[], Result]) -> Result:
        if connection.in_atomic_block:  # a writer renews the revision once, and may write more after this
            return work()
        key = hashlib.sha256(repr((self._dataset_id, question)).encode()).hexdigest()
        kept: tuple[object, Result] | None = _memory.get(key)
        if kept is None or kept[0] != self._stamp:
            kept = self._stamp, work()
            _memory.set(key, kept)
        return kept[1]


def asked_by(rows: QuerySet[Any]) -> Query | None:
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
        count: Callable[[], int] | None = None,
    ) -> None:
        """`loaded` says how to fetch a page's rows (joins, deferred fields), and filters nothing.

        Where an index counts and orders the rows (`indexed`), the first pages need no list of all ids.
        `count` is then a quicker way to their number, if there is one.
        """
        self._memory, self._found, self._indexed = (
            Memory(dataset.pk),
            found.values_list("pk", flat=True),
            indexed,
        )
        self._loaded = found.model._base_manager.all() if loaded is None else loaded
        self._question = asked_by(self._found)
        self._count = (
            self._memory.recall(("count", self._question), count or found.count)
            if indexed
            else len(self._ids)
        )

    @cached_property
    def _ids(self) -> NDArray[Any]:
        return self._memory.recall(self._question, lambda: ids_of(self._found))

    def _ids_up_to(self, stop: int | None) -> NDArray[Any]:
        if not self._indexed or self._question is None or stop is None or stop > FIRST_ROWS:
            return self._ids
        sql, parameters = self._question
        first = f"{sql} LIMIT %s", (*parameters, math.ceil(stop / _STEP) * _STEP)
        return self._memory.recall(first, lambda: _fetched(*first))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, part: slice) -> list[Any]:
        ids = self._ids_up_to(part.stop)[part].tolist()
        rows = self._loaded.in_bulk(ids)
        return [rows[pk] for pk in ids if pk in rows]


def ids_of(rows: QuerySet[Any]) -> NDArray[Any]:
    """In their order. Fetched as one text, since a row apiece takes several times as long as finding them."""
    by_id = rows.query.order_by == ("pk",)  # which is quicker to sort here
    if (query := asked_by((rows.order_by() if by_id else rows).values_list("pk"))) is None:
        return np.empty(0, np.uint8)
    ids = _fetched(*query)
    return (np.sort(ids) if by_id else ids).astype(np.min_scalar_type(ids.max(initial=0)))


def _fetched(sql: str, parameters: tuple[Any, ...]) -> NDArray[np.int64]:
    with connection.cursor() as cursor:
        cursor.execute(_AS_TEXT[connection.vendor].format(sql), parameters)
        return np.fromstring(cursor.fetchone()[0] or "", np.int64, sep=",")
