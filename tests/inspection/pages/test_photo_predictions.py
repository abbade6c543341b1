from datasets.simulator.citrus import CITRUS_PATTERN, simulate_citrus
from inspection.models import Prediction, Sample, Scan
from inspection.services.scan_heat import maps_of
from tests.inspection import trays
from tests.inspection.orchard import created, post, trained
from tests.inspection.sheets import imported, values
from tests.mlmodels.views.grove import QUICK


def photos(seed, folder):
    citrus = simulate_citrus(seed, ("healthy", "late")[seed % 2], side=64, angles=(0, 180))
    return {path.name: path.read_bytes() for path in citrus.write(folder, f"c{seed}")}, citrus.label


def test_one_fruits_photos_are_predicted_corrected_and_run_as_one(api, pages, finish_jobs, tmp_path):
    post(api, "datasets", name="berries", scan_settings={"name_pattern": CITRUS_PATTERN})
    fruit = [photos(seed, tmp_path) for seed in range(12)]
    everything = {name: content for files, _ in fruit for name, content in files.items()}
    trays.post(api, trays.zipped(everything), to="/api/v1/datasets/berries/batches/")
    imported(api, "sample,fly\n" + "".join(f"c{seed},{label}\n" for seed, (_, label) in enumerate(fruit)))
    offered = pages.get("/datasets/berries/train/").context["form"].methods
    assert [one.method.name for one in offered if one.targets != "[]"] == ["cnn_lstm"]
    trained(api, target="fly", method="cnn_lstm", options=QUICK | {"epochs": 2})

    pages.post("/models/sugar/predict/", {"file": trays.parts(photos(20, tmp_path)[0])})
    finish_jobs()
    address = Prediction.objects.get().get_absolute_url()
    assert pages.get(address).text.count('alt="Heat map of fruit 1') == 4
    pages.post(f"{address}correct/1/", {"value": "late", "dataset": "berries"})
    finish_jobs()
    assert (values(api)["c20"], Sample.objects.get(code="c20").observations.count()) == ({"fly": "late"}, 4)

    for scan in Scan.objects.filter(observations__sample__code="c1"):
        asked = created(post(api, "models/sugar/predictions", scan=scan.pk))
        ((box, shown),) = maps_of(Prediction.objects.get(pk=asked["id"]), scan)
        assert (shown["modality"], shown["view"]) == (scan.modality, scan.view)
        assert box == scan.observations.get().fruit().box

    oldest = Scan.objects.first()
    button = f'name="scan" value="{oldest.pk}"'
    assert button not in pages.get("/models/sugar/predict/").text
    assert button in pages.get("/models/sugar/predict/", {"q": oldest.name}).text
    asked = pages.post("/models/sugar/predict/", {"scan": oldest.pk})
    assert asked.url == Prediction.objects.get(scan=oldest).get_absolute_url()
    assert "no longer in this dataset" in pages.post("/models/sugar/predict/", {"scan": 10**6}).text

    run = created(post(api, "models/sugar/runs"))
    assert sorted(one["sample"] for one in api.get(run["results"]).json()["results"]) == sorted(values(api))
