"""A full disk: a small file system in memory, which only the drill's own processes can see."""

import errno
import shutil
import subprocess
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

import pytest

from drills.lab import Lab
from drills.site import ONE_MACHINE, SET_UPS, Site, until

MB = 2**20
SIZE = 200 * MB  # so it is low under 20 MB, and uploads stop at 10


@dataclass
class SmallDisk:
    path: Path  # for processes that came through the entrance
    holder: int

    @property
    def entrance(self):
        return ["nsenter", "--target", str(self.holder), "--user", "--mount", "--preserve-credentials"]

    def leave(self, free):
        outside = Path(f"/proc/{self.holder}/root{self.path}")
        assert shutil.disk_usage(outside).total == SIZE  # and so never the machine's own disk
        with (outside / "filler").open("ab", buffering=0) as filler:
            filler.truncate(max(0, filler.tell() - max(0, free - shutil.disk_usage(outside).free)))
            try:
                while (surplus := shutil.disk_usage(outside).free - free) > 0:
                    filler.write(bytes(min(surplus, MB)))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise


@contextmanager
def small_disk(path):
    script = f'mount -t tmpfs -o size={SIZE} none "$0" && echo mounted && exec cat'
    command = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c", script, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        if holder.stdout.readline() != "mounted\n":
            pytest.skip("NO DISK WAS FILLED: this system lets no user mount a file system of its own")
        yield SmallDisk(path, holder.pid)


def answer_to_headers_alone(lab, size):
    with closing(HTTPConnection("127.0.0.1", lab.site.port, timeout=60)) as connection:
        headers = {"Authorization": f"Bearer {lab.token}", "Content-Type": "multipart/form-data; boundary=b"}
        connection.request(
            "POST", "/api/v1/datasets/berries/scans/", headers=headers | {"Content-Length": size}
        )
        return connection.getresponse().status


def outcome(response):
    return response.status_code, response.json().get("code")


@pytest.mark.quick(ONE_MACHINE)
@pytest.mark.parametrize("set_up", SET_UPS)
def test_fill_the_disk(set_up, tmp_path, report):
    with small_disk(tmp_path) as disk, Site(set_up, disk=disk, QUIET_SECONDS=6) as site:
        site.start()
        lab = Lab(site).stock()
        assert "input_not_kept" not in str(lab.predict()["warnings"])
        assert answer_to_headers_alone(lab, SIZE) == 507
        assert outcome(lab.send("uploads/", name="long.raw", size=SIZE)) == (507, "disk_full")
        endless = [
            b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.raw"\r\n\r\n',
            *[bytes(MB)] * 20,
        ]

        disk.leave(19 * MB)
        assert site.health()["store"] == "low"
        lab.upload()
        form = {"Content-Type": "multipart/form-data; boundary=b"}
        assert (
            lab.request("POST", "datasets/berries/scans/", data=iter(endless), headers=form).status_code
            == 507
        )

        disk.leave(9 * MB)
        assert outcome(lab.send("datasets/berries/scans/", lab.new_tray())) == (507, "disk_full")
        for _ in range(6):  # their inputs together would not fit
            answer = lab.predict(explain="none")
            assert (len(answer["results"]), answer["warnings"][-1]["code"]) == (6, "input_not_kept")

        with site.frozen(site.workers("train")):
            model = lab.train(wait=0)
            disk.leave(0)
        assert site.health()["store"] == "full"
        for path in ("datasets/berries/scans/", "models/defects/predictions/"):
            assert outcome(lab.send(path, lab.new_tray())) == (507, "disk_full")
        writes = {outcome(lab.send("datasets/", name=f"more{number}")) for number in range(20)}
        assert writes <= {(201, None), (507, "disk_full")}
        assert lab.request("GET", f"{next(iter(lab.acknowledged))}download/").ok
        until(lambda: "No space left" in (log := site.log.read_text()) or "disk is full" in log)

        disk.leave(100 * MB)
        lab.upload()
        survived, job = lab.what_survived(), lab.job_of(model)
        assert job["status"] == "done" or job["error"]["code"] == "disk_full"
        assert (lab.train()["status"], site.health()["status"]) == ("done", "ok")
        report(
            f"low: predictions answered and kept no input; full: 507, downloads worked, "
            f"a training ended as {job['status']}; {survived}"
        )
