"""Score-CAM for one fruit, against pytorch-grad-cam on the same network, both with its softmax weights."""

import contextlib
import io
import tempfile
from pathlib import Path

import numpy as np
import torch
from pytorch_grad_cam import ScoreCAM
from torch import Tensor, nn

from benchmarks.harness import Timing, side_by_side
from benchmarks.labelled_fruit import DEFECT, quietly, simulated_cases
from mlmodels.cases import TrainingSet
from mlmodels.families.crops import CropsModel
from mlmodels.framing import Square
from mlmodels.networks.score_cam import FoldedScoreCam
from mlmodels.networks.transformer import Transformer
from mlmodels.training import train


class StockTransformer(nn.Module):
    """The same weights in the usual form: channels first, and patches embedded by a convolution."""

    def __init__(self, network: Transformer) -> None:
        super().__init__()
        self.network = network
        kernels = network.embedding.weight.unflatten(1, (network.patch, network.patch, -1))
        self.kernels = nn.Parameter(kernels.permute(0, 3, 1, 2).contiguous(), requires_grad=False)

    def forward(self, images: Tensor) -> Tensor:
        embedded = nn.functional.conv2d(images, self.kernels, stride=self.network.patch)
        return self.network.score(self.network.encode(embedded.flatten(2).transpose(1, 2)))


def stock_score_cam(network: Transformer, planes: Tensor) -> np.ndarray:
    """The map of the likeliest class for one image (channel, side, side), stretched to 0..1."""

    def as_maps(tokens: Tensor) -> Tensor:
        return tokens.transpose(1, 2).unflatten(2, (network.grid, network.grid)).contiguous()

    with (
        ScoreCAM(StockTransformer(network), [network.encoder], reshape_transform=as_maps) as cam,
        contextlib.redirect_stderr(io.StringIO()),  # its progress bar
    ):
        return cam(planes[None], targets=None)[0]


@torch.no_grad()
def folded_score_cam(network: Transformer, image: Tensor) -> np.ndarray:
    cam = FoldedScoreCam(network, image)
    heat = cam.heat(torch.eye(len(cam.scores)).to(image)[cam.scores.argmax()], "softmax").cpu().numpy()
    return (heat - heat.min()) / np.ptp(heat)


def measure() -> list[Timing]:
    with tempfile.TemporaryDirectory() as folder:
        cases = list(simulated_cases(range(2), Path(folder)))
        training_set = TrainingSet(DEFECT, cases, dict.fromkeys((case.sample for case in cases), "train"))
        paper, default, evidence = (
            _trained(training_set, method, preset)
            for method, preset in (("sstn", "paper"), ("sstn", "default"), ("evidence", "default"))
        )
    return [
        _timing(*paper, 20),
        _timing(*default, None),
        *(_against_paper(*one, *paper) for one in (default, evidence)),
    ]


def _trained(training_set: TrainingSet, method: str, preset: str) -> tuple[CropsModel, Square]:
    model, _ = train(training_set, method, {"preset": preset, "epochs": 2}, quietly)
    inputs = model.read(training_set.cases[:1], model.method, model.options, model.manifest.accepts, quietly)
    return model, next(iter(inputs.items))


def _against_paper(model: CropsModel, square: Square, paper: CropsModel, its_square: Square) -> Timing:
    """A default must be no slower, from calibrated pixels to the answer and its own map."""
    return side_by_side(
        f"Answer and map, default {model.method.name} against paper",
        lambda: model.look_at(square, model.heatmap(None)),
        lambda: paper.look_at(its_square, "score_cam"),
        target=1,
    )


def _timing(model: CropsModel, square: Square, target: float | None) -> Timing:
    network, image = model.predictor.network, model.predictor.features(square)
    planes = image.permute(2, 0, 1).contiguous()
    np.testing.assert_allclose(folded_score_cam(network, image), stock_score_cam(network, planes), atol=2e-3)
    return side_by_side(
        f"Score-CAM for one fruit, sstn {model.options.preset}",
        lambda: folded_score_cam(network, image),
        lambda: stock_score_cam(network, planes),
        target=target,
    )
