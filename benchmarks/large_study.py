"""A simulated study of any size, and every page and list that shows it. Django must be set up."""

import tempfile
from collections.abc import Callable
from copy import copy
from pathlib import Path

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction

from datasets.files import NamedFile
from datasets.simulator import simulate_tray
from inspection import store
from inspection.models import Dataset, Job, Observation, Scan
from inspection.services import datasets, imports, runs, scans, training
from inspection.services.intake import Sent
from inspection.services.naming import Naming

_BANDS = 24
_FRUIT_A_TRAY = 8


def build(name: str, samples: int, user: User, finish_jobs: Callable[[], object]) -> dict[str, str]:
    """Each sample has three labels, a table row, a place on a tray and an answer. Gives the addresses."""
    dataset = datasets.create_dataset(name=name, user=user)
    with tempfile.TemporaryDirectory() as folder:
        tray = simulate_tray(1, rows=2, columns=4, bands=_BANDS, height=124, width=250).write(folder, "tray")
        files = [store.hashed(NamedFile(path.name, path)) for path in tray]
        scan, _ = scans.add_scan(dataset=dataset, sent=Sent(files), naming=Naming(), user=user)
        finish_jobs()
        table = _table(Path(folder, "spectra.csv"), samples, scan.observations.all()[0])
        sheet = imports.start_import(dataset=dataset, kind="spectra", files=[table], user=user)
        finish_jobs()
    model = training.train_model(
        name=name, dataset=dataset, target="brix", method="pls", options={}, split=None, user=user
    )
    finish_jobs()
    model.job.refresh_from_db()
    run = runs.run_model(model=model, dataset=dataset, user=user)
    finish_jobs()
    _copy_tray(Scan.objects.get(pk=scan.pk), dataset)
    assert not dataset.jobs.exclude(status="done").exists()

    sample, here, api = dataset.samples.order_by("pk")[0], f"/datasets/{name}/", f"/api/v1/datasets/{name}/"
    pages = ["", "scans/", "views/", "upload/", "gallery/", "gallery/?variety=gala"]
    variety = dataset.attributes.get(name="variety").pk
    pages += ["samples/", "samples/?page=9999"]
    pages += [
        "samples/?variety=gala",
        "samples/?brix__gte=10",
        "samples/?search=f00",
        "samples/?flagged=false",
    ]
    pages += [
        "labels/",
        "attributes/",
        "imports/",
        "exports/",
        "models/",
        "train/",
        "predictions/",
        "settings/",
    ]
    lists = [
        "samples/",
        "samples/?variety=gala",
        "samples/?brix__gte=10",
        "scans/?page_size=50",
        "observations/",
    ]
    lists += ["labels/", "labels/?variety=gala", "spectra/", "attributes/", "imports/", "splits/"]
    return {
        "home": "/",
        **{path or "overview": here + path for path in pages},
        "overview by class": f"{here}?by={variety}",
        "gallery by class": f"{here}gallery/?by={variety}",
        "a scan": scan.get_absolute_url(),
        "a sample": sample.get_absolute_url(),
        "an import": sheet.get_absolute_url(),
        "a model": model.get_absolute_url(),
        "a model's changed labels": f"/models/{name}/labels-changed/",
        "predict": f"/models/{name}/predict/",
        "a run": run.get_absolute_url(),
        **{f"API {path}": api + path for path in lists},
        "API a model": f"/api/v1/models/{name}/",
        "API a run's results": f"/api/v1/runs/{run.pk}/results/",
    }


def _table(path: Path, rows: int, like: Observation) -> store.HashedFile:
    random, usual = np.random.default_rng(0), like.mean_spectrum()
    with path.open("w") as file:
        file.write(f"sample,variety,batch,brix,{','.join(map(str, like.band_set.wavelengths_nm))}\n")
        line = "f%05d,%s,b%d,%.1f" + ",%.4f" * _BANDS + "\n"
        for at in range(rows):
            brix = random.normal(10, 1.5)
            spectrum = usual + random.normal(0, 0.003, _BANDS) + 0.002 * brix * np.linspace(0, 1, _BANDS) ** 2
            file.write(line % (at, ("gala", "fuji")[at % 2], at % 5, brix, *spectrum.tolist()))
    return store.hashed(NamedFile(path.name, path))


@transaction.atomic
def _copy_tray(scan: Scan, dataset: Dataset) -> None:
    """The copies share one scan's files and pictures. Only their rows are their own."""
    datasets.lock(dataset)
    fruit, ids = list(scan.observations.all()), list(dataset.samples.values_list("pk", flat=True))
    count = len(ids) // _FRUIT_A_TRAY
    jobs = Job.objects.bulk_create(_like(scan.job) for _ in range(count))
    trays = Scan.objects.bulk_create(
        _like(scan, name=f"tray{at}", fingerprint=str(at), job=job, calibration=None)
        for at, job in enumerate(jobs)
    )
    for at, tray in enumerate(trays):
        own = ids[at * _FRUIT_A_TRAY : (at + 1) * _FRUIT_A_TRAY]
        Observation.objects.bulk_create(
            _like(one, scan=tray, sample_id=sample) for one, sample in zip(fruit, own, strict=True)
        )


def _like(row, **changes):
    new = copy(row)
    for field, value in (changes | {"pk": None}).items():
        setattr(new, field, value)
    return new
