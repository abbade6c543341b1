"""A model asks only for the bands that it reads."""

from dataclasses import replace

import numpy as np
import pytest

import mlmodels
from datasets.problems import InputError
from tests.mlmodels.orchard import WAVELENGTHS, fitted, orchard

CASES = orchard("number", 24)
SPECTRA = np.array([case.observations[0].spectrum for case in CASES])


def on(wavelengths_nm):
    return [
        replace(one, observations=(replace(one.observations[0], wavelengths_nm=wavelengths_nm),))
        for one in CASES
    ]


def test_a_range_includes_both_its_ends_and_nothing_else_is_asked_for():
    model, _ = fitted("pls", "number", CASES, low_nm=1100, high_nm=1200)
    assert model.manifest.accepts.wavelengths_nm == WAVELENGTHS[5:11].tolist()


def test_a_range_needs_wavelengths():
    with pytest.raises(InputError, match="needs wavelengths"):
        fitted("pls", "number", on(None), low_nm=1100)


def test_a_studys_range_is_dropped_for_another_kind_of_camera():
    model, report = fitted("cnn1d", "number", on(WAVELENGTHS - 500), preset="paper", epochs=1)
    assert (model.manifest.accepts.bands, report.warnings[0].code) == (24, "band_range_ignored")


@pytest.mark.parametrize("method", ["auto", "pls", "svm", "random_forest", "bp"])
def test_a_capped_model_gives_its_reported_answers_from_its_few_bands_alone(method, tmp_path):
    model, report = fitted(method, "number", CASES, max_bands=4)
    model.save(tmp_path / "few.zip", name="few")
    bands = report.findings["selected_bands"]
    answers = (
        mlmodels.load(tmp_path / "few.zip").predict_spectra(SPECTRA[:, bands], WAVELENGTHS[bands]).results
    )
    by_key = {case.key: answer for case, answer in zip(CASES, answers, strict=True)}
    tested = [result for result in report.cases if result.side == "test"]
    assert len(tested) == 6
    assert [by_key[one.key].value for one in tested] == pytest.approx([one.value for one in tested])
    assert not model.predict_spectra(3 * SPECTRA[:1, bands], WAVELENGTHS[bands]).results[0].in_domain
