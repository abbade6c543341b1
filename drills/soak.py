"""Sixteen clients upload, label and predict during a training run: `python -m drills.soak [--seconds N]`."""

import sys
import time
from argparse import ArgumentParser
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from drills.lab import Lab, accepted, digests
from drills.site import SET_UPS, Site, until

CLIENTS = 16
LEAST_SHARE = 0.4
MOST_GROWTH = 1.1  # from the third quarter of the run to the last
MOST_WEB_MB = 200


class Soak:
    def __init__(self, lab):
        self.lab, self.labels = lab, {}
        self.seconds, self.statuses = defaultdict(list), []
        self.megabytes = defaultdict(list)

    def call(self, what, path, files=None, **fields):
        """As a well-behaved script does it."""
        start = time.monotonic()
        while (response := self.lab.send(path, files, **fields)).status_code in (429, 503):
            self.statuses.append(response.status_code)
            time.sleep(float(response.headers["Retry-After"]))
        self.statuses.append(response.status_code)
        made = accepted(response)
        if response.status_code == 202:
            until(lambda: self.lab.job_of(made)["finished_at"], 300, pause=0.5)
            made = self.lab.get(made["url"])
        self.seconds[what].append(time.monotonic() - start)
        return made

    def client(self, deadline):
        while time.monotonic() < deadline:
            files = self.lab.new_tray()
            scan = self.call("upload", "datasets/berries/scans/", files, samples="auto")
            self.lab.acknowledged[scan["url"]] = digests(files.values())
            code, brix = scan["observations"][0]["sample"], 5 + scan["id"] % 97 / 10
            self.call("label", "datasets/berries/labels/", sample=code, attribute="brix", value=brix)
            self.labels[code] = brix
            assert (
                len(self.call("predict", "models/defects/predictions/", self.lab.new_tray())["results"]) == 6
            )

    def run(self, seconds):
        lab, site = self.lab, self.lab.site
        watched = {"web": site.web_process(), "predict worker": site.workers("predict")[0]}
        watched |= {f"ingest worker {at}": one for at, one in enumerate(site.workers("ingest"), 1)}
        training, start = None, time.monotonic()
        with ThreadPoolExecutor(CLIENTS) as pool:
            clients = [pool.submit(self.client, start + seconds) for _ in range(CLIENTS)]
            while time.monotonic() < start + seconds:
                if training is None or lab.job_of(training)["finished_at"]:
                    training = lab.train(wait=0, epochs=2000, early_stopping=False)
                for name, process in watched.items():
                    self.megabytes[name].append(process.memory_info().rss / 1e6)
                time.sleep(1)
        for client in clients:
            client.result()
        lab.request("POST", f"{training['job']}cancel/")
        return time.monotonic() - start


def findings(soak, seconds, first_job):
    """Each as its text, and whether it is as it should be."""
    lab, site = soak.lab, soak.lab.site
    for what, times in soak.seconds.items():
        slow = sorted(times)[len(times) * 95 // 100]
        yield (
            f"{what}: {len(times) / seconds:.1f} a second, median {median(times):.2f} s, 95% {slow:.2f} s",
            True,
        )
    yield f"statuses: {dict(Counter(soak.statuses))}", 500 not in soak.statuses
    yield lab.what_survived(), not site.rows("SELECT id FROM inspection_job WHERE status = 'failed'")
    stored = dict(
        site.rows("SELECT code, mean FROM inspection_label JOIN inspection_sample s ON s.id = sample_id")
    )
    lost = [code for code, brix in soak.labels.items() if stored.get(code) != brix]
    yield f"labels lost: {len(lost)} of {len(soak.labels)}", not lost
    errors = [line for line in site.log.read_text().splitlines() if " ERROR " in line or "is locked" in line]
    yield f"errors and locked databases in the log: {len(errors)} {errors[:3] or ''}", not errors
    for name, series in soak.megabytes.items():
        half = series[len(series) // 2 :]
        before, last = median(half[: len(half) // 2]), median(half[len(half) // 2 :])
        is_flat = last < MOST_GROWTH * before
        yield f"{name}: {before:.0f} MB in the third quarter, {last:.0f} MB in the last", is_flat
    peak = max(soak.megabytes["web"])
    yield f"the web process peaked at {peak:.0f} MB, against a goal of {MOST_WEB_MB}", peak < MOST_WEB_MB
    taken = Counter(
        row[0]
        for row in site.rows(f"SELECT worker FROM inspection_job WHERE queue = 'ingest' AND id > {first_job}")
    )
    shares = [count / taken.total() for count in taken.values()]
    text = (
        f"two ingest workers took {' and '.join(f'{share:.0%}' for share in shares)} of {taken.total()} jobs"
    )
    yield text, len(shares) == 2 and min(shares) >= LEAST_SHARE


def soak_one(set_up, seconds):
    with Site(set_up) as site:
        site.start()
        with site.second_worker("ingest"):
            soak = Soak(Lab(site).stock())
            [(first_job,)] = site.rows("SELECT max(id) FROM inspection_job")
            found = list(findings(soak, soak.run(seconds), first_job))
    print(f"{set_up}: {CLIENTS} clients for {seconds:g} s during training, on simulated trays of six fruit")
    for text, is_right in found:
        print(f"  {'ok    ' if is_right else 'FAILED'} {text}", flush=True)
    return all(is_right for _, is_right in found)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300, help="on each set-up (default: 300)")
    parser.add_argument("--set-up", choices=SET_UPS, action="append", help="default: both")
    arguments = parser.parse_args()
    passed = [soak_one(set_up, arguments.seconds) for set_up in arguments.set_up or SET_UPS]
    sys.exit(not all(passed))
