import re

import pytest
from django.contrib.auth.models import User

from inspection.models import Comparison, Dataset, Model
from mlmodels.registry import METHODS
from tests.inspection.orchard import spectra_table, stock, trained
from tests.inspection.sheets import imported

TRAIN = "/datasets/berries/train/"
PLS = {"target": "Brix", "split": "default", "method": "pls"}


@pytest.fixture(autouse=True)
def _spectra(api):
    stock(api)


def test_blank_options_follow_the_preset_and_training_again_starts_from_them(pages):
    assert all(
        f"{name}-seed" in pages.get(TRAIN).text for name, one in METHODS.items() if one.takes == "spectra"
    )
    pages.post(
        TRAIN, PLS | {"method": "svm", "svm-preset": "paper", "svm-standardise": "false", "split": "+6:2:2"}
    )

    model = Model.objects.get()
    assert [model.options[name] for name in ("c", "scatter", "standardise")] == [100, "none", False]
    assert model.training_set.split.rule["validation_fraction"] == 0.2
    again = pages.get(TRAIN, {"like": model.pk}).text
    assert all(f'value="{value}" selected' in again for value in ("paper", "false", "random-1", "Brix"))


def test_a_refusal_stays_on_the_form_and_coded_labels_are_asked_about(api, pages):
    assert "greater than or equal to 1" in pages.post(TRAIN, PLS | {"pls-components": 0}).text
    assert "window must be odd" in pages.post(TRAIN, PLS | {"pls-window": 4}).text
    assert "Choose a method" in pages.post(TRAIN, {"target": "Brix", "split": "default"}).text
    imported(api, "\n".join(["sample,grade", *(f"f{number:02},{number % 2}" for number in range(40))]))
    assert "Its values are" not in pages.get(TRAIN).text
    assert "Its values are" in pages.post(TRAIN, PLS | {"target": "grade"}).text
    assert not Model.objects.exists()

    pages.post(TRAIN, PLS | {"target": "grade", "target_kind": "class"})
    assert Model.objects.get().training_set.target["kind"] == "class"


def test_each_ticked_band_selection_is_a_candidate(pages, finish_jobs):
    fields = PLS | {"method": ["pls"], "pls-band_selection": ["none", "extrema"]}
    address = pages.post("/datasets/berries/compare/", fields).url
    assert pages.get(address).status_code == 200
    finish_jobs()

    page = pages.get(address).text
    assert "pls (band_selection extrema)" in page
    assert Comparison.objects.get().ranking["verdict"] in page
    assert "Comparison" in pages.get("/datasets/berries/models/").text


def test_a_drifted_model_is_evaluated_corrected_and_promoted(api, pages, finish_jobs):
    stock(api, "autumn", spectra_table(30, seed=1, bias=4))
    trained(api)
    evaluation = pages.post("/models/sugar/evaluate/", {"dataset": "autumn"}).url
    corrected = pages.post(
        "/models/sugar/correct/", {"dataset": "autumn", "samples": "f01, f02,f03\r\nf04\nf05"}
    ).url
    finish_jobs()

    assert "not clearly better than guessing" in pages.get(evaluation).text
    page = pages.get(corrected).text
    assert "On 25 test fruit" in page
    assert "not clearly better" not in page
    assert "now get sugar@2" in pages.post(f"{corrected}promote/", follow=True).text


def test_a_changed_label_is_named_and_a_viewer_gets_no_controls(api, pages):
    trained(api)
    imported(api, "sample,view,Brix\nf03,v0,20\n")
    viewer = User.objects.create_user("viewer")
    Dataset.objects.get().memberships.create(user=viewer, role="viewer")
    pages.force_login(viewer, "django.contrib.auth.backends.ModelBackend")

    page = pages.get("/models/sugar/").text
    for text in (page, pages.get("/models/sugar/labels-changed/").text):
        assert re.search(r"since training, for 1 fruit[^.]+>f03</a>", text)
    assert "Train again</a>" not in page
    assert pages.get(TRAIN).status_code == pages.post("/models/sugar/promote/").status_code == 403
