"""Brings back a backup, or a plain copy of a home on SQLite, into an installation that holds nothing."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, DataError, connection
from django.db.backends.base.base import BaseDatabaseWrapper as Database

from datasets.problems import InputError
from inspection import store
from inspection.home import DATABASE_FILE
from inspection.keeping import rows
from inspection.keeping.backup import EARLIER, Copied, copy_files, copy_secret_key, share_a_key
from inspection.running.installation import nothing_running, one_at_a_time


def restore(folder: Path, *, earlier: str | None = None) -> Copied:
    """The rows come last, so a restore that was interrupted can simply be run again."""
    home = settings.BRIXEL_HOME
    with one_at_a_time():
        _require_empty(folder)
        with (
            nothing_running(),
            store.scratch_folder() as scratch,
            _private_copy(_database_in(folder, earlier), scratch) as source,
        ):
            copy_secret_key(folder, home, scratch)
            copied = copy_files(source, folder, home, scratch, verify=False)
            try:
                rows.replace_all(source, connection)
            except DataError as error:
                raise InputError("bad_backup", f"This database refuses one of the values: {error}") from None
            call_command("migrate", verbosity=0)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")  # or it plans for empty tables
    return copied


def _require_empty(folder: Path) -> None:
    """An installation that was only started counts as empty, as do the backup's own files with no rows."""
    tables = {table._meta.label: table._base_manager for table in rows.tables_of(connection).get_models()}
    theirs = (table for label, table in tables.items() if label.startswith(("inspection.", "knox.")))
    passwords = list(tables["auth.User"].values_list("password", flat=True)) if "auth.User" in tables else []
    if (
        any(table.exists() for table in theirs)
        or len(passwords) > 1
        or any(not password.startswith("!") for password in passwords)
        or (any(store.all_paths()) and not share_a_key(settings.BRIXEL_HOME, folder))
    ):
        raise InputError(
            "not_empty",
            f"{settings.BRIXEL_HOME} or its database already holds data, and nothing was changed. "
            "Restore into a new BRIXEL_HOME and an empty database.",
        )


def _database_in(folder: Path, earlier: str | None) -> Path:
    kept = {path.stem: path for path in sorted((folder / EARLIER).glob("*.sqlite3"))}
    path = kept.get(earlier) if earlier else folder / DATABASE_FILE
    if path is None or not path.is_file():
        choice = f" With --earlier, choose from {', '.join(kept)}." if kept else ""
        raise InputError("no_backup", f"{folder} holds no {earlier or 'finished backup'}.{choice}")
    return path


@contextmanager
def _private_copy(path: Path, scratch: Path) -> Iterator[Database]:
    """A copied home may have its last writes in a log beside the database. Opening would change both."""
    for suffix in ("", "-wal"):
        if (part := path.with_name(path.name + suffix)).exists():
            shutil.copyfile(part, scratch / part.name)
    with rows.opened(scratch / path.name) as database:
        try:
            with database.cursor() as cursor:
                cursor.execute("PRAGMA integrity_check")
                is_sound = cursor.fetchall() == [("ok",)] and rows.applied_migrations(database)
        except DatabaseError:
            is_sound = False
        if not is_sound:
            raise InputError("bad_backup", f"{path} is damaged. Try an earlier one, with --earlier.")
        if rows.is_from_a_later_release(database):
            raise InputError("later_release", f"{path} is from a later release. Upgrade Brixel first.")
        yield database
