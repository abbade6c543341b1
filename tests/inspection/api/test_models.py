from collections import Counter

import pytest
from django.contrib.auth.models import User

import mlmodels
from datasets.simulator import simulate_tray
from inspection.models import Attribute, Dataset, Model, Observation, Sample, Split, TrainingSet
from inspection.services.attributes import change_attribute
from inspection.services.datasets import lock
from inspection.services.samples import merge_samples
from tests.inspection.orchard import created, post, refused, sides, spectra_table, stock, train, trained
from tests.inspection.sheets import ROOT, downloaded, imported, send

AT_ONCE = {"Prefer": "wait=0"}


def test_a_table_trains_a_model_whose_bundle_loads(api, tmp_path):
    stock(api, table=spectra_table(views=2))
    model = trained(api, method="auto")

    test, validation = model["metrics"]["test"], model["metrics"]["validation"]
    assert (model["ref"], model["live"], model["split"]) == ("sugar@1", True, "default")
    assert (test["samples"], test["cases"], validation["samples"]) == (10, 20, 30)
    assert test["rmse"] < 0.2 < 1.5 < test["guess"]["rmse"]
    (tmp_path / "sugar.zip").write_bytes(downloaded(api, model["download"]))
    assert mlmodels.load(tmp_path / "sugar.zip").manifest.metrics.test.rmse == test["rmse"]


def test_cubes_train_a_method_on_spectra_and_one_on_pixels(api, dataset, tmp_path):
    for seed in (1, 2):
        tray = simulate_tray(
            seed, rows=2, columns=4, height=90, width=170, bands=24, classes=["healthy", "frost"]
        )
        codes = [f"t{seed}-{fruit.position}" for fruit in tray.fruit]
        files = [path.open("rb") for path in tray.write(tmp_path, f"tray{seed}")]
        created(api.post(f"{ROOT}/scans/", {"file": files, "samples": ",".join(codes)}, format="multipart"))
        labels = [f"{code},{fruit.label}" for code, fruit in zip(codes, tray.fruit, strict=True)]
        imported(api, "\n".join(["sample,defect", *labels]))

    for method, options in (("pls", {}), ("sstn", {"epochs": 2})):
        model = trained(api, name=method, target="defect", method=method, options=options, split={"folds": 2})
        assert (model["classes"], model["accepts"]["units"]) == (["frost", "healthy"], "reflectance")
        assert model["metrics"]["test"]["samples"] == 4
    plots = {plot["name"] for plot in api.get(model["report"]).json()["plots"]}
    assert {"confusion_test", "loss", "accuracy", "spectra_preprocessed"} <= plots


def test_every_kind_of_split_gives_the_sides_that_it_names(api):
    stock(api, table=spectra_table(36))
    batch_c = {f"f{number:02}" for number in range(2, 36, 3)}

    def tested(**rule):
        model = trained(api, split=rule | {"folds": 2})
        found = {code for code, side in sides(api, model).items() if side == "test"}
        assert len(found) == (model["metrics"]["test"] or {"samples": 0})["samples"]
        return found

    assert len(tested(kind="Kennard-Stone")) == 9
    assert len(tested(kind="spxy", test_fraction=0.5)) == 18
    assert tested(kind="attribute", attribute="Batch", test_values=["c"]) == batch_c
    assert tested(kind="listed", test_samples=["F01", "f02", "f07"]) == {"f01", "f02", "f07"}
    assert tested(test_fraction=0) == set()
    study = trained(api, split={"test_fraction": 0.25, "validation_fraction": 0.25})
    assert Counter(sides(api, study).values()) == {"train": 18, "fold-1": 9, "test": 9}
    assert trained(api, split="2:1:1")["split"] == study["split"]
    assert trained(api, split="spxy")["metrics"]["test"]["samples"] == 9
    by_batch = sides(api, trained(api, split={"kind": "attribute", "attribute": "batch"}))
    assert Counter(by_batch.values()) == {"fold-1": 12, "fold-2": 12, "fold-3": 12}
    assert {code for code, side in by_batch.items() if side == "fold-3"} == batch_c


def test_a_later_version_moves_no_fruit_and_waits_to_be_promoted(api):
    stock(api)
    before = sides(api, trained(api))
    stock(api, table=spectra_table(20, seed=1, prefix="g"))
    second = trained(api)

    after = sides(api, second)
    assert len(after) == 60
    assert before.items() <= after.items()
    assert (second["live"], api.get("/api/v1/models/sugar/").json()["ref"]) == (False, "sugar@1")
    post(api, "models/sugar@2/promote")
    assert api.get("/api/v1/models/sugar/").json()["ref"] == "sugar@2"
    assert refused(train(api, target="taste"), 409)["code"] == "name_taken"


def test_a_rule_is_followed_even_where_the_dataset_has_another_default(api):
    stock(api)
    created(post(api, "datasets/berries/splits", name="default", rule={"test_fraction": 0.5}))

    assert trained(api)["metrics"]["test"]["samples"] == 20
    assert trained(api, split={"kind": "random"})["metrics"]["test"]["samples"] == 10


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        ({"target": "acid"}, "unknown_target", "Brix"),
        ({"method": "magic"}, "unknown_method", "pls"),
        ({"method": "sam"}, "unsupported_target", "number"),
        ({"method": "sstn"}, "needs_cubes", "auto"),
        ({"options": {"component": 3}}, "bad_options", "components"),
        ({"split": "spring"}, "unknown_split", "default"),
        ({"split": {"kind": "attribute", "attribute": "season"}}, "bad_split", "batch"),
        (
            {"split": {"kind": "listed", "test_samples": ["f01", "f2"]}},
            "unknown_test_values",
            "no sample f2.",
        ),
        (
            {"split": {"kind": "attribute", "attribute": "batch", "test_values": ["z"]}},
            "unknown_test_values",
            "the batch z.",
        ),
        ({"options": {"low_nm": 2000}}, "empty_band_range", "above 2000 nm"),
        ({"split": 5}, "invalid_split", "or a rule"),
        ({"split": {"test_fraction": 0.9}}, "too_few_labels", "leaves 4"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing_behind(api, fields, code, words):
    stock(api)
    error = refused(train(api, **fields))

    assert error["code"] == code
    assert words in error["detail"]
    assert Model.objects.count() == TrainingSet.objects.count() == Split.objects.count() == 0


def test_a_cancelled_training_is_never_live(api):
    stock(api)
    slow = {"name": "sugar", "dataset": "berries", "target": "Brix", "method": "cnn1d"}
    options = {"epochs": 20000, "early_stopping": False}
    model = api.post("/api/v1/models/", slow | {"options": options}, format="json", headers=AT_ONCE).json()
    while api.get(model["job"]).json()["progress"] == 0:
        assert api.get(model["url"]).json()["status"] in ("queued", "running")
    api.post(f"{model['job']}cancel/")

    assert trained(api)["live"]
    assert api.get(model["url"]).json()["status"] == "cancelled"
    assert refused(post(api, "models/sugar@1/promote"), 409)["code"] == "model_not_ready"
    assert refused(api.get(f"{model['url']}report/"), 409)["code"] == "report_not_ready"


def test_a_model_says_when_its_labels_change_and_when_its_split_leaked(api, user):
    stock(api)
    model = trained(api, target="taste", split={"kind": "listed", "test_samples": ["f00", "f01"]})
    assert (model["labels_changed"], model["leaked"]) == ([], False)

    imported(api, "sample,view,taste\nf03,v0,sour\nf04,v0,sour\n")
    imported(api, "sample,view,Brix\nf00,v0,7\nf06,v0,7\n")
    source, target = (Sample.objects.get(code=code) for code in ("f06", "f00"))
    merge_samples(source=source, target=target, user=user)

    model = api.get(model["url"]).json()
    assert (model["labels_changed"], model["leaked"]) == (["f03"], True)


def test_every_way_of_changing_a_label_shows_until_it_is_taken_back(api, user):
    stock(api)
    model = trained(api)

    def changed():
        return api.get(model["url"]).json()["labels_changed"]

    edit = imported(api, "sample,view,Brix\nf05,v0,7\n")
    assert changed() == ["f05"]
    api.post(f"{edit['url']}undo/")
    assert changed() == []
    Observation.objects.filter(sample__code="f07").update(view="v1")
    lock(Dataset.objects.get())
    assert changed() == ["f07"]
    Observation.objects.update(view="v0")
    change_attribute(attribute=Attribute.objects.get(name="Brix"), factor=2, user=user)
    assert len(changed()) == 40


def test_a_table_that_was_imported_again_under_other_codes_does_not_cross_the_split(api):
    stock(api)
    assert trained(api)["warnings"] == []
    stock(api, table=spectra_table(prefix="again"))
    model = trained(api)
    side = sides(api, model)
    assert [side[f"again{number:02}"] for number in range(40)] == [
        side[f"f{number:02}"] for number in range(40)
    ]
    assert model["warnings"] == []


def test_a_model_capped_to_a_few_bands_answers_a_camera_that_has_only_those(api):
    stock(api)
    model = trained(api, options={"max_bands": 3})
    header, *rows = [line.split(",") for line in spectra_table(5, seed=1).splitlines()]
    chosen = api.get(model["report"]).json()["findings"]["selected_nm"]
    kept = [at for at, name in enumerate(header) if not name[0].isdigit() or float(name) in chosen]
    narrow = [[f"{cell} nm" if cell[0].isdigit() else cell for cell in header], *rows]
    few, whole = (
        send(api, table, "predictions", root=f"/api/v1/models/{model['ref']}").json()["results"]
        for table in ("\n".join(",".join(row[at] for at in kept) for row in narrow), spectra_table(5, seed=1))
    )
    assert model["accepts"]["wavelengths_nm"] == chosen
    assert [one["value"] for one in few] == pytest.approx([one["value"] for one in whole])


def test_a_viewer_may_look_but_not_train_and_a_stranger_sees_nothing(api, api_of, dataset):
    stock(api)
    model = trained(api)
    viewer, stranger = (User.objects.create_user(name) for name in ("viewer", "stranger"))
    dataset.memberships.create(user=viewer, role="viewer")

    assert api_of(viewer).get(model["report"]).status_code == 200
    assert (
        train(api_of(viewer)).status_code == post(api_of(viewer), "models/sugar/promote").status_code == 403
    )
    for address in (model["url"], model["download"], model["report"], f"{model['report']}cases.csv"):
        assert api_of(stranger).get(address).status_code == 404
