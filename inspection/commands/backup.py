import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from datasets.problems import InputError
from inspection.running.installation import connect


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a new folder, or that of the last backup")
    parser.add_argument("--verify", action="store_true", help="read the files already there, and mend them")
    parser.add_argument("--keep", type=int, default=30, metavar="N", help="earlier databases (default: 30)")


def run(arguments: Namespace) -> None:
    connect()  # and no migration: a backup comes before an upgrade
    from inspection.keeping.backup import back_up

    folder = arguments.folder.resolve()
    try:
        copied = back_up(folder, verify=arguments.verify, keep=max(arguments.keep, 0))
    except OSError as error:
        raise InputError("not_written", f"The backup failed, and any earlier one stands. {error}") from None
    print("\n".join([*copied.faults, f"Backed up to {folder}: the database and {copied}."]))
    if copied.faults:
        sys.exit("brixel: The files above are not in the backup. `brixel audit` says what they belong to.")
