"""Queries that are turned into SQL once, for the path of a prediction.

Django takes ten times as long to write such a query as the database takes to answer it. Only the SQL is
kept: every call reads the database.
"""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet

Row = TypeVar("Row")


class _Slot(Expression):
    """Stands for one of a call's values."""

    def __init__(self, place: int) -> None:
        super().__init__(Field())
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


@dataclass(frozen=True)
class _Written:
    rows: Any
    compiler: Any
    sql: str
    parameters: tuple[Any, ...]


class Prepared(Generic[Row]):
    """Decorates a function that gives a queryset. Its positional arguments are numbers or text to filter by,
    and its keyword arguments choose among a few forms of the query."""

    def __init__(self, build: "Callable[..., QuerySet[Any, Row]]") -> None:
        self._build, self._written = build, cache(self._write)

    def _write(self, count: int, **form: bool) -> _Written:
        rows = self._build(*map(_Slot, range(count)), **form)
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        return _Written(rows, compiler, *compiler.as_sql())

    def __call__(self, *values: int | str, **form: bool) -> list[Row]:
        if any(isinstance(value, int) and abs(value) >= 2**63 for value in values):  # no column holds it
            return []
        written = self._written(len(values), **form)
        parameters = [values[one.place] if isinstance(one, _Slot) else one for one in written.parameters]
        compiler, rows = copy(written.compiler), written.rows.all()
        compiler.connection = connections[DEFAULT_DB_ALIAS]  # each thread has its own
        compiler.as_sql = lambda: (written.sql, parameters)
        rows.query.get_compiler = lambda *_, **__: compiler
        return list(rows)

    def first(self, *values: int | str, **form: bool) -> Row | None:
        return next(iter(self(*values, **form)), None)


def refresh(row: Model, fields: Sequence[str] = ()) -> None:
    """`refresh_from_db` for these fields, or for all. Related rows that it holds stay as they are."""
    values = _by_id(type(row), tuple(fields)).first(row.pk)
    if values is None:
        raise ObjectDoesNotExist
    vars(row).update(values)


@cache
def _by_id(table: type[Model], fields: tuple[str, ...]) -> Prepared[dict[str, Any]]:
    return Prepared(lambda pk: table._base_manager.filter(pk=pk).order_by().values(*fields))
