"""PostgreSQL refuses a text that is longer than its column. SQLite would keep it, and hide the fault."""

from django.apps import apps
from django.db import connection
from django.db.models import CharField


def hold_sqlite_to_lengths():
    limited = [
        (table._meta.db_table, field.column, field.max_length)
        for table in apps.get_models()
        for field in table._meta.local_concrete_fields
        if isinstance(field, CharField) and field.max_length
    ]
    with connection.cursor() as cursor:
        for table, column, length in limited:
            for name, event in (("new", "INSERT"), ("changed", f'UPDATE OF "{column}"')):
                cursor.execute(
                    f"CREATE TRIGGER {name}_{table}_{column} BEFORE {event} ON {table} "
                    f'WHEN length(NEW."{column}") > {length} '
                    f"BEGIN SELECT RAISE(ABORT, '{table}.{column} holds {length} characters'); END"
                )
