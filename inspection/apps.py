from typing import Any

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created


class Inspection(AppConfig):
    name = "inspection"

    def ready(self) -> None:
        connection_created.connect(_forbid_compiling)


def _forbid_compiling(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """PostgreSQL would spend most of a second compiling a query on labels that then runs in milliseconds."""
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")  # a pooler would refuse it as a connection's option
