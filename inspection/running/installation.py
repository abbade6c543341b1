"""Makes the database ready, for any command that needs it."""

import fcntl
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import django
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from datasets.problems import InputError
from inspection.keeping.rows import is_from_a_later_release
from inspection.running.starting import loading


def connect() -> None:
    """Sets Django up, and changes nothing."""
    with loading():
        django.setup()
    try:
        is_later = is_from_a_later_release(connection)
    except DatabaseError as error:
        raise InputError(
            "database_down", f"The database does not answer. Check BRIXEL_DATABASE_URL. {error}"
        ) from None
    if is_later:
        raise InputError(
            "later_release", "A later release of Brixel has changed this database. Use that one."
        )


def prepare() -> None:
    """Also migrates, and creates the administrator on the first run."""
    with one_at_a_time():
        connect()
        from inspection.services.accounts import ensure_administrator

        if not _has_users():
            _require_no_files()
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if not connection.introspection.table_names():
                create_tables(connection)
            call_command("migrate", verbosity=0)
        ensure_administrator()


def create_tables(database: Database) -> None:
    """As all migrations would leave an empty database, in a tenth of their time. It is one transaction."""
    recorder = MigrationRecorder(database)
    tables: list[Any] = [*apps.get_models(), recorder.Migration]
    with database.schema_editor() as editor:
        for table in tables:
            editor.create_model(table)
        for app, name in sorted(MigrationLoader(None).disk_migrations):
            recorder.record_applied(app, name)


def _has_users() -> bool:
    from django.contrib.auth.models import User

    return User._meta.db_table in connection.introspection.table_names() and User.objects.exists()


def _require_no_files() -> None:
    from inspection import store

    if any(store.all_paths()):
        raise InputError(
            "wrong_database",
            f"{settings.BRIXEL_HOME} holds stored files, but the database is empty. "
            "Check BRIXEL_DATABASE_URL, or bring the rows back with `brixel restore`.",
        )


def one_at_a_time() -> AbstractContextManager[None]:
    """Commands that start together migrate one after the other."""
    return _locked("start.lock", fcntl.LOCK_EX)


def marked_as_running() -> AbstractContextManager[None]:
    return _locked("running.lock", fcntl.LOCK_SH)


def nothing_running() -> AbstractContextManager[None]:
    return _locked("running.lock", fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def _locked(name: str, how: int) -> Iterator[None]:
    with (settings.BRIXEL_HOME / name).open("a+") as lock:
        try:
            fcntl.flock(lock, how)
        except BlockingIOError:
            raise InputError(
                "running", f"Brixel is running on {settings.BRIXEL_HOME}. Stop it first."
            ) from None
        yield
