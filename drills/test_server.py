"""The whole server, its database and its broker, stopped at the worst moment."""

import hashlib
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from threading import Event

import pytest
import requests

from drills.half_sent import half_a_scan, half_sent
from drills.lab import accepted, digests
from drills.site import ONE_MACHINE, until

LONG_TRAINING = {"epochs": 60, "early_stopping": False}


@contextmanager
def uploading(lab):
    """Two clients upload throughout. Gives every response that they got."""
    done, responses = Event(), []

    def keep_sending():
        while not done.wait(0.5):
            files = lab.new_tray()
            with suppress(requests.RequestException):
                responses.append(response := lab.send("datasets/berries/scans/", files, 0, samples="auto"))
                if response.ok:
                    lab.acknowledged[response.json()["url"]] = digests(files.values())

    with ThreadPoolExecutor() as pool:
        clients = [pool.submit(keep_sending) for _ in range(2)]
        try:
            until(lambda: len(responses) >= 2, pause=0.01)
            yield responses
        finally:
            done.set()
    for client in clients:
        client.result()


def in_training(lab):
    model = lab.train(wait=0, **LONG_TRAINING)
    until(lambda: lab.job_of(model)["progress"] > 0)
    return model


@pytest.mark.quick(ONE_MACHINE)
def test_kill_the_server_during_uploads_and_training(lab, report):
    content = random.Random(0).randbytes(4_000_000)
    upload, model = lab.post("uploads/", name="long.raw", size=len(content)), in_training(lab)
    with (
        closing(half_a_scan(lab)),
        closing(half_sent(lab, "PATCH", f"uploads/{upload['id']}/", content, {"Upload-Offset": 0})),
        uploading(lab),
    ):
        until(lambda: lab.get(upload["url"])["offset"] > 1_000_000, pause=0.01)
        lab.site.kill()
    lab.site.start()
    offset = lab.get(upload["url"])["offset"]
    resumed = lab.request(
        "PATCH", upload["url"], data=content[offset:], headers={"Upload-Offset": str(offset)}
    )
    assert (offset > 1_000_000, accepted(resumed)["sha256"]) == (True, hashlib.sha256(content).hexdigest())
    survived, job = lab.what_survived(), lab.job_of(model)
    assert (job["status"], job["attempts"]) == ("done", 2)
    assert lab.site.rows("SELECT id FROM inspection_scan WHERE calibration_id IS NULL") == []
    report(f"an upload resumed at byte {offset:,}; the training finished; {survived}")


def test_press_ctrl_c_during_training(lab, report):
    model, children, start = in_training(lab), lab.site.processes(), time.monotonic()
    statuses = lab.site.stop()
    seconds = time.monotonic() - start
    assert set(statuses) == {0}
    until(lambda: not any(one.is_running() and one.status() != "zombie" for one in children), 5)
    assert lab.site.rows("SELECT id FROM inspection_job WHERE status = 'running'") == []
    lab.site.start()
    survived, job = lab.what_survived(), lab.job_of(model)
    assert (job["status"], job["attempts"]) == ("done", 1)
    report(f"all stopped in {seconds:.1f} s; the training lost no attempt; {survived}")


@pytest.mark.quick
@pytest.mark.services
def test_restart_redis_empty(lab, report):
    site = lab.site
    with site.frozen(site.workers()):
        waiting = [*(lab.upload(wait=0) for _ in range(3)), lab.predict(wait=0), lab.train(wait=0)]
        site.redis.stop()
    try:
        assert site.health()["broker"] == "down"
        waiting += [lab.upload(wait=0), lab.predict(wait=0)]
    finally:
        site.redis.start()
    survived = lab.what_survived()
    assert {(job["status"], job["attempts"]) for job in map(lab.job_of, waiting)} == {("done", 1)}
    assert (len(lab.predict()["results"]), site.health()["status"]) == (6, "ok")
    report(f"5 jobs whose messages were lost and 2 that came meanwhile each ran once; {survived}")


@pytest.mark.quick
@pytest.mark.services
def test_restart_postgresql(lab, report):
    site, model = lab.site, in_training(lab)
    with uploading(lab) as responses:
        site.postgresql.stop()
        try:
            assert site.health()["database"] == "down"
            time.sleep(7)  # longer than a worker may be silent
        finally:
            site.postgresql.start()
        until(lambda: responses[-1].ok)
    refused = [one for one in responses if not one.ok]
    assert {(one.status_code, one.json()["code"], "Retry-After" in one.headers) for one in refused} == {
        (503, "database_down", True)
    }
    survived, job = lab.what_survived(), lab.job_of(model)
    assert (job["status"], job["attempts"]) == ("done", 1)
    assert (len(lab.predict()["results"]), site.health()["status"]) == (6, "ok")
    report(f"{len(refused)} uploads got 503 with Retry-After; the training went on unbroken; {survived}")


@pytest.mark.quick(ONE_MACHINE)
def test_overload_it(lab, report):
    site, model = lab.site, lab.train(wait=0, epochs=1000, early_stopping=False)
    left_over = set(site.home.glob("scratch/*"))
    stalled = [half_a_scan(lab) for _ in range(16)]
    try:
        until(lambda: len({path.parent for path in site.home.glob("scratch/*/*")} - left_over) >= 16)
        crowded = [lab.send("datasets/berries/scans/", {"long.raw": bytes(60_000_000)})]
        assert len(lab.predict()["results"]) == 6
        assert lab.job_of(model)["status"] == "running"
    finally:
        for connection in stalled:
            connection.close()
        lab.post(f"{model['job']}cancel/")
    with site.frozen(site.workers("predict")):
        answers = [lab.send("models/defects/predictions/", lab.new_tray(), 0) for _ in range(10)]
    assert [one.status_code for one in answers] == [202] * 8 + [503] * 2
    assert all(
        one.json()["code"] == "overloaded" and one.headers["Retry-After"] for one in crowded + answers[8:]
    )
    lab.upload()
    report(f"the surplus got 503 with Retry-After, and a prediction still answered; {lab.what_survived()}")
