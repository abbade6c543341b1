"""Space comes back, and no file goes that something needs."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection, models, transaction

from inspection import store
from inspection.errors import Conflict
from inspection.models import FileEntry, FileSet, References, StoredFile, Upload
from inspection.services import uploads
from inspection.services.file_sets import files_of, keep_files
from inspection.services.freeing import free_unused_files, relations_to
from tests.inspection.keeping.owners import contents_in_store, owner_of


def test_a_file_goes_with_the_last_row_that_needs_it(dataset):
    first, second = owner_of(dataset, b"shared", b"first"), owner_of(dataset, b"shared", b"second")
    assert free_unused_files() == 0
    first.delete()
    assert free_unused_files() == len(b"first")
    assert contents_in_store() == {b"shared", b"second"}
    second.delete()
    assert free_unused_files() == len(b"shared" + b"second")
    assert (contents_in_store(), FileSet.objects.count(), StoredFile.objects.count()) == (set(), 0, 0)


def test_every_row_that_points_at_a_file_protects_it():
    relations = [*relations_to(StoredFile), *relations_to(FileSet)]
    assert len(relations) > 10
    assert [one.field for one in relations if one.on_delete is not models.PROTECT] == [
        FileEntry._meta.get_field("file_set")
    ]


def test_nothing_goes_while_a_backup_runs(dataset):
    owner_of(dataset, b"scan").delete()
    with store.removals_paused():
        assert (free_unused_files(), contents_in_store()) == (0, {b"scan"})
    assert (free_unused_files(), contents_in_store()) == (4, set())


def test_a_deletion_that_is_rolled_back_costs_no_file(dataset):
    owner = owner_of(dataset, b"scan")
    with suppress(ZeroDivisionError), transaction.atomic():
        hashes = list(owner.files.entries.values_list("file", flat=True))
        owner.delete()
        owner.files.delete()
        store.remove_if_unused(hashes)
        raise ZeroDivisionError
    assert contents_in_store() == {b"scan"}


def test_what_a_failed_transaction_moved_in_goes_unless_it_came_again(dataset):
    with suppress(ZeroDivisionError), transaction.atomic():
        owner_of(dataset, b"failed", b"came again")
        raise ZeroDivisionError
    owner_of(dataset, b"came again")
    store.remove_failed_arrivals()
    assert contents_in_store() == {b"came again"}


def test_an_emptied_database_costs_no_file(dataset):
    owner_of(dataset, b"scan")
    for table in (References, FileSet, StoredFile):
        table.objects.all().delete()
    free_unused_files()
    store.remove_failed_arrivals()
    assert contents_in_store() == {b"scan"}


def test_the_same_content_may_arrive_while_it_is_freed(dataset):
    def come_and_go(_):
        for _ in range(15):
            owner = owner_of(dataset, b"contested")
            assert files_of(owner.files)["white"][0].path.read_bytes() == b"contested"
            owner.delete()
            free_unused_files()
        connection.close()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(come_and_go, range(3)))
    free_unused_files()
    assert contents_in_store() == set()


def test_a_used_upload_holds_nothing_back_but_a_fresh_one_keeps_its_file(dataset, user):
    owner = owner_of(dataset, b"used", b"fresh")
    used, fresh = (
        Upload.objects.create(name="a", size=file.size, file_id=file.sha256, created_by=user)
        for file in files_of(owner.files)["white"]
    )
    uploads.finished_files(user, [used.pk])
    owner.delete()
    free_unused_files()
    assert (contents_in_store(), Upload.objects.get()) == ({b"fresh"}, fresh)


def test_taking_over_a_file_that_has_just_gone_is_refused(dataset):
    owner = owner_of(dataset, b"scan")
    files = files_of(owner.files)
    owner.delete()
    free_unused_files()
    with pytest.raises(Conflict, match="deleted just now"), transaction.atomic():
        keep_files(files)


def test_sending_a_truncated_file_again_mends_it(dataset):
    files_of(owner_of(dataset, b"whole scan").files)["white"][0].path.write_bytes(b"who")
    owner_of(dataset, b"whole scan")
    assert contents_in_store() == {b"whole scan"}
