"""Options as people guess them: understood, or refused with what to write."""

import pytest

from datasets.problems import InputError
from mlmodels.registry import METHODS, method_named


@pytest.mark.parametrize(
    ("method", "guessed", "meant"),
    [
        ("pls", {"n_components": 3, "band_selection": None}, {"components": 3}),
        ("pls", {"components": "auto", "Scatter": "SNV"}, {"scatter": "snv"}),
        ("auto", {"band_selection": "CARS+SPA"}, {"band_selection": "union"}),
        ("auto", {"band_selection": ["spa", "cars"]}, {"band_selection": "union"}),
        ("auto", {"band_range": [1000, 1600]}, {"low_nm": 1000, "high_nm": 1600}),
        ("pls", {"snv": True, "pca": True}, {"scatter": "snv", "projection": "pca"}),
        ("svm", {"preprocessing": "msc", "C": 3}, {"scatter": "msc", "filter": "none", "c": 3}),
        ("svm", {"preprocessing": []}, {"scatter": "none", "filter": "none"}),
        (
            "pls",
            {"preprocessing": ["absorbance", "snv", "Savitzky-Golay"], "window_length": 7},
            {"absorbance": True, "scatter": "snv", "filter": "smooth", "window": 7},
        ),
        (
            "pls",
            {"preprocessing": ["savgol", "first derivative", "vector normalisation"]},
            {"filter": "first_derivative", "scatter": "vector", "scatter_first": False},
        ),
        ("sstn", {"preprocessing": "Derivative"}, {"preprocessing": "derivative"}),
    ],
)
def test_a_natural_spelling_is_understood(method, guessed, meant):
    assert method_named(method).parse_options(guessed) == method_named(method).options(**meant)


@pytest.mark.parametrize(
    ("method", "guessed", "words"),
    [
        ("pls", {"scatter_correction": "snv"}, "scatter (auto, none, snv, msc, vector)"),
        ("pls", {"preprocessing": ["snv", "msc"]}, "scatter cannot be both snv and msc"),
        ("pls", {"n_components": 3, "components": 4}, "cannot be both 3 and 4"),
        ("pls", {"preprocessing": [{"name": "snv"}]}, "lists steps from snv, msc"),
        ("pls", {"window": 11}, "set filter too"),
        ("pls", {"projection_components": 3}, "needs a projection"),
        ("auto", {"preprocessing": "snv"}, "such as pls"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused_with_the_right_ones(method, guessed, words):
    with pytest.raises(InputError) as refusal:
        method_named(method).parse_options(guessed)
    assert words in refusal.value.detail


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_stored_options_read_back_the_same(method, preset):
    options = method.parse_options({"preset": preset})
    assert method.parse_options(options.model_dump(mode="json")) == options
