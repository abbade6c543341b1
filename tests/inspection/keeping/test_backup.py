"""Backups of the tests' own home, restored by the command into new ones."""

import os
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from threading import Event

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from benchmarks.server import BRIXEL
from datasets.problems import InputError
from inspection import store
from inspection.keeping import rows
from inspection.keeping.backup import back_up
from inspection.keeping.files import fault_of, needed_files
from inspection.services import accounts, invitations
from inspection.services.freeing import free_unused_files
from tests.inspection.keeping.owners import owner_of
from tests.inspection.orchard import stock
from tests.inspection.servers import postgresql
from tests.inspection.trays import uploaded

_MADE_BY_MIGRATING = {"django_migrations", "sqlite_sequence", "auth_permission", "django_content_type"}


def brixel(home, *arguments, **more):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("BRIXEL_")}
    environment |= {"BRIXEL_HOME": str(home), **more}
    return subprocess.run([*BRIXEL, *map(str, arguments)], env=environment, capture_output=True, text=True)


def every_row(home):
    with closing(sqlite3.connect(home / "brixel.sqlite3")) as database:
        database.row_factory = sqlite3.Row
        names = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        return {
            name: sorted(str(sorted(dict(row).items())) for row in database.execute(f"SELECT * FROM {name}"))
            for name in names - _MADE_BY_MIGRATING
        }


def contents(home):
    return {path.read_bytes() for path in home.glob("files/*/*")}


def test_every_row_file_and_key_comes_back_and_is_never_overwritten(api, user, finish_jobs, tmp_path):
    stock(api)
    uploaded(api, samples="auto")
    accounts.create_token(user=user)
    finish_jobs()
    backup, home = tmp_path / "backup", tmp_path / "home"
    back_up(backup)
    assert brixel(home, "restore", backup).returncode == 0
    assert every_row(home) == every_row(backup)
    assert len(every_row(home)["inspection_observation"]) == 46
    assert user.password in every_row(home)["auth_user"][0]
    assert contents(home) == contents(settings.BRIXEL_HOME)
    assert (home / "secret-key").read_text() == settings.SECRET_KEY
    assert not any(path.stat().st_mode & 0o077 for path in [backup / "brixel.sqlite3", home / "secret-key"])

    refused = brixel(home, "restore", backup)
    assert (refused.returncode, "already holds data" in refused.stderr) == (1, True)
    assert every_row(home) == every_row(backup)


def test_only_new_files_are_copied_and_what_was_deleted_can_still_come_back(dataset, tmp_path):
    backup, home = tmp_path / "backup", tmp_path / "home"
    regretted = owner_of(dataset, b"regretted")
    owner_of(dataset, b"old")
    assert back_up(backup).new_files == 2
    regretted.delete()
    free_unused_files()
    owner_of(dataset, b"new")
    assert (back_up(backup).new_bytes, contents(backup)) == (3, {b"regretted", b"old", b"new"})
    (earlier,) = (backup / "earlier").iterdir()
    assert brixel(home, "restore", backup, "--earlier", earlier.stem).returncode == 0
    assert contents(home) == {b"regretted", b"old"}


def test_it_is_consistent_while_files_come_and_go(dataset, tmp_path):
    done = Event()

    def churn():
        owners = [owner_of(dataset, b"%d" % number) for number in range(5)]
        while not done.is_set():
            owners.append(owner_of(dataset, b"%d" % (owners[-1].pk + 5)))
            owners.pop(0).delete()
            free_unused_files()
        connection.close()

    owner_of(dataset, b"stays")
    with ThreadPoolExecutor() as pool:
        churning = pool.submit(churn)
        try:
            for _ in range(2):
                assert back_up(tmp_path).faults == []
                with rows.opened(tmp_path / "brixel.sqlite3") as database:
                    database.check_constraints()
                    assert {fault_of(*file, tmp_path) for file in needed_files(database)} == {None}
        finally:
            done.set()
        churning.result()


def test_damage_is_named_and_never_copied_over_a_sound_file(dataset, tmp_path):
    owner_of(dataset, b"first")
    back_up(tmp_path)
    owner_of(dataset, b"second")
    for path in store.all_paths():
        path.write_bytes(path.read_bytes().upper())
    assert [fault.split(":")[0] for fault in back_up(tmp_path, verify=True).faults] == ["damaged"]
    assert contents(tmp_path) == {b"first"}


def test_a_folder_that_holds_something_else_is_left_alone(dataset, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    back_up(tmp_path / "other")
    (tmp_path / "other" / "secret-key").write_text("another")
    for folder in (tmp_path, tmp_path / "other", settings.BRIXEL_HOME / "inside"):
        with pytest.raises(InputError) as refusal:
            back_up(folder)
        assert refusal.value.code == "bad_folder"


def test_a_copied_home_of_the_first_release_is_restored_into_one_that_was_only_started(tmp_path):
    old, home = tmp_path / "old", tmp_path / "home"
    program = "from django.core.management import call_command as run; run('migrate', 'auth'); "
    assert brixel(old, "shell", "-c", f"{program}run('migrate', 'inspection', '0001')").returncode == 0
    with closing(sqlite3.connect(old / "brixel.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO auth_user (id, password, is_superuser, username, first_name, last_name, email, "
            "is_staff, is_active, date_joined) VALUES (7, 'x', 1, 'ada', '', '', '', 0, 1, '2020-01-02')"
        )
        database.execute(
            "INSERT INTO inspection_dataset (name, description, scan_settings, created_at, created_by_id) "
            "VALUES ('pears', '', '{}', '2020-01-02 03:04:05', 7)"
        )
    with postgresql() if connection.vendor == "postgresql" else nullcontext("") as url:
        for command in (["audit"], ["restore", old], ["backup", tmp_path / "backup"]):
            run = brixel(home, *command, BRIXEL_DATABASE_URL=url)
            assert run.returncode == 0, run.stderr
    now = every_row(tmp_path / "backup")
    assert len(now["auth_user"]) == 1
    assert "('created_at', '2020-01-02 03:04:05'), ('created_by_id', 7)" in now["inspection_dataset"][0]
    assert set(connection.introspection.django_table_names()) - _MADE_BY_MIGRATING == set(now)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite holds no text to a column's length")
def test_an_invitation_in_an_older_sqlite_home_moves_to_postgresql(tmp_path):
    old, digest = tmp_path / "old", "f" * 128
    program = (
        "from django.core.management import call_command as run; run('migrate'); "
        "run('migrate', 'inspection', '0003'); from django.utils.timezone import now; "
        "ada = User.objects.create_superuser('ada'); "
        "Dataset.objects.create(name='pears', created_by=ada).invitations"
        f".create(created_by=ada, role='viewer', invitee='bo', digest='{digest}', expires_at=now())"
    )
    assert brixel(old, "shell", "-c", program).returncode == 0
    with postgresql() as url:
        for command in (["restore", old], ["backup", tmp_path / "backup"]):
            run = brixel(tmp_path / "home", *command, BRIXEL_DATABASE_URL=url)
            assert run.returncode == 0, run.stderr
    assert digest in every_row(tmp_path / "backup")["inspection_invitation"][0]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite holds no text to a column's length")
def test_a_column_that_was_made_too_narrow_for_invitations_is_widened(dataset, user):
    call_command("migrate", "inspection", "0004", verbosity=0)
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE inspection_invitation ALTER COLUMN digest TYPE varchar(64)")
    call_command("migrate", verbosity=0)
    link = invitations.invite(dataset=dataset, invitee="bo", role="viewer", user=user)
    assert invitations.invitation_for(link.split("/")[-2]).invitee == "bo"


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL's tables are built anew")
def test_a_home_that_began_on_this_release_moves_to_postgresql(tmp_path):
    assert brixel(tmp_path / "old", "adduser", "ada").returncode == 0
    with postgresql() as url:
        for command in (["restore", tmp_path / "old"], ["token", "ada"]):
            run = brixel(tmp_path / "home", *command, BRIXEL_DATABASE_URL=url)
            assert run.returncode == 0, run.stderr


def test_a_home_with_files_does_not_start_on_an_empty_database(dataset, tmp_path):
    owner_of(dataset, b"scan")
    shutil.copytree(settings.BRIXEL_HOME / "files", tmp_path / "files")
    assert "BRIXEL_DATABASE_URL" in brixel(tmp_path, "token", "admin").stderr


def test_every_copied_file_is_on_the_disk_when_the_backup_ends(api, dataset, tmp_path, monkeypatch):
    uploaded(api)
    synced, fsync = set(), os.fsync
    monkeypatch.setattr(os, "fsync", lambda opened: (synced.add(os.fstat(opened).st_ino), fsync(opened)))
    back_up(tmp_path / "backup")
    copies = {path.stat().st_ino for path in (tmp_path / "backup").glob("files/*/*")}
    assert copies
    assert copies <= synced
