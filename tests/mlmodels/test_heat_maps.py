import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageFont

from datasets.fonts import font_for
from mlmodels.accepts import Alignment
from mlmodels.framing import Frame
from tests.mlmodels.orchard import ROUND, crop_of, crops_in, flesh, orchard, trained, tray_of


def exported(prediction):
    files = {}
    return prediction.export(lambda name, content: files.setdefault(name, content) and name), files


def coloured_share(png):
    """Of the picture above the colour bar."""
    pixels = np.asarray(Image.open(io.BytesIO(png)), int)[:-54]
    return np.mean(np.ptp(pixels, axis=2) > 40)


@pytest.mark.parametrize("method", ["pls", "auto"])
def test_a_model_of_mean_spectra_maps_the_brix_of_each_pixel(method, tmp_path):
    brix = np.linspace(8, 11, 16)[:, None] + np.linspace(0, 1, 12)
    spectra = np.array([[flesh(np.random.default_rng(4), value, 0) for value in row] for row in brix])
    prediction = trained(method, "number")[0].predict(
        tray_of([crop_of(spectra, np.random.default_rng(0))], tmp_path)
    )
    [result] = prediction.results
    assert prediction.heatmap == "pixel_map"
    assert np.nanmean(result.heat) == pytest.approx(result.value, abs=0.1)
    assert np.nanmean(np.abs(result.heat - brix)) < 0.3


@pytest.mark.parametrize("method", ["pls", "sstn"])
def test_a_sound_fruit_looks_calm_beside_a_damaged_one(method, tmp_path):
    prediction = trained(method, "class")[0].predict(tray_of(crops_in(orchard("class", 2, seed=1)), tmp_path))
    answer, files = exported(prediction)
    assert [result["value"] for result in answer["results"]] == ["sound", "bruised"]
    sound, bruised = (result["heatmaps"][0] for result in answer["results"])
    assert coloured_share(files[sound["image"]]) == 0
    # These fruit are bruised all over, so Score-CAM may light any part of one.
    least = 0.1 if method == "pls" else 0.02
    assert coloured_share(files[bruised["image"]]) > least
    assert coloured_share(files[answer["overlay"]]) > least / 5
    values = np.load(io.BytesIO(files[bruised["values"]]))
    assert values.dtype == np.float32
    np.testing.assert_array_equal(values, prediction.results[1].heat)


def test_an_empty_tray_has_an_overlay_a_warning_and_no_results(tmp_path):
    answer, files = exported(trained("sstn", "class")[0].predict(tray_of([], tmp_path)))
    assert answer["results"] == []
    assert "no_fruit" in [warning["code"] for warning in answer["warnings"]]
    assert list(files) == ["overlay.png"]


@pytest.mark.parametrize(
    "frame", [Frame(12, True), Frame(40, True), Frame(40, False), Frame(12, False, False)], ids=str
)
def test_a_map_comes_back_from_the_square_to_the_pixels_that_it_describes(frame):
    ramp = (np.arange(16)[:, None] + 2 * np.arange(12)).astype(np.float32)
    crop = replace(crops_in(orchard("class", 1))[0], values=ramp[..., None])
    pixels, inside = frame.fit(crop, Alignment())
    square = np.zeros(inside.shape, np.float32)
    square[inside] = pixels[:, 0]
    restored = frame.restore(square, inside, ROUND)
    np.testing.assert_allclose(restored[4:-4, 3:-3], ramp[4:-4, 3:-3], atol=0.2)


def test_a_class_with_accents_is_written_in_letters_and_not_in_boxes():
    try:
        ImageFont.truetype("DejaVuSans.ttf")
    except OSError:
        pytest.skip("DejaVu is not installed")
    font = font_for("Fäule, гниль", 16)
    assert len({bytes(font.getmask(letter)) for letter in "äгнь"}) == 4
