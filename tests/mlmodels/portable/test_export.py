import zipfile
from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
import torch

import mlmodels
from benchmarks.labelled_fruit import quietly
from datasets.fruit import Crop
from mlmodels.accepts import Alignment
from mlmodels.chemometrics.layers import Angles
from mlmodels.correction import correct
from mlmodels.portable.export import Disagreement, check, exported
from mlmodels.portable.graph import Trial
from mlmodels.splits import SplitRule
from tests.mlmodels.orchard import WAVELENGTHS, fitted, flesh, orchard, trained
from tests.mlmodels.portable.cards import answer_in, examples_in

SPECTRA = np.array([case.observations[0].spectrum for case in orchard("class", 7, seed=5)])
ONE_FIT = SplitRule(test_fraction=0, validation_fraction=0.2)


def answers_of(model, folder):
    assert model.save(folder / "model.zip", name="trial") == []
    return [answer_in(example, folder) for example in examples_in(folder / "model.zip", folder)]


@pytest.mark.parametrize("kind", ["number", "class"])
@pytest.mark.parametrize(
    "options",
    [
        {"scatter": "none", "filter": "none", "standardise": True},
        {"scatter": "snv", "filter": "first_derivative", "absorbance": True},
        {"scatter": "msc", "filter": "smooth", "scatter_first": False, "low_nm": 1050},
        {"scatter": "vector", "band_selection": "spa", "projection": "pca"},
        {"band_selection": "spa", "max_bands": 4, "absorbance": True},
    ],
    ids=lambda options: "-".join(map(str, options.values())),
)
def test_the_graph_and_the_coefficients_hold_all_preprocessing(kind, options, tmp_path):
    model, _ = fitted("pls", kind, orchard(kind, 20), ONE_FIT, **options)
    spectra = model.manifest.accepts.align("", len(WAVELENGTHS), WAVELENGTHS)(SPECTRA)
    by_graph, by_coefficients = answers_of(model, tmp_path)
    for answer in by_graph, by_coefficients:
        np.testing.assert_allclose([answer(one) for one in spectra], model.outputs(spectra), atol=1e-6)


def test_a_slope_and_bias_are_inside_both_even_far_from_zero(tmp_path):
    later = [replace(case, label=1e6 + 1.3 * case.label) for case in orchard("number", 10, seed=4)]
    model, _ = correct(trained("pls", "number")[0], later, quietly)
    assert model.outputs(SPECTRA).min() > 1e6
    for answer in answers_of(model, tmp_path):
        np.testing.assert_allclose(
            [answer(one) for one in SPECTRA], model.outputs(SPECTRA), rtol=0, atol=1e-5
        )


def test_a_method_on_spectra_takes_one_float32_batch_of_any_size(tmp_path):
    model = trained("svm", "class")[0]
    assert len(answers_of(model, tmp_path)) == 1  # it is not linear
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    [given], many = session.get_inputs(), np.tile(SPECTRA, (100, 1))
    assert (given.type, given.shape, session.get_outputs()[0].shape) == (
        "tensor(float)",
        ["batch", 24],
        ["batch", 2],
    )
    np.testing.assert_allclose(session.run(None, {given.name: many})[0], model.outputs(many), atol=1e-9)


@pytest.mark.parametrize("options", [{}, {"preprocessing": "derivative", "components": 0, "enlarge": False}])
def test_the_cards_square_is_brixels_for_any_outline_and_glare(options, tmp_path):
    model, _ = fitted("sstn", "number", orchard("number", 10), ONE_FIT, epochs=3, **options)
    [answer], random = answers_of(model, tmp_path), np.random.default_rng(0)
    for height, width in (1, 1), (1, 7), (5, 4), (9, 8), (31, 17), (20, 45):
        mask = random.random((height, width)) < 0.85
        mask[height // 2] = mask[:, width // 2] = True
        usable = mask & (random.random(mask.shape) < 0.9)
        usable[height // 2, width // 2] = True
        values = flesh(random, 9, 0) * random.uniform(0.8, 1.1, (height, width, 1))
        values = (values + random.normal(0, 0.002, values.shape)).astype(np.float32)
        square = model.frame.fit(Crop(values, mask, usable, WAVELENGTHS, "reflectance"), Alignment())
        assert answer(values, mask, usable) == pytest.approx(model.look_at(square)[0], abs=1e-3)


def test_the_check_notices_other_answers():
    model = trained("pls", "class")[0]
    graph, (inputs, expected) = model.graph(), model.trial(None)
    content = exported(graph, model.manifest, model.trial(None))
    check(content, graph, Trial(inputs, expected + 0.0009), 1)
    for wrong in expected + 0.0011, expected * np.nan, expected[:, :1]:
        with pytest.raises(Disagreement):
            check(content, graph, Trial(inputs, wrong), 1)


def test_a_file_that_fails_its_check_is_left_out_and_the_model_is_kept(tmp_path):
    model = trained("pls", "class")[0]

    class AnswersOtherwise(type(model)):
        def outputs(self, spectra):
            return super().outputs(spectra) / len(spectra)

    [warning] = AnswersOtherwise(model.manifest, model.predictor, model.domain).save(
        tmp_path / "m.zip", name=""
    )
    assert warning.code == "no_onnx"
    assert "model.onnx" not in zipfile.ZipFile(tmp_path / "m.zip").namelist()
    assert mlmodels.load(tmp_path / "m.zip").manifest.method == "pls"


def test_users_words_stay_text_in_the_card_and_the_table(tmp_path):
    classes = ["=1+1,\n2", '```python\nraise SystemExit("<b>坏</b>")\n```']
    model = trained("pls", "class")[0].amended(classes=classes, sound_class=None)
    for answer in answers_of(model, tmp_path):
        np.testing.assert_allclose(answer(SPECTRA[0]), model.outputs(SPECTRA)[0], atol=1e-6)
    assert "<b>" not in (tmp_path / "README.md").read_text(encoding="utf-8")
    assert '"coefficient for =1+1, 2"' in (tmp_path / "coefficients.csv").read_text(encoding="utf-8")


def test_angles_are_exact_from_nearly_nothing_to_a_half_turn():
    angles = np.array([1e-4, 0.01, 1, 2, 3.14])
    spectra = torch.from_numpy(np.column_stack([np.cos(angles), np.sin(angles)]))
    np.testing.assert_allclose(
        -Angles(references=[[1.0], [0.0]], limit=4.0)(spectra)[:, 0], angles, atol=1e-10
    )
