"""Makes the database ready, for any command that needs it."""

import fcntl

import django
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from datasets.problems import InputError


def prepare() -> None:
    """Sets Django up, migrates, and creates the administrator on the first run."""
    django.setup()
    from inspection.services.accounts import ensure_administrator

    with (settings.BRIXEL_HOME / "start.lock").open("w") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)  # commands that start together migrate one after the other
        try:
            executor = MigrationExecutor(connection)
        except OperationalError as error:
            raise InputError(
                "database_down", f"The database does not answer. Check BRIXEL_DATABASE_URL. {error}"
            ) from None
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
        ensure_administrator()
