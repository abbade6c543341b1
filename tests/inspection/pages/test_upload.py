import io

import numpy as np
import pytest
import tifffile
from django.urls import reverse

from inspection.models import Scan
from inspection.services.batches import plan
from tests.inspection.trays import morning, parts, zipped

UPLOAD = "/datasets/berries/upload/"


def test_the_plain_form_takes_a_zip_of_many_scans(pages, dataset, finish_jobs):
    form = {"file": parts(zipped(morning(2), "gala.zip")), "share_references": "on", "view": "top"}
    assert pages.post(UPLOAD, form).text.count('class="outcome"') == 2
    finish_jobs()
    assert list(Scan.objects.values_list("view", "calibration__units")) == [("top", "reflectance")] * 2


def test_each_days_scans_get_that_days_white():
    stems = [f"{day}/{stem}" for day in ("mon", "tue") for stem in ("a", "b", "white_reference")]
    names = [f"{stem}.{kind}" for stem in stems for kind in ("hdr", "raw")]
    assert not any(one.has_references for one in plan(names, share_references=False).captures)
    for capture in plan(names, share_references=True).captures:
        assert capture.files[2] in {f"{capture.name[:3]}/white_reference.{kind}" for kind in ("hdr", "raw")}


def test_the_preview_shows_the_codes_that_numbering_puts_in_place_of_the_patterns(pages, dataset):
    form = {"names": "4_front.npy", "name_pattern": "{sample}_{view}", "number_trays": "on"}
    assert "<code>4_front-1, …</code>" in pages.post(reverse("upload-plan", args=["berries"]), form).text


@pytest.mark.parametrize(("name", "shape", "bands"), [("{}", (5, 8, 9), [5] * 4), ("img_{}", (8, 9), [4])])
def test_the_contents_of_numbered_tiffs_tell_scans_from_bands(pages, dataset, name, shape, bands):
    files = {f"{name.format(number)}.tif": io.BytesIO() for number in range(4)}
    for number, file in enumerate(files.values()):
        tifffile.imwrite(file, np.full(shape, number, np.uint16))
    pages.post(UPLOAD, {"file": parts(zipped({name: file.getvalue() for name, file in files.items()}))})
    assert list(Scan.objects.values_list("bands", flat=True)) == bands
