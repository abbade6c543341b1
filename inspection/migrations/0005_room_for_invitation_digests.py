"""0002 once made this column too narrow, which only PostgreSQL minds.

It is mended there too, since a restore copies a backup's rows into tables of the backup's own migrations.
"""

from typing import Any

from django.db import migrations


def widen(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute("ALTER TABLE inspection_invitation ALTER COLUMN digest TYPE varchar(128)")


class Migration(migrations.Migration):
    dependencies = [
        ("inspection", "0004_narrower_indexes"),
    ]

    operations = [migrations.RunPython(widen, migrations.RunPython.noop)]
