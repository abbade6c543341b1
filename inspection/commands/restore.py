import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from datasets.problems import InputError
from inspection.running.installation import connect


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a backup, or a copy of a home on SQLite")
    parser.add_argument("--earlier", metavar="TIME", help="one of the databases in the backup's earlier/")


def run(arguments: Namespace) -> None:
    connect()
    from django.conf import settings

    from inspection.keeping.restore import restore

    try:
        copied = restore(arguments.folder.resolve(), earlier=arguments.earlier)
    except OSError as error:
        raise InputError("not_written", f"The restore failed. Mend this, and run it again: {error}") from None
    print("\n".join([*copied.faults, f"Restored into {settings.BRIXEL_HOME}: the database and {copied}."]))
    if copied.faults:
        sys.exit("brixel: All came back but the files above. `brixel audit` says what they belong to.")
