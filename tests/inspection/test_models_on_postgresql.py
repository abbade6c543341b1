import psycopg

from benchmarks.server import running_server
from tests.inspection.orchard import spectra_table
from tests.inspection.servers import postgresql, redis


def test_training_comparing_evaluating_and_correcting(tmp_path):
    with (
        postgresql() as database,
        redis() as broker,
        running_server(BRIXEL_DATABASE_URL=database, BRIXEL_BROKER_URL=broker) as server,
    ):
        for name, table in (("berries", spectra_table(1000)), ("autumn", spectra_table(30, seed=1, bias=2))):
            (tmp_path / "table.csv").write_text(table)
            server.post("datasets/", name=name)
            server.post(f"datasets/{name}/spectra/", [tmp_path / "table.csv"])
        model = server.post("models/", name="sugar", dataset="berries", target="Brix", method="pls")
        candidates = ["pls", {"method": "pls", "options": {"low_nm": 990, "filter": "smooth"}}]
        comparison = server.post("comparisons/", dataset="berries", target="Brix", candidates=candidates)
        evaluation = server.post("models/sugar/evaluations/", dataset="autumn")
        corrected = server.post("models/sugar/corrections/", dataset="autumn")
        with psycopg.connect(database) as connection:
            counts = dict(connection.execute("SELECT relname, reltuples FROM pg_class"))

    assert (model["metrics"]["test"]["samples"], model["labels_changed"]) == (250, [])
    assert [one["label"] for one in comparison["candidates"]] == ["pls", "pls (low_nm 990, filter smooth)"]
    assert corrected["metrics"]["test"]["rmse"] < 0.2 < 1.8 < evaluation["metrics"]["test"]["rmse"]
    assert all(counts[f"inspection_{table}"] >= 1000 for table in ("label", "observation", "trainingcase"))
