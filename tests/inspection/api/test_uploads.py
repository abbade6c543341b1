import hashlib
import os
from threading import Event, Timer

import pytest
from django.contrib.auth.models import User
from django.db import connection

from inspection import store, syncing
from inspection.errors import Conflict
from inspection.models import Scan, StoredFile, Upload
from inspection.services import idempotency, uploads
from tests.inspection.trays import SCANS, contents, post, zipped


def start(api, name, size):
    return api.post("/api/v1/uploads/", {"name": name, "size": size}, format="json")


def append(api, upload, offset, piece):
    headers = {"Upload-Offset": str(offset)}
    return api.patch(upload["url"], piece, content_type="application/offset+octet-stream", headers=headers)


def test_a_capture_sent_in_pieces_becomes_a_scan(api, dataset):
    ids = []
    for name, content in contents().items():
        upload = start(api, f"monday/{name}", len(content)).json()
        append(api, upload, 0, content[:100])
        assert (
            api.post(SCANS, {"uploads": [upload["id"]]}, format="json").json()["code"] == "upload_unfinished"
        )
        assert append(api, upload, 0, content[:100]).json()["code"] == "wrong_offset"
        assert api.head(upload["url"])["Upload-Offset"] == "100"
        assert append(api, upload, 100, content[100:]).json()["sha256"] == hashlib.sha256(content).hexdigest()
        ids.append(upload["id"])
    scan = api.post(SCANS, {"uploads": ids}, format="json").json()
    assert (scan["name"], scan["units"], len(scan["observations"])) == ("monday/tray", "reflectance", 6)


@pytest.mark.parametrize("deleted", ["scan", "dataset"])
def test_emptying_the_bin_frees_the_zip_that_brought_a_scan(api, dataset, deleted):
    def sent(content):
        upload = start(api, "tray.ZIP", len(content)).json()
        return upload["id"], append(api, upload, 0, content).json()["sha256"]

    (used, _), (waiting, its_hash) = sent(*zipped(contents()).values()), sent(b"not used yet")
    scan = api.post(SCANS, {"uploads": [used]}, format="json").json()
    api.delete(scan["url"] if deleted == "scan" else "/api/v1/datasets/berries/")
    assert Upload.objects.count() == 2
    api.post("/api/v1/bin/empty/")
    assert (str(Upload.objects.get().pk), StoredFile.objects.get().pk) == (waiting, its_hash)


@pytest.mark.parametrize("folder", ["", "k (1)/"])
def test_emptying_the_bin_keeps_a_refused_zip_for_another_try(api, dataset, folder):
    def sent(name, files):
        (content,) = zipped(files).values()
        append(api, upload := start(api, name, len(content)).json(), 0, content)
        return {"uploads": [upload["id"]]}

    refused = sent("k.zip", contents("a", 2) | contents("b", 3))
    assert api.post(SCANS, refused, format="json").status_code == 400
    other = sent("k (1).zip", {folder + name: content for name, content in contents().items()})
    api.delete(api.post(SCANS, other, format="json").json()["url"])
    api.post("/api/v1/bin/empty/")
    assert Upload.objects.get().name == "k.zip"
    api.post("/api/v1/datasets/berries/batches/", refused, format="json")
    assert sorted(Scan.objects.values_list("name", flat=True)) == ["k/a", "k/b"]


def test_a_refused_piece_leaves_the_hash_right(api):
    upload = start(api, "a.raw", 10).json()
    append(api, upload, 0, b"01234")
    assert append(api, upload, 5, b"too long a piece").status_code == 413
    assert append(api, upload, 5, b"56789").json()["sha256"] == hashlib.sha256(b"0123456789").hexdigest()


def test_an_upload_takes_no_more_than_was_announced_or_allowed(api, settings):
    upload = start(api, "a.raw", 10).json()
    assert append(api, upload, 0, bytes(11)).status_code == 413
    assert api.get(upload["url"]).json()["offset"] == 0
    settings.BRIXEL_MAX_UPLOAD_BYTES = 1000
    assert start(api, "a.raw", 1001).status_code == 413
    assert post(api, contents()).json()["code"] == "too_large"


def test_an_upload_is_its_senders_alone(api, api_of):
    upload = start(api, "a.raw", 10).json()
    assert append(api_of(User.objects.create_user("eve")), upload, 0, bytes(10)).status_code == 404


def test_a_form_that_breaks_off_stores_nothing(api, dataset):
    body = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.npy"\r\n\r\nhalf of it'
    response = api.post(SCANS, body, content_type="multipart/form-data; boundary=x")
    assert (response.status_code, response.json()["code"]) == (400, "incomplete_upload")
    assert not Scan.objects.exists()


def test_an_idempotency_key_repeats_its_answer_and_serves_no_other_request(api, dataset):
    key = {"Idempotency-Key": "tray-1"}
    first, second = post(api, contents(), headers=key), post(api, contents(), headers=key)
    assert (second.status_code, second.json()) == (201, first.json())
    assert post(api, contents("other", 2), headers=key).json()["code"] == "idempotency_key_reused"
    assert Scan.objects.count() == 1


class StalledBody:
    """Gives its first piece, then hangs as a pulled cable does, while `meanwhile` runs."""

    def __init__(self, first, meanwhile, late):
        self.steps = iter([lambda: first, lambda: meanwhile() and late, bytes])

    def read(self, size):
        return next(self.steps)()


@pytest.mark.parametrize("late", [b"", b"456"])
def test_an_upload_resumes_while_the_broken_request_still_hangs(api, late):
    upload = start(api, "a.raw", 10).json()
    body = StalledBody(b"0123", lambda: append(api, upload, 4, b"456789"), late)
    with pytest.raises(Conflict, match="has 10 bytes"):
        uploads.append(upload=Upload.objects.get(), offset=0, read=body.read)
    assert api.get(upload["url"]).json()["sha256"] == hashlib.sha256(b"0123456789").hexdigest()
    assert store.path_of(Upload.objects.get().file_id).read_bytes() == b"0123456789"


@pytest.fixture
def large_file_synced(monkeypatch):
    synced, fsync = Event(), os.fsync

    def watched(descriptor):
        fsync(descriptor)
        if os.fstat(descriptor).st_size >= syncing.STEP_BYTES:
            synced.set()

    monkeypatch.setattr(os, "fsync", watched)
    return synced


def test_a_large_upload_reaches_the_disk_while_the_rest_arrives(api, large_file_synced):
    first = bytes(syncing.STEP_BYTES)
    start(api, "a.raw", len(first) + 4)
    body = StalledBody(first, lambda: large_file_synced.wait(20), b"rest")
    upload = uploads.append(upload=Upload.objects.get(), offset=0, read=body.read)
    assert upload.file_id == hashlib.sha256(first + b"rest").hexdigest()


def test_a_large_draft_reaches_the_disk_before_it_is_finished(tmp_path, large_file_synced):
    draft = store.Draft("a.raw", tmp_path)
    draft.write(bytes(syncing.STEP_BYTES))
    assert large_file_synced.wait(20)
    draft.abandon()


def test_a_repeat_that_overtakes_the_first_request_gets_its_answer(user):
    first = idempotency.begin(key="k", fingerprint="f", user=user)

    def finish():
        first.outcome = {"status": 201}
        first.save()
        connection.close()

    Timer(0.2, finish).start()
    assert idempotency.begin(key="k", fingerprint="f", user=user).outcome == {"status": 201}


def test_an_empty_file_can_be_uploaded(api):
    assert append(api, start(api, "a.raw", 0).json(), 0, b"").json()["sha256"] == hashlib.sha256().hexdigest()
