"""Score-CAM and Grad-CAM on each kind of network, against pytorch-grad-cam."""

import numpy as np
import pytest
import torch
from pytorch_grad_cam import GradCAM, ScoreCAM
from pytorch_grad_cam.utils.model_targets import ClassifierOutputTarget
from torch import nn

from mlmodels.methods.cbam import BlockAttention
from mlmodels.methods.evidence import PixelScorer
from mlmodels.networks.convolutional import Convolutional
from mlmodels.networks.grad_cam import grad_cam
from mlmodels.networks.score_cam import ScoreCam
from mlmodels.networks.transformer import Transformer
from mlmodels.registry.cubes import CnnOptions, SstnOptions

NETWORKS = {
    "cnn2d": lambda: Convolutional(7, 3, CnnOptions(preset="paper", side=45), nn.Identity()),
    "cbam": lambda: Convolutional(7, 3, CnnOptions(side=45, width=12), BlockAttention(12)),
    "sstn": lambda: Transformer(7, 3, SstnOptions(side=45, patch=5, width=24)),
    "evidence": lambda: PixelScorer(7, 3, sound=0, width=10),
}


class Stock(nn.Module):
    """Channels first, with a layer to hook."""

    def __init__(self, network):
        super().__init__()
        self.network, self.layer = network, nn.Identity()

    def forward(self, planes):
        images = planes.permute(0, 2, 3, 1)
        return self.network.from_maps(self.layer(self.network.maps(images).contiguous()), images)


@pytest.fixture(params=NETWORKS)
def network(request):
    torch.manual_seed(0)
    return NETWORKS[request.param]().eval()


@pytest.fixture
def image():
    return 3 * torch.randn(45, 45, 7, generator=torch.Generator().manual_seed(1))


def stock_maps(kind, network, image):
    model = Stock(network)
    with kind(model, [model.layer]) as cam:
        return np.array(
            [cam(image.permute(2, 0, 1)[None], [ClassifierOutputTarget(one)])[0] for one in (1, 2)]
        )


def stretched(heat):
    return ((heat - heat.min()) / (heat.max() - heat.min() + 1e-7)).numpy()


def test_grad_cam_draws_what_pytorch_grad_cam_does(network, image):
    expected, maps = stock_maps(GradCAM, network, image), network.maps(image[None])
    [scores] = network.from_maps(maps, image[None])
    assert expected.max() > 0.9
    found = [stretched(grad_cam(maps, scores[one], (45, 45))[0]) for one in (1, 2)]
    np.testing.assert_allclose(found, expected, atol=5e-3)


@torch.no_grad()
def test_score_cam_draws_what_pytorch_grad_cam_does(network, image):
    found = [stretched(ScoreCam(network, image).heat(torch.eye(3)[one], "softmax")) for one in (1, 2)]
    np.testing.assert_allclose(found, stock_maps(ScoreCAM, network, image), atol=2e-3)


@torch.no_grad()
def test_score_cam_holds_one_large_masked_cube_at_a_time():
    network, sizes = Convolutional(80, 2, CnnOptions(side=60, width=8), nn.Identity()).eval(), []
    network.register_forward_pre_hook(lambda _, given: sizes.append(len(given[0])))
    ScoreCam(network, torch.randn(60, 60, 80)).heat(torch.ones(2), "centred")
    assert sizes == [1] * 8
