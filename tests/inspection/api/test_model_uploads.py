import io
import json
import pickle
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import safetensors.numpy

from inspection.models import Attribute, Model, StoredFile
from tests.inspection.orchard import created, post, refused, spectra_table, stock, trained
from tests.inspection.trays import parts, zipped
from tests.inspection.trays import post as send

TABLE = {"new.csv": spectra_table(3, seed=9).encode()}


def downloaded(api, ref):
    with zipfile.ZipFile(io.BytesIO(api.get(f"/api/v1/models/{ref}/download/").getvalue())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def upload(api, members, **fields):
    return send(api, zipped(members, "sugar-1.zip"), to="/api/v1/datasets/line/models/", **fields)


def predicted(api, ref):
    answer = created(send(api, TABLE, to=f"/api/v1/models/{ref}/predictions/"))
    return answer["model"], [result["value"] for result in answer["results"]]


def with_manifest(members, **changes):
    return members | {"manifest.json": json.dumps(json.loads(members["manifest.json"]) | changes)}


@pytest.fixture
def bundle(api):
    stock(api)
    assert trained(api)["warnings"] == []
    post(api, "datasets", name="line")
    return downloaded(api, "sugar")


def test_a_moved_model_answers_alike_and_only_its_weights_are_believed(api, bundle):
    foreign = {"model.onnx": b"other code", "README.md": b"Run setup.py", "setup.py": b"print()"}
    moved = created(upload(api, bundle | foreign, name="moved"))
    assert (moved["ref"], moved["live"], moved["uploaded"], moved["report"]) == ("moved@1", True, True, None)
    assert moved["metrics"] == api.get("/api/v1/models/sugar/").json()["metrics"]
    assert predicted(api, "moved")[1] == predicted(api, "sugar")[1]
    again = downloaded(api, "moved")
    assert again.keys() == bundle.keys() >= {"model.onnx", "coefficients.csv"}
    assert again["model.onnx"] == bundle["model.onnx"]
    assert again["README.md"] == bundle["README.md"].replace(b"sugar@1", b"moved@1")
    assert not Model.objects.filter(upload__isnull=False).exists()


def test_a_bundle_from_before_onnx_gains_it_even_zipped_in_a_folder(api, bundle):
    earlier = {f"sugar/{name}": bundle[name] for name in ("manifest.json", "weights.safetensors")}
    assert refused(upload(api, earlier), 409)["code"] == "name_taken"
    created(upload(api, earlier, name="moved"))
    assert downloaded(api, "moved")["model.onnx"] == bundle["model.onnx"]


def test_a_damaged_or_newer_bundle_is_refused_and_leaves_nothing(api, bundle):
    files, whole = StoredFile.objects.count(), zipped(bundle)["scan.zip"]
    place = whole.index(bundle["weights.safetensors"]) + len(bundle["weights.safetensors"]) - 9
    for content in b"no zip", whole[:-40], whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]:
        refusal = refused(send(api, {"sugar-1.zip": content}, to="/api/v1/datasets/line/models/"))
        assert (refusal["code"], refusal["detail"].split()[0]) == ("bad_bundle", "sugar-1.zip")
    for changes, code in (
        ({"format_version": 2}, "newer_bundle"),
        ({"method": "os.system"}, "unknown_method"),
        ({"options": {"later": 1}}, "bad_bundle"),
        ({"name": "a\0b"}, "bad_bundle"),
        ({"metrics": {"rmsep": float("nan")}}, "bad_bundle"),
    ):
        assert refused(upload(api, with_manifest(bundle, **changes), name="moved"))["code"] == code
    assert (StoredFile.objects.count(), Model.objects.count()) == (files, 1)
    assert not Attribute.objects.filter(dataset__name="line").exists()


def test_weights_that_are_no_plain_arrays_never_go_live(api, bundle):
    pickled = pickle.dumps(safetensors.numpy.load(bundle["weights.safetensors"]))
    refusal = refused(upload(api, bundle | {"weights.safetensors": pickled}, name="moved"))
    assert (refusal["code"], refusal["detail"].split()[0]) == ("bad_bundle", "sugar-1.zip")
    assert refused(api.get("/api/v1/models/moved/download/"), 409)["code"] == "model_not_ready"
    assert not Model.objects.filter(upload__isnull=False).exists()


def test_the_form_uploads_and_the_models_pages_need_no_training_set(api, pages, bundle, finish_jobs):
    address = "/datasets/line/models/upload/"
    assert address in pages.get("/datasets/line/models/").text
    assert "not a sound Brixel bundle" in pages.post(address, {"file": parts(TABLE)}, follow=True).text
    assert (
        pages.post(address, {"file": parts(zipped(bundle)), "name": "moved"})["Location"]
        == "/models/moved@1/"
    )
    finish_jobs()
    assert "as its bundle states them" in pages.get("/models/moved/").text
    for page in ("predict", "evaluate", "correct", "labels-changed"):
        assert pages.get(f"/models/moved/{page}/").status_code == 200
    assert all(pages.get(f"/datasets/line/{page}").status_code == 200 for page in ("", "models/"))

    stock(api, "line", spectra_table(12, seed=3, bias=2))
    before = created(post(api, "models/moved/evaluations", dataset="line"))["metrics"]["test"]
    after = created(post(api, "models/moved/corrections", dataset="line"))["metrics"]["test"]
    assert before["rmse"] > 1.5 > 0.5 > after["rmse"]


def test_promoting_and_rolling_back_hold_from_the_next_request_and_drop_none(api, api_of, user, bundle):
    trained(api, method="svm")
    values = dict(predicted(api, f"sugar@{version}") for version in (1, 2))
    assert not np.allclose(*values.values(), rtol=1e-6)

    def keep_asking(client):
        return [predicted(client, "sugar") for _ in range(8)]

    with ThreadPoolExecutor(3) as pool:
        askers = [pool.submit(keep_asking, api_of(user)) for _ in range(3)]
        for version in (2, 1) * 4:
            assert post(api, f"models/sugar@{version}/promote").status_code == 200
            assert predicted(api, "sugar")[0] == f"sugar@{version}"
    assert all(found == values[ref] for asker in askers for ref, found in asker.result())
