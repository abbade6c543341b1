"""What `inspect` and `predict` make of the paths on their command line."""

from argparse import ArgumentParser
from pathlib import Path

from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.tables import is_table


def add_table_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--sheet", help="for a workbook with several sheets")
    parser.add_argument("--encoding", help="for a text table whose encoding is misjudged")


def table_at(path: Path) -> list[NamedFile] | None:
    """The files of the table or spectral library at `path`, or None if it is a scan."""
    if not path.exists():
        raise InputError("file_not_found", f"There is no file or folder {path}.")
    if path.is_dir():
        files = [one for one in sorted(path.rglob("*")) if one.is_file()]
    elif path.suffix.lower() in (".hdr", ".sli"):
        stem = path.name.lower().removesuffix(".hdr").removesuffix(".sli")
        pair = (f"{stem}.hdr", f"{stem}.sli", f"{stem}.sli.hdr")
        files = [one for one in sorted(path.parent.iterdir()) if one.name.lower() in pair]
    else:
        files = [path]
    named = [NamedFile(one.name, one) for one in files]
    return named if is_table([one.name for one in named]) else None
