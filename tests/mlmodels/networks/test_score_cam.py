"""Folded Score-CAM against the plain algorithm, which builds every masked image."""

import numpy as np
import pytest
import torch
from torch.nn.functional import interpolate

from benchmarks.speed.score_cam import folded_score_cam, stock_score_cam
from mlmodels.networks.score_cam import ScoreCam
from mlmodels.networks.transformer import Transformer
from mlmodels.registry.cubes import SstnOptions


@pytest.fixture(params=["mean", "mean_and_peak"])
def network(request):
    torch.manual_seed(0)
    options = SstnOptions(side=45, patch=5, width=24, pooling=request.param)
    return Transformer(channels=7, outputs=3, options=options).requires_grad_(False)


@pytest.fixture
def image():
    return torch.randn(45, 45, 7, generator=torch.Generator().manual_seed(1))


def plain_score_cam(network, image, direction, weighting):
    def enlarged(maps, mode="bilinear", corners=False):
        return interpolate(maps[None], image.shape[:2], mode=mode, align_corners=corners)[0]

    def score(masked):
        return network(masked[None])[0] @ direction

    outputs = []
    with network.encoder.register_forward_hook(lambda _, __, tokens: outputs.append(tokens)):
        score(image)
    maps = outputs[0][0].T.reshape(-1, network.grid, network.grid)
    large = enlarged(maps, corners=weighting == "paper")
    low, high = large.amin((1, 2), keepdim=True), large.amax((1, 2), keepdim=True)
    scores = torch.stack([score(image * mask[..., None]) for mask in (large - low) / (high - low)])
    if weighting == "paper":
        weights = scores - score(torch.zeros_like(image))
        return enlarged((weights[:, None, None] * maps).sum(0, keepdim=True).relu())[0]
    weights = 2 * (scores - scores.mean()) / (scores - scores.mean()).abs().sum()
    return (weights[:, None, None] * enlarged((maps - low) / (high - low), "bicubic")).sum(0).relu()


@pytest.mark.parametrize("weighting", ["centred", "paper"])
def test_folding_changes_neither_the_scores_nor_the_map(network, image, weighting):
    cam, direction = ScoreCam(network, image), torch.tensor([1.0, 0, -1])
    expected = plain_score_cam(network, image, direction, weighting)
    assert expected.max() > 0.01
    torch.testing.assert_close(cam.scores, network(image[None])[0])
    torch.testing.assert_close(cam.heat(direction, weighting), expected, atol=1e-3 * expected.max(), rtol=0)


def test_with_softmax_weights_it_draws_what_pytorch_grad_cam_does(network, image):
    expected = stock_score_cam(network, image.permute(2, 0, 1).contiguous())
    np.testing.assert_allclose(folded_score_cam(network, image), expected, atol=1e-3)
