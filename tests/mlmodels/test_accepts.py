from dataclasses import replace

import numpy as np
import pytest

from datasets.problems import InputError
from mlmodels.accepts import Accepts, common_ground
from mlmodels.cases import Case, Observation
from tests.mlmodels.orchard import WAVELENGTHS, crops_in, orchard, trained, tray_of

GRID = np.linspace(1000, 1100, 31)
ACCEPTS = Accepts(bands=31, wavelengths_nm=GRID.tolist(), units="reflectance")


def seen_at(wavelengths, units="reflectance", sample="A"):
    return Case(sample, sample, 1.0, (Observation(wavelengths.astype(np.float32), wavelengths, units),))


@pytest.mark.parametrize(
    ("theirs", "warnings"),
    [
        (GRID, []),
        (GRID.round(1), []),
        (GRID[::-1], []),
        (np.r_[900, GRID, 1200], []),
        (np.linspace(991, 1107, 31), ["resampled"]),
        (np.linspace(1107, 991, 80), ["resampled"]),
    ],
)
def test_bands_are_matched_by_wavelength_and_never_by_count(theirs, warnings):
    alignment = ACCEPTS.align("scan", len(theirs), theirs)
    np.testing.assert_allclose(alignment(theirs.astype(np.float32)), GRID, atol=0.06)
    assert [warning.code for warning in alignment.warnings] == warnings


@pytest.mark.parametrize(
    "theirs", [GRID + 1, GRID[:-1], np.r_[GRID[:10], GRID[20:]], GRID[::10], GRID / 1000, None]
)
def test_nothing_is_invented_beyond_the_range_or_across_a_gap(theirs):
    with pytest.raises(InputError, match="the model takes 31 bands from 1000 to 1100 nm"):
        ACCEPTS.align("scan", 31 if theirs is None else len(theirs), theirs)


def test_with_no_wavelengths_on_either_side_the_count_must_match():
    accepts = Accepts(bands=31, wavelengths_nm=None, units=None)
    assert accepts.align("scan", 31, None)(GRID) is GRID
    with pytest.raises(InputError, match="30 bands with no wavelengths"):
        accepts.align("scan", 30, None)


def test_training_keeps_the_commonest_bands_that_every_case_covers():
    assert (
        common_ground([seen_at(GRID + 1), seen_at(GRID), seen_at(GRID)]).wavelengths_nm == GRID[1:].tolist()
    )


@pytest.mark.parametrize(
    ("other", "code"),
    [(seen_at(GRID - 500, sample="B7"), "mixed_bands"), (seen_at(GRID, "counts", "B7"), "mixed_units")],
)
def test_training_names_the_sample_from_another_camera(other, code):
    with pytest.raises(InputError, match="B7") as refusal:
        common_ground([seen_at(GRID), seen_at(GRID), other])
    assert refusal.value.code == code


@pytest.mark.parametrize("method", ["pls", "sstn"])
def test_a_camera_with_other_bands_gets_the_same_answers_and_a_warning(method, tmp_path):
    model, crops = trained(method, "number")[0], crops_in(orchard("number", 3, seed=1))
    expected = [result.value for result in model.predict(tray_of(crops, tmp_path)).results]
    finer = np.linspace(991, 1471, 161)
    weights = np.array([np.interp(finer, WAVELENGTHS, band) for band in np.eye(24)])
    scan = tray_of([replace(crop, values=crop.values @ weights) for crop in crops], tmp_path, finer)
    prediction = model.predict(scan)
    assert [result.value for result in prediction.results] == pytest.approx(expected, abs=0.2)
    assert "resampled" in [warning.code for warning in prediction.warnings]


def test_a_table_is_answered_row_by_row_and_a_gap_names_its_row():
    model, cases = trained("pls", "number")[0], orchard("number", 4, seed=1)
    rows = np.array([case.observations[0].spectrum for case in cases])
    values = [result.value for result in model.predict_spectra(rows[:, ::-1], WAVELENGTHS[::-1]).results]
    assert values == pytest.approx([case.label for case in cases], abs=0.4)
    rows[2, 5] = np.nan
    with pytest.raises(InputError, match="Spectrum 3 has gaps"):
        model.predict_spectra(rows, WAVELENGTHS)


def test_a_method_on_pixels_refuses_a_table():
    with pytest.raises(InputError) as refusal:
        trained("sstn", "number")[0].predict_spectra(np.ones((2, 24)), WAVELENGTHS)
    assert refusal.value.code == "needs_pixels"
