"""Keeps the database's query planner informed."""

from django.db import connection
from django.db.models import Model

_MANY_ROWS = 1000


def note_growth(rows: int, *tables: type[Model]) -> None:
    """PostgreSQL takes rows that it has not yet counted for one row, and then joins them for minutes."""
    if rows >= _MANY_ROWS and connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {', '.join(table._meta.db_table for table in tables)}")
