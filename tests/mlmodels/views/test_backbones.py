import pytest
import torch

from mlmodels.views.backbones import Backbone, stock_network


@pytest.mark.parametrize("whole", [False, True])
def test_a_channels_slope_is_the_gradient_summed_over_its_map(whole):
    torch.manual_seed(0)
    cnn = Backbone("squeezenet", stock_network("squeezenet"), modalities=1, whole=whole).eval()
    maps = [one.detach().requires_grad_() for one in cnn.maps(torch.rand(2, 3, 48, 64))]
    slope = torch.randn(2, cnn.width)
    gradients = torch.autograd.grad(cnn.pooled(maps), maps, slope)
    for found, gradient in zip(cnn.channel_slopes(maps[-2:], slope), gradients[-2:], strict=True):
        torch.testing.assert_close(found, gradient.sum((2, 3)), atol=1e-4, rtol=1e-4)
