"""A backup is laid out as a home on SQLite: the database of one instant, its files, and the secret key."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from shutil import rmtree

from django.conf import settings
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper as Database

from datasets.problems import InputError
from inspection import store
from inspection.home import DATABASE_FILE, SECRET_KEY_FILE
from inspection.keeping import rows
from inspection.keeping.files import copy_file, fault_of, needed_files
from inspection.syncing import sync

EARLIER = "earlier"
_NOTE = "ABOUT-THIS-BACKUP.txt"


@dataclass
class Copied:
    files: int = 0
    new_files: int = 0
    new_bytes: int = 0
    faults: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return (
            f"{self.files:,} files, of which {self.new_files:,} were copied ({self.new_bytes / 1e6:,.1f} MB)"
        )


def back_up(folder: Path, *, verify: bool = False, keep: int = 30) -> Copied:
    """Until its last step, the folder holds the previous backup, whole. No file is ever removed from it."""
    _require_own(folder)
    with store.removals_paused():  # which also makes a second backup wait
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / _NOTE).write_text("A backup of Brixel. `brixel restore THIS_FOLDER` brings it back.\n")
        scratch = folder / "unfinished"
        rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        copy_secret_key(settings.BRIXEL_HOME, folder, scratch)
        snapshot = scratch / DATABASE_FILE
        snapshot.touch(0o600)
        rows.write_snapshot(connection, snapshot)
        with rows.opened(snapshot) as database:
            copied = copy_files(database, settings.BRIXEL_HOME, folder, scratch, verify=verify)
        sync(snapshot)  # before the last one gives way
        _keep_earlier(folder, keep)
        store.put_in_place(snapshot, folder / DATABASE_FILE)
        rmtree(scratch)
    return copied


def _require_own(folder: Path) -> None:
    home = settings.BRIXEL_HOME
    if not rows.applied_migrations(connection):
        raise InputError("no_data", f"{home} holds nothing. Check BRIXEL_HOME and BRIXEL_DATABASE_URL.")
    if folder.is_relative_to(home):
        raise InputError("bad_folder", f"{folder} lies in the home, and would be lost with it.")
    if not (folder / _NOTE).exists() and any(path.name != "lost+found" for path in folder.glob("*")):
        raise InputError("bad_folder", f"{folder} holds other things. Name an empty or a new folder.")
    if (folder / SECRET_KEY_FILE).exists() and not share_a_key(home, folder):
        raise InputError("bad_folder", f"{folder} is the backup of another installation. Name a new folder.")


def share_a_key(*homes: Path) -> bool:
    keys = {path.read_bytes() if (path := home / SECRET_KEY_FILE).exists() else None for home in homes}
    return len(keys) == 1


def copy_secret_key(source: Path, target: Path, scratch: Path) -> None:
    if (key := source / SECRET_KEY_FILE).exists():  # or BRIXEL_SECRET_KEY holds it
        store.put_in_place(store.draft_of(key.read_bytes(), scratch).path, target / SECRET_KEY_FILE)


def copy_files(database: Database, source: Path, target: Path, scratch: Path, *, verify: bool) -> Copied:
    """Those that the database needs and the target lacks. `verify` reads those that it has."""
    copied = Copied()
    for sha256, size in needed_files(database):
        copied.files += 1
        if not fault_of(sha256, size, target, reading=verify):
            continue
        if fault := copy_file(sha256, source, target, scratch):
            copied.faults.append(f"{fault}: {store.path_of(sha256, source)}")
        else:
            copied.new_files += 1
            copied.new_bytes += size
    return copied


def _keep_earlier(folder: Path, keep: int) -> None:
    """A mistake may be noticed only after it was backed up."""
    if (last := folder / DATABASE_FILE).exists():
        made = datetime.fromtimestamp(last.stat().st_mtime, UTC)
        store.put_in_place(last, folder / EARLIER / f"{made:%Y-%m-%dT%H-%M-%S}.sqlite3")
    for old in sorted((folder / EARLIER).glob("*.sqlite3"), reverse=True)[keep:]:
        old.unlink()
