"""For each kind of job, how a lab causes one. Each call makes as many rows as the one before."""

from tests.inspection.orchard import spectra_table


def _import_table(lab, wait=0):
    number = lab.number()
    table = spectra_table(1500, seed=number, prefix=f"s{number}-")
    return lab.post("datasets/berries/spectra/", {"spectra.csv": table}, wait)


def _tidy_imports(lab):
    lab.post(f"{_import_table(lab, 240)['url']}undo/", wait=0)


def _compare(lab):
    candidates = ["pls", {"method": "pls", "options": {"filter": "smooth"}}]
    lab.post("comparisons/", wait=0, dataset="spring", target="Brix", candidates=candidates)


def _upload_model(lab):
    bundle = lab.request("GET", "models/defects/download/").content
    lab.post("datasets/orchard/models/", {"model.zip": bundle}, 0, name=f"uploaded{lab.number()}")


def _amend(lab):
    url = lab.predict()["url"]
    lab.post(f"{url}corrections/", wait=0, position=2, value="bruised", dataset="berries")


CAUSES = {
    "ingest": lambda lab: lab.upload(wait=0),
    "predict": lambda lab: lab.predict(wait=0),
    "train": lambda lab: lab.train(wait=0),
    "import_table": _import_table,
    "tidy_imports": _tidy_imports,
    "evaluate": lambda lab: lab.post("models/sugar/evaluations/", wait=0, dataset="autumn"),
    "correct": lambda lab: lab.post("models/sugar/corrections/", wait=0, dataset="autumn"),
    "compare": _compare,
    "predict_dataset": lambda lab: lab.post("models/defects/runs/", wait=0),
    "amend": _amend,
    "upload_model": _upload_model,
}
