import io
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest

from tests.inspection.orchard import SUGAR_NM, spectra_table, stock, trained
from tests.inspection.sheets import downloaded, imported


def sheet(api, address):
    header, *rows = openpyxl.load_workbook(io.BytesIO(downloaded(api, address))).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def texts(api, report):
    """The words in each plot, by its name."""
    plots = {plot["name"]: ElementTree.fromstring(api.get(plot["url"]).content) for plot in report["plots"]}
    return {name: set(svg.itertext()) for name, svg in plots.items()}


def test_a_numbers_report_finds_the_band_that_matters_and_the_wrong_label(api):
    stock(api, table=spectra_table(views=2))
    imported(api, "sample,view,Brix\nf08,v0,16\nf08,v1,16\n")
    split = {"kind": "listed", "test_samples": [f"f{number:02}" for number in range(12)], "folds": 2}
    model = trained(api, options={"band_selection": "union", "cars_runs": 10}, split=split)
    report = api.get(model["report"]).json()

    assert SUGAR_NM in report["findings"]["selected_nm"]
    assert abs(report["wavelengths_nm"][np.argmax(report["importance"])] - SUGAR_NM) <= 5
    worst = report["worst"]
    assert (worst[0]["label"], api.get(worst[0]["url"]).json()["code"]) == (16, "f08")
    assert len({miss["sample"] for miss in worst}) == 10
    by_batch = report["by_attribute"]["test"]["batch"]
    assert by_batch["C"]["rmse"] > 10 * by_batch["A"]["rmse"]  # f08 is in C

    plots = texts(api, report)
    assert set(plots) >= {"predicted", "errors", "chosen_bands", "importance", "spectra", "cars", "spa"}
    assert "Measured Brix (°Bx)" in plots["predicted"]

    tested = [row for row in sheet(api, report["tables"]["cases"]) if row["side"] == "test"]
    [rmsep] = [row for row in sheet(api, report["tables"]["figures"]) if row["figure"] == "RMSEP"]
    assert rmsep["value"] == pytest.approx(
        np.sqrt(np.mean([(row["answer"] - row["label"]) ** 2 for row in tested]))
    )
    assert (rmsep["fruit"], rmsep["cases"]) == (12, 24)
    assert rmsep["95% low"] < rmsep["value"] < rmsep["95% high"]
    bands = sheet(api, report["tables"]["bands"])
    assert [row["nm"] for row in bands if row["chosen"]] == sorted(report["findings"]["selected_nm"])
    assert all(sheet(api, address) for address in report["tables"].values())
    assert "predicted.svg" in api.get(f"{model['report']}nothing.svg").json()["detail"]


def test_class_names_stay_text_in_plots_and_tables(api):
    classes = ("=1+1", "<b>甜</b> & 'ripe'")
    stock(api, table=spectra_table(classes=classes))
    report = api.get(trained(api, target="taste", method="bp", options={"epochs": 5})["report"]).json()

    plots = texts(api, report)
    assert set(classes) <= plots["confusion_test"] & plots["spectra"]
    assert {"loss", "accuracy", "confusion_validation"} <= set(plots)
    rows = [row for row in sheet(api, report["tables"]["confusion"]) if row["part"] == "test"]
    counts = {row["label ↓ answer →"]: {name: row[name] for name in classes} for row in rows}
    assert counts == report["metrics"]["test"]["confusion"]
    thirds = report["by_attribute"]["validation"]["Brix"]
    assert [float(name.split()[0]) for name in thirds] == sorted(float(name.split()[0]) for name in thirds)
    assert (len(thirds), sum(figures["samples"] for figures in thirds.values())) == (3, 30)
