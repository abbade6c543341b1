"""A GPU changes how long a model takes, and nothing else. The other tests use it too, where there is one."""

import numpy as np
import pytest
import torch

import mlmodels
from mlmodels.checkpoints import checkpoints_in
from mlmodels.networks import resuming
from mlmodels.registry import METHODS
from tests.mlmodels import orchard
from tests.mlmodels.networks.test_descent import Crash, crash_at
from tests.mlmodels.views import grove

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

NETWORKS = [
    *((method, {}) for method in ("evidence", "sstn", "cnn2d", "cbam", "patch_cnn")),
    ("patch_cnn", {"network": "study", "patch": 16, "side": 32}),
    ("cnn_lstm", {}),
    ("cnn_lstm", {"fusion": "image"}),
    ("cnn_lstm", {"backbone": "mobilenetv2", "fine_tune": True, "epochs": 2}),
    ("cnn_lstm", {"backbone": "resnet18", "preset": "paper", "epochs": 2, "side": 64}),
    ("cnn_lstm", {"backbone": "googlenet", "fine_tune": True, "epochs": 2, "side": 64}),
]


def fitted(method, options):
    if method == "cnn_lstm":
        return grove.fitted("class", grove.grove("class", 12), **options)[0]
    return orchard.fitted(method, "class", orchard.orchard("class", 24), **options)[0]


def looks(model, explain, folder):
    if model.method.takes == "views":
        prediction = model.predict_views(grove.photos("new", spot=("rgb", "0")), explain=explain)
    else:
        tray = orchard.tray_of(orchard.crops_in(orchard.orchard("class", 4, seed=1)), folder)
        prediction = model.predict(tray, explain=explain, wavelengths=True)
    return [look for result in prediction.results for look in result.looks]


@pytest.mark.parametrize(("method", "options"), NETWORKS, ids=str)
def test_a_network_from_the_gpu_answers_alike_on_a_cpu(method, options, tmp_path, monkeypatch):
    on_gpu = fitted(method, options)
    assert all(array.is_cuda for array in on_gpu.predictor.state_dict().values())
    assert on_gpu.save(tmp_path / "model.zip", name="trial") == []
    with monkeypatch.context() as without_gpu:
        without_gpu.setattr(torch.cuda, "is_available", lambda: False)
        on_cpu = mlmodels.load(tmp_path / "model.zip")
    assert not any(array.is_cuda for array in on_cpu.predictor.state_dict().values())
    for explain in ("none", *METHODS[method].heatmaps):
        for ours, theirs in zip(*(looks(one, explain, tmp_path) for one in (on_gpu, on_cpu)), strict=True):
            np.testing.assert_allclose(ours.output, theirs.output, atol=2e-5)
            if explain != "none":
                np.testing.assert_allclose(ours.heat, theirs.heat, atol=1e-5 + 2e-3 * np.nanmax(theirs.heat))


@pytest.mark.parametrize(("method", "options"), NETWORKS, ids=str)
def test_the_same_seed_gives_the_same_network_even_after_a_crash(method, options, tmp_path, monkeypatch):
    monkeypatch.setattr(resuming, "SECONDS_BETWEEN_SAVES", 0)
    with checkpoints_in(tmp_path), pytest.raises(Crash):
        fitted(method, options | {"progress": crash_at("Final fit: epoch 2 ")})
    with checkpoints_in(tmp_path):
        resumed = fitted(method, options).predictor.state_dict()
    torch.testing.assert_close(resumed, fitted(method, options).predictor.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize("method", ["pls", "random_forest", "stacking"])
def test_a_method_that_is_no_network_leaves_the_gpu_alone(method):
    assert all(array.is_cpu for array in fitted(method, {}).predictor.state_dict().values())
