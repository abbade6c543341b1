"""What a lab does with a site, on simulated data, and its own record of what the server acknowledged."""

import hashlib
import io
import itertools
import threading
import zipfile
from urllib.parse import urljoin

import requests

from tests.inspection.orchard import spectra_table
from tests.inspection.trays import QUICK_SSTN, contents, labelled_trays


def digests(files):
    return sorted(hashlib.sha256(content).hexdigest() for content in files)


class Lab:
    def __init__(self, site, token=None):
        self.site, self.token = site, token or site.brixel("token", "admin")
        self.tray = contents()
        self.acknowledged = {}  # each scan's URL, and the hashes of its files
        self._numbers, self._sessions = itertools.count(1), threading.local()

    def number(self):
        return next(self._numbers)

    def request(self, method, path, *, wait=None, headers=None, **options):
        if not hasattr(self._sessions, "own"):
            self._sessions.own = requests.Session()
            self._sessions.own.trust_env = False
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        if wait is not None:
            headers["Prefer"] = f"wait={wait}"
        url = urljoin(f"{self.site.url}/api/v1/", path)
        return self._sessions.own.request(method, url, headers=headers, timeout=300, **options)

    def send(self, path, files=None, wait=240, **fields):
        parts = [("file", file) for file in (files or {}).items()]
        return self.request(
            "POST", path, wait=wait, **{"files": parts, "data": fields} if parts else {"json": fields}
        )

    def post(self, path, files=None, wait=240, **fields):
        return accepted(self.send(path, files, wait, **fields))

    def get(self, path):
        return accepted(self.request("GET", path))

    def new_tray(self):
        """The same fruit each time, and a few pixels of the background that make it another scan."""
        name, data = next((name, data) for name, data in self.tray.items() if not name.endswith(".hdr"))
        number = self.number()
        stamp = b"".join(bytes([byte, 0]) for byte in number.to_bytes(4))
        files = self.tray | {name: stamp + data[len(stamp) :]}
        return {name.replace("tray", f"tray{number}"): content for name, content in files.items()}

    def upload(self, wait=240, extra=None):
        files = self.new_tray() | (extra or {})
        scan = self.post("datasets/berries/scans/", files, wait, samples="auto")
        self.acknowledged[scan["url"]] = digests(files.values())
        return scan

    def predict(self, wait=240, **fields):
        return self.post("models/defects/predictions/", self.new_tray(), wait, **fields)

    def train(self, wait=240, **options):
        fields = {"name": f"net{self.number()}", "dataset": "orchard", "target": "defect", "method": "sstn"}
        return self.post("models/", wait=wait, **fields, options=QUICK_SSTN | options)

    def stock(self):
        """`orchard` has labelled trays and the model `defects`. `berries` is for new scans."""
        for name in ("orchard", "berries"):
            self.post("datasets/", name=name)
        trays, sheet = labelled_trays(4)
        for files, codes in trays:
            scan = self.post("datasets/orchard/scans/", files, samples=codes)
            self.acknowledged[scan["url"]] = digests(files.values())
        self.post("datasets/orchard/labels/", {"labels.csv": sheet})
        self.post(
            "models/", name="defects", dataset="orchard", target="defect", method="sstn", options=QUICK_SSTN
        )
        return self

    def stock_spectra(self):
        """`spring` has spectra and the model `sugar`. `autumn` is from another instrument."""
        for name, table in (("spring", spectra_table(200)), ("autumn", spectra_table(60, seed=1, bias=2))):
            self.post("datasets/", name=name)
            self.post(f"datasets/{name}/spectra/", {"spectra.csv": table})
        self.post("models/", name="sugar", dataset="spring", target="Brix", method="pls")
        return self

    def job_of(self, resource):
        return self.get(resource["job"])

    def what_survived(self):
        """Fails unless every acknowledged upload is whole, and every job has a result or a clear cause."""
        self.site.wait_until_idle()
        for url, expected in self.acknowledged.items():
            scan = self.get(url)
            assert (scan["status"], len(scan["observations"])) == ("done", 6), scan
            with zipfile.ZipFile(io.BytesIO(self.request("GET", f"{url}download/").content)) as archive:
                assert digests(map(archive.read, archive.namelist())) == expected, url
        jobs = self.site.rows("SELECT status, error_code, error_detail FROM inspection_job")
        assert all(
            code != "server_error" and bool(detail) == (status == "failed") for status, code, detail in jobs
        )
        self.site.brixel("audit")
        statuses = [status for status, *_ in jobs]
        counts = ", ".join(
            f"{statuses.count(status)} {status}" for status in sorted(set(statuses), key=statuses.index)
        )
        return f"{len(self.acknowledged)} acknowledged scans whole; jobs: {counts}; audit clean"


def accepted(response):
    assert response.ok, f"{response.status_code} from {response.url}: {response.text[:500]}"
    return response.json() if response.content else None
