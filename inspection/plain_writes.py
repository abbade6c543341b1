"""Inserts and updates in plain SQL, for large imports and the path of a prediction.

Django takes several times as long to write such a statement as the database takes to run it. These send no
signals and call no `save`.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, JSONField, Model

Row = TypeVar("Row", bound=Model)


def insert(row: Row) -> Row:
    """Gives the row its id."""
    table, connection = type(row), connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        cursor.execute(f'{_insertion(table)} RETURNING "{table._meta.pk.column}"', _values_of(row))
        [(row.pk,)] = cursor.fetchall()
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def insert_alike(shared: Model, rows: Sequence[Mapping[str, Any]], *, on_conflict: str = "") -> None:
    """Rows that differ from `shared` in the given fields, which hold text, numbers or JSON."""
    if not rows:
        return
    table, connection = type(shared), connections[DEFAULT_DB_ALIAS]
    columns: list[Iterable[Any]] = []
    for field, usual in zip(_given_fields(table), _values_of(shared), strict=True):
        if field.name not in rows[0]:
            columns.append([usual] * len(rows))
        elif isinstance(field, JSONField):
            columns.append([field.get_db_prep_save(one[field.name], connection) for one in rows])
        else:
            columns.append([one[field.name] for one in rows])
    statement = _insertion(table) + (on_conflict and f" ON CONFLICT {on_conflict}")
    with connection.cursor() as cursor:
        cursor.executemany(statement, list(zip(*columns, strict=True)))


def update(row: Model, provided: Mapping[str, object] | None = None, **changes: object) -> bool:
    """Says whether the row was still there, and held the `provided` values. None matches nothing."""
    table, connection = type(row), connections[DEFAULT_DB_ALIAS]
    wanted = {table._meta.pk.attname: row.pk, **(provided or {})}
    fields = {field.attname: field for field in table._meta.concrete_fields}
    to_set, to_match = ([f'"{fields[name].column}" = %s' for name in names] for names in (changes, wanted))
    with connection.cursor() as cursor:
        cursor.execute(
            f'UPDATE "{table._meta.db_table}" SET {", ".join(to_set)} WHERE {" AND ".join(to_match)}',
            [
                fields[name].get_db_prep_save(value, connection)
                for name, value in (*changes.items(), *wanted.items())
            ],
        )
        return bool(cursor.rowcount)


@cache
def _given_fields(table: type[Model]) -> list["Field[Any, Any]"]:
    return [field for field in table._meta.concrete_fields if field is not table._meta.auto_field]


@cache
def _insertion(table: type[Model]) -> str:
    columns = [f'"{field.column}"' for field in _given_fields(table)]
    values = f"({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
    return f'INSERT INTO "{table._meta.db_table}" {values if columns else "DEFAULT VALUES"}'


def _values_of(row: Model) -> list[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    return [
        field.get_db_prep_save(field.pre_save(row, True), connection) for field in _given_fields(type(row))
    ]
