import json
import pickle
import zipfile

import numpy as np
import pytest
import safetensors.numpy

import mlmodels
from datasets.problems import InputError
from mlmodels.bundle_zip import CARD, MANIFEST, WEIGHTS
from tests.mlmodels.orchard import trained


@pytest.fixture(params=["pls", "sstn"])
def bundle(request, tmp_path):
    trained(request.param, "class")[0].save(tmp_path / "model.zip", name="<b>trial</b>")
    return tmp_path / "model.zip"


def rewrite(bundle, name, change):
    with zipfile.ZipFile(bundle) as archive:
        parts = {member: archive.read(member) for member in archive.namelist()}
    parts[name] = change(parts[name])
    with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in parts.items():
            if content is not None:
                archive.writestr(member, content)


def manifest(**changes):
    return MANIFEST, lambda content: json.dumps(json.loads(content) | changes)


def weights(part, change):
    def changed(content):
        arrays = safetensors.numpy.load(content)
        name = max((name for name in arrays if name.startswith(part)), key=lambda name: arrays[name].size)
        return safetensors.numpy.save(arrays | {name: np.ascontiguousarray(change(arrays[name]))})

    return WEIGHTS, changed


DAMAGE = {
    "no manifest": (MANIFEST, lambda _: None),
    "no weights": (WEIGHTS, lambda _: None),
    "half a manifest": (MANIFEST, lambda content: content[:200]),
    "a list for a manifest": (MANIFEST, lambda _: "[]"),
    "a huge manifest": (MANIFEST, lambda content: content + b" " * 2**24),
    "half the weights": (WEIGHTS, lambda content: content[: len(content) // 2]),
    "pickled weights": (WEIGHTS, lambda content: pickle.dumps(safetensors.numpy.load(content))),
    "NaN weights": weights("predictor", lambda array: array * np.nan),
    "short weights": weights("predictor", lambda array: array[:-1]),
    "short domain": weights("domain", lambda array: array[:-1]),
    "a class too many": manifest(classes=["bruised", "sound", "rotten"]),
    "other bands": manifest(accepts={"bands": 3, "wavelengths_nm": None, "units": None}),
    "no architecture": manifest(architecture={}),
    "bad scan settings": manifest(scan_settings={"tray_grid": "many"}),
    "an upside-down scale": manifest(heat_scale=[1, 0]),
}


def refusal(path):
    with pytest.raises(InputError) as raised:
        mlmodels.load(path)
    return raised.value


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_malformed_bundle_is_refused_by_name(bundle, damage):
    rewrite(bundle, *DAMAGE[damage])
    assert refusal(bundle).code == "bad_bundle"
    assert "model.zip" in refusal(bundle).detail


def test_a_download_that_was_cut_short_or_corrupted_is_refused(bundle):
    whole = bundle.read_bytes()
    middle = whole.index(CARD.encode()) - 100
    for content in (b"", whole[:-30], whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]):
        bundle.write_bytes(content)
        assert refusal(bundle).code == "bad_bundle"


@pytest.mark.parametrize(
    ("change", "code"), [({"format_version": 99}, "newer_bundle"), ({"method": "oracle"}, "unknown_method")]
)
def test_a_bundle_from_a_later_brixel_is_not_called_damaged(bundle, change, code):
    rewrite(bundle, *manifest(**change))
    assert refusal(bundle).code == code


def test_a_missing_bundle_is_called_missing(tmp_path):
    assert refusal(tmp_path / "model.zip").code == "file_not_found"


def test_a_bundle_that_was_zipped_again_without_its_card_still_loads(bundle):
    rewrite(bundle, CARD, lambda _: None)
    assert mlmodels.load(bundle).manifest.classes == ["bruised", "sound"]


def test_the_card_states_the_input_and_figures_and_keeps_a_name_as_text(bundle):
    card = zipfile.Path(bundle, CARD).read_text(encoding="utf-8")
    assert card.startswith(r"# \<b\>trial\</b\>")
    assert "24 bands from 1000 to 1460 nm, as reflectance" in card
    assert "| Test | 20 |" in card
