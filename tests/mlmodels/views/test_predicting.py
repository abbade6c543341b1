import io
from functools import cache

import numpy as np
import pytest
from PIL import Image

from benchmarks.labelled_photos import photo_case
from datasets.problems import InputError
from mlmodels.splits import SplitRule
from tests.mlmodels.views.grove import SPOT, VIEWS, fitted, grove, photos, picture, saved, trained

both_fusions = pytest.mark.parametrize("fusion", ["feature", "image"])


@cache
def pretrained(fusion):
    """Random weights learn these fruit too, but their maps mean nothing."""
    options = {"backbone": "mobilenetv2", "weights": "pretrained", "side": 96, "fusion": fusion}
    try:
        return fitted("class", grove("class", 48)[:24], SplitRule(test_fraction=0.1, folds=2), **options)[0]
    except InputError as error:
        if error.code != "weights_unavailable":
            raise
        pytest.skip(error.detail)


def chance(model, views):
    return model.predict_views(views, explain="none").results[0].probabilities["bruised"]


@both_fusions
@pytest.mark.parametrize("spot", [("rgb", "240"), ("xray", "120")])
def test_the_map_and_the_shares_point_at_the_picture_and_place_of_the_damage(fusion, spot):
    model = pretrained(fusion)
    [result] = model.predict_views(photos("spotted", spot=spot)).results
    hottest = max(result.looks, key=lambda look: np.nanmax(look.heat))
    assert (result.value, hottest.scan.modality, hottest.view) == ("bruised", *spot)
    row, column = np.unravel_index(np.nanargmax(hottest.heat), hottest.heat.shape)
    assert abs(row + hottest.fruit.box.top - SPOT[0].start - 4) <= 8
    assert abs(column + hottest.fruit.box.left - SPOT[1].start - 4) <= 8
    for name, expected in zip(("modality_shares", "view_shares"), spot, strict=True):
        shares = result.details[name]
        assert (max(shares, key=shares.get), sum(shares.values())) == (expected, pytest.approx(1))


def test_a_sound_fruit_stays_calm_and_its_sheet_has_a_row_for_each_modality():
    files = {}
    answer = (
        trained()[0].predict_views(photos("sound")).export(lambda name, data: files.setdefault(name, data))
    )
    maps = answer["results"][0]["heatmaps"]
    assert [(one["modality"], one["view"]) for one in maps] == [
        (m, v) for m in ("rgb", "xray") for v in VIEWS
    ]
    assert all(one["found_nothing"] for one in maps)
    width, height = Image.open(io.BytesIO(answer["overlay"])).size
    assert (width // 288, height // 288) == (3, 2)


@both_fusions
def test_neither_upload_order_nor_the_first_side_nor_the_way_of_turning_matters(fusion):
    model, views = trained(fusion=fusion)[0], photos("turned", spot=("rgb", "0"))
    expected = chance(model, views)
    assert chance(model, views[::-1]) == expected
    for turn in (lambda angle: (angle + 120) % 360, lambda angle: -angle):
        renamed = [(f"{turn(int(view))}deg", path) for view, path in views]
        assert chance(model, renamed) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("fusion", "lost"), [("feature", ["xray"]), ("image", ["rgb", "xray"])])
def test_a_missing_view_is_masked_and_reported(fusion, lost):
    prediction = trained(fusion=fusion)[0].predict_views(photos("short", spot=("xray", "0"))[:-1])
    [result] = prediction.results
    assert (result.value, result.in_domain, len(result.looks)) == ("bruised", True, 6 - len(lost))
    assert result.details["missing_views"] == [{"view": "240", "modality": name} for name in lost]
    assert "X-ray of view 240" in prediction.warnings[0].detail


def test_a_missing_modality_is_refused():
    model, views = trained()[0], photos("blind")
    for ask in (lambda: model.predict_views(views[:3]), lambda: model.predict(views[0][1])):
        with pytest.raises(InputError, match="X-ray") as refusal:
            ask()
        assert refusal.value.code == "missing_modality"


def test_a_sideways_photo_and_an_xray_of_any_depth_get_the_upright_answer(tmp_path):
    model, views = trained()[0], photos("phone", spot=("rgb", "0"))
    [expected], exif = model.predict_views(views).results, Image.Exif()
    exif[274] = 6
    Image.open(views[0][1]).transpose(Image.Transpose.ROTATE_90).save(tmp_path / "sideways.png", exif=exif)
    dim = np.asarray(Image.open(views[3][1])) // 20 + 5000  # 8 bits of this would hold a dozen shades
    Image.fromarray(dim).save(tmp_path / "dim.tif")
    views[0], views[3] = ("0", tmp_path / "sideways.png"), ("0", tmp_path / "dim.tif")
    [result] = model.predict_views(views).results
    assert result.probabilities == pytest.approx(expected.probabilities, abs=0.01)
    np.testing.assert_allclose(result.heat, expected.heat, atol=0.05 * np.nanmax(expected.heat))


def test_a_model_of_single_views_finds_a_defect_in_any_of_several():
    random = np.random.default_rng(0)

    def one(name, spot):
        return saved(picture("rgb", random, spot=spot), f"single-{name}.png")

    cases = [photo_case(f"S{n}", ("sound", "bruised")[n % 2], [("", one(n, n % 2))]) for n in range(16)]
    model, clean, spotted = fitted("class", cases)[0], one("clean", False), one("spotted", True)
    alone = model.predict(spotted)
    assert (alone.results[0].value, alone.warnings) == ("bruised", [])
    together = chance(model, [("a", clean), ("b", spotted), ("c", clean)])
    assert together == pytest.approx(alone.results[0].probabilities["bruised"], abs=1e-4)
    assert chance(model, [("a", clean), ("b", clean)]) < 0.5
