"""What a training's report shows and warns of."""

from dataclasses import replace

import numpy as np
import pytest

from datasets.problems import InputError
from mlmodels.plots import plots_of
from mlmodels.report_tables import tables_of
from mlmodels.splits import SplitRule
from tests.mlmodels.orchard import WAVELENGTHS, fitted, orchard, trained

NO_TEST = SplitRule(test_fraction=0, folds=2)


@pytest.mark.parametrize("method", ["pls", "svm", "random_forest", "sam", "bp", "cnn1d"])
def test_the_mean_spectra_are_shown_as_the_method_preprocesses_them(method):
    cases, kept = orchard("class", 12), WAVELENGTHS >= 1100
    options = {"preprocessing": "snv", "low_nm": 1100, "band_selection": "extrema"}
    report = fitted(method, "class", cases, NO_TEST, **options)[1]

    sound = np.array([case.observations[0].spectrum[kept] for case in cases if case.label == "sound"]).T
    expected = ((sound - sound.mean(0)) / sound.std(0)).mean(1)
    np.testing.assert_allclose(report.spectra_after.groups["sound"], expected, rtol=0.03)
    assert "spectra_preprocessed" in [plot.name for plot in plots_of(report)]
    header, rows = tables_of(report, [])["bands"]
    np.testing.assert_allclose(
        [row[header.index("preprocessed mean of sound")] for row in rows], expected, rtol=0.03
    )


def test_a_clean_training_has_no_warning_and_shows_no_preprocessing_that_it_lacks():
    report = trained("pls", "number")[1]
    assert (report.warnings, report.spectra_after) == ([], None)


def test_one_spectrum_under_two_codes_is_named_when_it_crosses_the_split():
    cases = orchard("number", 12)
    cases.append(replace(cases[3], key="copy", sample="copy"))
    [warning] = fitted("pls", "number", cases, SplitRule(kind="listed", test_samples=["copy"]))[1].warnings
    assert warning.code == "copied_spectra"
    assert "F0-003 and copy" in warning.detail


def test_a_class_that_only_the_test_fruit_have_is_named():
    cases = orchard("class", 15)
    cases[:3] = [replace(case, label="rotten") for case in cases[:3]]
    rule = SplitRule(kind="listed", test_samples=[case.sample for case in cases[:3]])
    [warning] = fitted("pls", "class", cases, rule)[1].warnings
    assert "never learned rotten" in warning.detail


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"low_nm": 5000}, "No band lies above 5000 nm."),
        ({"high_nm": 900}, "No band lies below 900 nm."),
        ({"low_nm": 1001, "high_nm": 1002}, "above 1001 nm and below 1002 nm."),
        ({"high_nm": 1001, "scatter": "snv"}, "the range holds 1"),
        ({"high_nm": 1021, "filter": "second_derivative"}, "the range holds 2"),
    ],
)
def test_a_range_with_too_few_bands_is_refused_in_plain_words(options, words):
    with pytest.raises(InputError) as refusal:
        fitted("pls", "number", orchard("number", 12), **options)
    assert words in refusal.value.detail


def test_the_traces_of_a_capped_search_read_rightly():
    trace = {"band_counts": [6, 5], "rmsecv": [1.0, 2.0], "chosen": 1}
    report = trained("pls", "number")[1].model_copy(update={"findings": {"cars": trace, "spa": trace}})
    plots = {plot.name: plot for plot in plots_of(report)}
    assert "kept too many" in plots["cars"].caption
    assert (plots["spa"].svg().count(">5<"), plots["spa"].svg().count(">6<")) == (1, 1)
