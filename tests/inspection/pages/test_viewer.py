import io

import numpy as np
import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from inspection.models import Region
from inspection.services import viewing
from tests.inspection.api.test_regions import lesion, png
from tests.inspection.trays import contents, only, tray, uploaded


@pytest.fixture
def page(api, dataset):
    return f"/datasets/berries/scans/{uploaded(api, samples='auto')['id']}/"


def tile(pages, page, layer, level=0, row=0, column=0, **query):
    response = pages.get(
        f"{page}view/tile/", {"layer": layer, "level": level, "row": row, "column": column, **query}
    )
    assert response.status_code == 200, response.json()
    return np.asarray(Image.open(io.BytesIO(response.content)))


def test_spectra_bands_and_saturation_are_those_of_the_scan(pages, page):
    fruit = tray().fruit[4]
    truth, box = tray().crop(fruit).values, fruit.box
    at = {"x": box.left + 20, "y": box.top + 11, "side": 1}
    assert pages.get(f"{page}view/spectrum/", at).json()["values"] == pytest.approx(truth[11, 20], abs=1e-3)

    viewing._renderer._running[0].kill()  # as when it has been idle
    shades = tile(pages, page, "bands", planes=7, on_fruit=True)[box.rows, box.columns]
    unclipped = fruit.mask & (shades > 0) & (shades < 255)
    assert np.corrcoef(shades[unclipped], truth[..., 7][unclipped])[0, 1] > 0.999
    saturated = tray().raw.max(axis=1) == tray().raw.max()
    assert np.array_equal(tile(pages, page, "saturation")[..., 3] > 0, saturated)
    assert pages.get(f"{page}view/tile/?layer=bands&level=0&row=0&column=0&planes=24").status_code == 400


def test_a_bruise_shows_better_in_the_mnf_components_than_in_colour(pages, api, dataset):
    options = {"rows": 1, "columns": 3, "bands": 64, "classes": ("bruised", "healthy", "healthy")}
    page = f"/datasets/berries/scans/{uploaded(api, contents(**options))['id']}/"
    fruit = tray(**options).fruit[0]

    def contrast(plane):
        own = plane[fruit.box.rows, fruit.box.columns].astype(float)
        sound = own[fruit.mask & ~fruit.defect_mask & ~fruit.calyx_mask]
        return abs(np.median(own[fruit.defect_mask]) - np.median(sound)) / np.subtract(
            *np.percentile(sound, (75, 25))
        )

    in_colour = max(map(contrast, np.moveaxis(tile(pages, page, "natural"), 2, 0)))
    in_mnf = max(contrast(tile(pages, page, "mnf", planes=at, without_shading=True)) for at in range(5))
    assert in_mnf > 2 * in_colour


def test_a_photo_and_its_regions_are_cut_into_the_same_tiles(pages, api, dataset):
    photo = np.random.default_rng(0).integers(0, 256, (300, 530, 3), np.uint8)
    page = f"/datasets/berries/scans/{uploaded(api, {'apple.png': png(photo)})['id']}/"
    assert np.array_equal(tile(pages, page, "natural", row=1, column=2), photo[256:, 512:])
    mask = photo[..., 0] > 200
    form = {"file": SimpleUploadedFile("m.png", png(mask)), "attribute": "defect", "classes": "white = rot"}
    assert pages.post(f"{page}masks/", form).status_code == 302
    assert np.array_equal(
        tile(pages, page, "regions", 1, attribute="defect")[..., 3] > 0, mask[1::2, 1:512:2]
    )


def test_masks_that_cannot_be_used_say_why_and_keep_the_form(pages, page):
    def files(*names):
        return [SimpleUploadedFile(name, png(lesion())) for name in names]

    refused = pages.post(
        f"{page}masks/", {"file": files("m.png"), "attribute": "decay", "classes": "red = rot"}
    )
    assert "value 255 (240 pixels)" in refused.context["form"].errors["classes"][0]
    assert 'value="decay"' in refused.text
    form = {"file": files("tray_mask.png", "other.png"), "attribute": "decay", "classes": '{"255": "rot"}'}
    many = pages.post("/datasets/berries/masks/", form).text
    assert "1 mask is saved" in many
    assert "other.png is named after no scan" in many
    assert Region.objects.get().pixels == 240


def test_the_grid_and_the_panel_are_set_from_a_scan(pages, api, dataset, finish_jobs):
    scan = uploaded(api, only(contents(empty_cups=(2,)), "tray"))
    page = f"/datasets/berries/scans/{scan['id']}/"
    pages.post(f"{page}grid/", {"rows": 2, "columns": 3})
    finish_jobs()
    assert [one["position"] for one in api.get(scan["url"]).json()["observations"]] == [1, 3, 4, 5, 6]
    pages.post(f"{page}panel/", {"box": '{"top": 1, "left": 2, "height": 3, "width": 4}'})
    dataset.refresh_from_db()
    assert dataset.scan_settings["white_panel"] == {"top": 1, "left": 2, "height": 3, "width": 4}


def test_a_viewer_sees_the_scan_and_no_tools(pages, page, dataset):
    eve = User.objects.create_user("eve")
    dataset.memberships.create(user=eve, role="viewer")
    pages.force_login(eve, "django.contrib.auth.backends.ModelBackend")
    assert tile(pages, page, "natural").shape == (124, 190, 3)
    assert "Rectangle" not in pages.get(page).text
