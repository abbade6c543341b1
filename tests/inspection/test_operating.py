"""What an operator relies on, short of the drills."""

import logging
import os
import subprocess
from datetime import timedelta

import pytest
from django.utils import timezone

from benchmarks.server import BRIXEL
from drills.kinds import CAUSES
from inspection import logs
from inspection.models import Job, Prediction, Scan, StoredFile
from inspection.outages import is_out_of_memory
from inspection.running import presence
from inspection.services import jobs, retention
from inspection.services.freeing import free_unused_files
from tests.inspection.orchard import created, refused, spectra_table, stock, trained
from tests.inspection.trays import contents, post, uploaded

PREDICTIONS = "/api/v1/models/sugar/predictions/"
MORE_THAN_ANY_DISK = 1e9


def test_every_kind_of_job_has_a_drill():
    assert CAUSES.keys() == jobs.QUEUE_OF_KIND.keys()


def test_djangos_deployment_check_is_clean_behind_tls():
    command = [*BRIXEL, "check", "--deploy", "--fail-level", "WARNING"]
    environment = os.environ | {"BRIXEL_BEHIND_HTTPS_PROXY": "true", "DJANGO_ALLOW_ASYNC_UNSAFE": ""}
    run = subprocess.run(command, env=environment, capture_output=True)
    assert run.stdout == b"System check identified no issues (0 silenced).\n", run.stderr.decode()


def test_health_tells_each_part_and_nothing_else(client, transactional_db, settings, tmp_path):
    settings.BRIXEL_HOME, settings.BRIXEL_LOW_DISK_GB, settings.BRIXEL_RESERVE_GB = tmp_path, 0, 0
    (tmp_path / "workers").mkdir()
    for queue in ("predict", "ingest", "train"):
        (tmp_path / "workers" / f"{queue}-{presence.worker_name()}").touch()
    workers = {"predict": "ok", "ingest": "ok", "train": "ok"}
    sound = {"status": "ok", "database": "ok", "broker": "ok", "store": "ok", "workers": workers}
    assert client.get("/healthz").json() == sound

    os.utime(next(tmp_path.glob("workers/train-*")), (0, 0))
    settings.BRIXEL_LOW_DISK_GB = MORE_THAN_ANY_DISK
    changes = {"status": "degraded", "store": "low", "workers": workers | {"train": "down"}}
    assert client.get("/healthz").json() == sound | changes

    settings.BRIXEL_HOME = tmp_path / "unmounted"
    down = client.get("/healthz")
    assert (down.status_code, down.json()["code"], "unmounted" in down.text) == (503, "store_down", False)


def test_a_job_and_its_log_lines_carry_the_id_of_its_request(api, dataset):
    response = post(api, contents(), headers={"X-Request-ID": "camera-7"})
    assert response["X-Request-ID"] == Job.objects.get().request_id == "camera-7"
    line = logs.Formatter().format(logging.makeLogRecord({"name": "brixel", "msg": "Hello"}))
    assert line.endswith("brixel request=camera-7: Hello")
    assert api.get("/healthz", headers={"X-Request-ID": "a b"})["X-Request-ID"].isalnum()


def predicted(api, seed):
    return created(post(api, {"new.csv": spectra_table(3, seed=seed).encode()}, PREDICTIONS))


def test_inputs_stay_until_the_operator_or_the_disk_says_otherwise(api, settings):
    settings.BRIXEL_LOW_DISK_GB = 0
    stock(api)
    trained(api)
    old, _ = predicted(api, 1), predicted(api, 2)
    Job.objects.filter(pk=Prediction.objects.get(pk=old["id"]).job_id).update(
        finished_at=timezone.now() - timedelta(days=4000)
    )
    retention.forget_old_inputs()
    assert free_unused_files() == 0

    settings.BRIXEL_KEEP_INPUTS_DAYS = 30
    retention.forget_old_inputs()
    assert free_unused_files() == len(spectra_table(3, seed=1).encode())
    assert api.get(old["url"]).json()["results"] == old["results"]

    settings.BRIXEL_LOW_DISK_GB = settings.BRIXEL_RESERVE_GB = MORE_THAN_ANY_DISK
    answer = predicted(api, 3)
    assert (len(answer["results"]), answer["warnings"][-1]["code"]) == (3, "input_not_kept")
    assert not Prediction.objects.get(pk=answer["id"]).keep_input


def test_an_upload_that_cannot_fit_is_refused_and_leaves_nothing(api, pages, dataset, settings):
    settings.BRIXEL_RESERVE_GB = MORE_THAN_ANY_DISK
    assert refused(post(api, contents()), 507)["code"] == "disk_full"
    assert pages.post("/datasets/berries/upload/", {"samples": "a"}).status_code == 507
    assert (Scan.objects.count(), StoredFile.objects.count()) == (0, 0)
    settings.BRIXEL_RESERVE_GB = 0
    uploaded(api)


@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_each_librarys_way_of_running_out_of_memory_is_known(library):
    with pytest.raises((MemoryError, RuntimeError)) as raised:
        __import__(library).empty(2**58)  # more than any address space, so nothing is allocated
    assert is_out_of_memory(raised.value)
