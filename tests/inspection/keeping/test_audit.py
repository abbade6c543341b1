"""`brixel audit`, run as a command on the tests' own home."""

import hashlib
import subprocess

from django.conf import settings

from benchmarks.server import BRIXEL
from inspection import store
from inspection.keeping import audit
from inspection.keeping.backup import back_up
from tests.inspection.keeping.owners import contents_in_store, owner_of


def path_of(content, home=None):
    return store.path_of(hashlib.sha256(content).hexdigest(), home)


def audited(*options):
    return subprocess.run([*BRIXEL, "audit", *options], capture_output=True, text=True)


def test_it_names_each_fault_and_a_backup_mends_them(dataset, tmp_path):
    owner = owner_of(dataset, b"sound", b"lost", b"rotten")
    back_up(tmp_path)
    path_of(b"lost").unlink()
    path_of(b"rotten").write_bytes(b"ROTTEN")
    for stray in (path_of(b"no row"), path_of(b"sound").with_name("notes.txt")):
        stray.parent.mkdir(exist_ok=True)
        stray.write_bytes(stray.name[:5].encode())

    found = audited()
    assert found.returncode == 1
    assert sorted(line.split(" (")[0] for line in found.stdout.splitlines()) == sorted(
        [
            f"damaged: {path_of(b'rotten')}",
            f"missing: {path_of(b'lost')}",
            f"orphaned: {path_of(b'no row')}",
            f"orphaned: {path_of(b'sound').with_name('notes.txt')}",
        ]
    )
    assert f"lost.raw of references {owner.pk} in berries" in found.stdout

    assert audited("--mend-from", tmp_path, "--set-aside").returncode == 0
    assert contents_in_store() == {b"sound", b"lost", b"rotten"}
    assert [path.read_bytes() for path in settings.BRIXEL_HOME.glob("orphans/*/notes.txt")] == [b"notes"]
    assert [*audit.unsound_files(), *audit.orphans()] == []


def test_a_damaged_spare_mends_nothing(dataset, tmp_path):
    owner_of(dataset, b"lost")
    back_up(tmp_path)
    path_of(b"lost").unlink()
    path_of(b"lost", tmp_path).write_bytes(b"LOST")
    assert [one.mended for one in audit.unsound_files(mend_from=tmp_path)] == [False]
    assert contents_in_store() == set()
