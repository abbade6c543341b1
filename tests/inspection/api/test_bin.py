import pytest
from django.contrib.auth.models import User

from inspection.models import Dataset, Deletion, Model, Observation, Sample, Scan, StoredFile, TrainingSet
from tests.inspection.orchard import created, post, refused, sides, spectra_table, stock, trained
from tests.inspection.sheets import ROOT, downloaded, imported, listed, values
from tests.inspection.trays import codes, contents, labelled_trays, uploaded

BIN = "/api/v1/bin/"


def entries(api):
    return {entry["name"]: entry for entry in api.get(BIN).json()["results"]}


def restore(api, name):
    return api.post(f"{entries(api)[name]['url']}restore/")


def emptied(api):
    return api.post(f"{BIN}empty/").json()["notes"]


def delete(api, url):
    assert api.delete(url).status_code == 204
    assert api.get(url).status_code == 404


def sample_url(api, code):
    return listed(api, "samples", sample=code)[0]["url"]


def test_a_scan_is_hidden_everywhere_and_comes_back_as_it_was(api, dataset):
    scan = uploaded(api, samples="a,b,c,d,e,f")
    imported(api, "sample,brix\na,9\n")
    delete(api, scan["url"])
    assert (listed(api, "scans"), listed(api, "observations"), listed(api, "spectra")) == ([], [], [])
    assert values(api) == {"a": {"brix": 9}}
    assert api.get(scan["observations"][0]["mask"]).status_code == 404

    assert restore(api, "tray").json() == {"notes": []}
    assert (api.get(scan["url"]).json(), entries(api)) == (scan, {})
    assert list(values(api)) == list("abcdef")


def test_deleted_pixels_can_be_uploaded_again_and_emptying_keeps_their_files(api, dataset):
    delete(api, uploaded(api, samples="a,b,c,d,e,f")["url"])
    again = uploaded(api, samples="f,e,d,c,b,a")
    assert refused(restore(api, "tray"), 409)["code"] == "duplicate_scan"
    assert emptied(api) == []
    assert (Scan.everything.count(), Sample.everything.count()) == (1, 6)
    assert contents()["tray.hdr"] in downloaded(api, f"{again['url']}download/")


@pytest.mark.parametrize("order", [("b", "tray"), ("tray", "b")])
def test_a_sample_and_its_tray_come_back_in_either_order(api, dataset, finish_jobs, order):
    scan = uploaded(api, samples="a,b,c,d,e,f", attributes='{"batch": "north"}')
    delete(api, sample_url(api, "b"))
    assert codes(api.post(f"{scan['url']}segment/").json()) == list("acdef")
    assert len(listed(api, "labels")) == 5
    delete(api, scan["url"])
    for name in order:
        restore(api, name)
    finish_jobs()
    assert codes(api.get(scan["url"]).json()) == list("abcdef")
    assert len(listed(api, "labels")) == 6


def test_a_sample_takes_along_the_scans_that_show_only_it(api, dataset):
    uploaded(api, contents("lone", rows=1, columns=1), samples="k")
    delete(api, sample_url(api, "k"))
    assert listed(api, "scans") == []
    emptied(api)
    assert (Observation.objects.count(), StoredFile.objects.count()) == (0, 0)


def test_a_deleted_sample_is_not_trained_on_frees_its_code_and_keeps_its_side(api):
    stock(api)
    first = trained(api)
    side = sides(api, first)
    delete(api, sample_url(api, "f07"))
    assert b"f07" not in downloaded(api, f"{ROOT}/labels/", format="csv")
    assert api.get(first["url"]).json()["labels_changed"] == ["f07"]
    trained(api)
    assert not Model.objects.get(version=2).training_set.cases.filter(sample_code="f07").exists()
    assert emptied(api) == ["The sample f07 stays in the bin, since it is needed by sugar@1."]

    imported(api, "sample,Brix\nf07,1\n")
    assert "now f07-restored" in restore(api, "f07").json()["notes"][0]
    assert values(api, sample="f07") == {"f07": {"Brix": 1}}
    assert str(sides(api, first)).replace("f07-restored", "f07") == str(side)


def test_versions_are_deleted_without_changing_what_scripts_get(api):
    stock(api)
    first, second = trained(api), trained(api)
    assert refused(api.delete(first["url"]), 409)["code"] == "model_live"
    delete(api, second["url"])
    assert emptied(api) == []
    assert (trained(api)["version"], TrainingSet.objects.count()) == (3, 2)

    delete(api, "/api/v1/models/sugar/")
    assert api.get("/api/v1/models/").json()["count"] == 0
    assert trained(api, target="taste")["version"] == 1
    assert restore(api, "sugar").json()["notes"] == [
        "The name sugar is in use again, so it is now sugar-restored."
    ]
    assert api.get("/api/v1/models/sugar-restored/").json()["version"] == 1


def test_a_comparison_keeps_its_ranks_when_a_candidate_goes(api):
    stock(api)
    candidates = [{"method": "pls", "options": {"components": count}} for count in (1, 2, 3)]
    made = created(post(api, "comparisons", dataset="berries", target="Brix", candidates=candidates))
    gone = Model.objects.filter(name__live__isnull=False).order_by("version")
    gone = next(model for model in gone if not model.live)
    rest = [one for one in made["candidates"] if gone.ref not in str(one)]
    delete(api, f"/api/v1/models/{gone.ref}/")
    assert api.get(made["url"]).json()["candidates"] == rest
    assert emptied(api) == []
    assert (api.get(made["url"]).json()["candidates"], len(rest)) == (rest, 2)


def test_a_whole_study_frees_its_names_comes_back_and_leaves_nothing_behind(api, dataset, api_of):
    trays, sheet = labelled_trays(3)
    scan, *_ = [uploaded(api, files, samples=names) for files, names in trays]
    imported(api, sheet)
    trained(api, target="brix")
    created(post(api, "comparisons", dataset="berries", target="brix", candidates=[{"method": "pls"}] * 2))
    prediction = created(post(api, "models/sugar/predictions", scan=scan["id"]))
    created(post(api, f"predictions/{prediction['id']}/corrections", value=9))
    created(post(api, "models/sugar/runs"))
    created(post(api, "models/sugar/evaluations", dataset="berries"))
    region = {"attribute": "spot", "polygons": [{"class": "rot", "points": [[1, 1], [9, 1], [9, 9]]}]}
    created(api.post(f"{scan['url']}regions/", region, format="json"))
    delete(api, scan["url"])
    assert refused(api.delete(entries(api)["tray1"]["url"]), 409)["code"] == "still_needed"

    editor = api_of(dataset.memberships.create(user=User.objects.create_user("ed"), role="editor").user)
    assert editor.delete(f"{ROOT}/").status_code == 403
    assert editor.delete(entries(editor)["tray1"]["url"]).status_code == 403
    delete(api, f"{ROOT}/")
    assert (list(entries(api)), entries(editor)) == (["berries"], {})
    assert {api.get(url).status_code for url in (prediction["url"], "/api/v1/models/sugar/")} == {404}

    created(post(api, "datasets", name="berries"))
    restore(api, "berries")
    assert api.get("/api/v1/models/sugar/").json()["dataset"] == "berries-restored"
    delete(api, "/api/v1/datasets/berries-restored/")
    assert emptied(api) == []
    assert (Dataset.everything.count(), Deletion.objects.count(), StoredFile.objects.count()) == (1, 0, 0)


def test_a_dataset_stays_while_another_datasets_model_was_corrected_by_it(api):
    stock(api)
    stock(api, "autumn", spectra_table(seed=1, prefix="g", bias=1))
    trained(api)
    corrected = created(post(api, "models/sugar/corrections", dataset="autumn"))
    delete(api, "/api/v1/datasets/autumn/")
    assert len(emptied(api)) == 1
    assert api.get(f"{corrected['url']}download/").status_code == 200
    delete(api, corrected["url"])
    assert emptied(api) == []
