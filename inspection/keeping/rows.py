"""Copies every row between databases of either kind, in the shape that the source's migrations gave it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import JSONField, Model
from django.db.utils import ConnectionHandler

_BATCH = 500


@contextmanager
def opened(path: Path) -> Iterator[Database]:
    """An SQLite file, as a second database."""
    described = ConnectionHandler({DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": path}})
    connections["copy"] = database = described[DEFAULT_DB_ALIAS].copy("copy")
    try:
        yield database
    finally:
        database.close()
        del connections["copy"]


def applied_migrations(database: Database) -> list[tuple[str, str]]:
    return list(MigrationRecorder(database).applied_migrations())


def is_from_a_later_release(database: Database) -> bool:
    known = MigrationLoader(None).disk_migrations
    return any(key not in known for key in applied_migrations(database))


def tables_of(database: Database) -> Apps:
    """As they are there, which need not be as this release would have them."""
    return MigrationLoader(None).project_state(applied_migrations(database)).apps


def write_snapshot(source: Database, path: Path) -> None:
    """The rows of one instant, as an SQLite file. Writers go on meanwhile."""
    if source.vendor == "sqlite":
        source.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            source.connection.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")  # one file, which opens on a read-only disk too
        return
    with transaction.atomic(source.alias), source.cursor() as cursor, opened(path) as copy:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        tables = tables_of(source)
        record: Any = MigrationRecorder(copy).Migration
        with copy.schema_editor() as editor:
            for table in [*tables.get_models(), record]:
                editor.create_model(table)
        _copy([*tables.get_models(include_auto_created=True), record], source, copy)


def replace_all(source: Database, target: Database) -> None:
    """Leaves the target at the source's migrations. It gets all of the rows, or none."""
    if target.vendor == "sqlite":  # as the source is, so its pages serve as they are
        source.ensure_connection()
        target.ensure_connection()
        source.connection.backup(target.connection)
        return
    old, tables = tables_of(target), tables_of(source).get_models(include_auto_created=True)
    with target.schema_editor() as editor:
        for table in old.get_models():
            editor.delete_model(table)
        if (recorder := MigrationRecorder(target)).has_table():
            recorder.flush()
    _migrate_empty(target, applied_migrations(source))
    _copy(tables, source, target)


def _migrate_empty(database: Database, wanted: list[tuple[str, str]]) -> None:
    """`wanted` may be in any order. Left to plan, Django would go back for one that follows its successor."""
    executor = MigrationExecutor(database)
    steps = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(wanted, [(step, back) for step, back in steps if (step.app_label, step.name) in wanted])


def _copy(tables: list[type[Model]], source: Database, target: Database) -> None:
    # Foreign keys are checked at the commit, so any order will do.
    with transaction.atomic(target.alias), target.cursor() as cursor:
        for table in tables:
            fields, quoted = table._meta.local_concrete_fields, target.ops.quote_name
            columns, marks = (
                ", ".join(quoted(str(one.column)) for one in fields),
                ", ".join(["%s"] * len(fields)),
            )
            statement = f"INSERT INTO {quoted(table._meta.db_table)} ({columns}) VALUES ({marks})"
            listed = table._base_manager.using(source.alias).order_by("pk")
            rows = listed.values_list(*(field.attname for field in fields)).iterator(_BATCH)
            while batch := list(islice(rows, _BATCH)):
                # Not bulk_create, which would stamp every row with the present time.
                values = [
                    [_prepared(*pair, target) for pair in zip(fields, row, strict=True)] for row in batch
                ]
                cursor.executemany(statement, values)
        for statement in target.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _prepared(field: Any, value: object, target: Database) -> Any:
    if value is None and isinstance(field, JSONField) and not field.null:
        return field.get_db_prep_value(None, target)  # JSON's null, not SQL's
    return field.get_db_prep_save(value, target)
