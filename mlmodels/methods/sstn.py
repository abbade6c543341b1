"""`sstn`: a spectral-spatial transformer.

After Zhao and others (2025), doi 10.3964/j.issn.1000-0593(2025)05-1310-09.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, Field
from torch import Tensor, nn

from datasets.limits import MAX_BANDS
from mlmodels.cases import Progress
from mlmodels.device import best_device, device_of
from mlmodels.framing import Frame, Square, Squares
from mlmodels.networks.descent import Examples, descend
from mlmodels.networks.features import PixelFeatures
from mlmodels.networks.score_cam import ScoreCam
from mlmodels.networks.transformer import Transformer
from mlmodels.registry.cubes import SstnOptions
from mlmodels.shelf import Shelf
from mlmodels.split_rule import MAX_CLASSES


class _Config(BaseModel):
    bands: int = Field(ge=1, le=MAX_BANDS)
    class_count: int = Field(ge=0, le=MAX_CLASSES)
    options: SstnOptions


class Sstn(nn.Module):
    """One fruit's square to its number, or its probabilities."""

    centre: Tensor
    spread: Tensor

    def __init__(self, config: _Config) -> None:
        super().__init__()
        self.config, self.options, self.class_count = config.model_dump(), config.options, config.class_count
        self.findings: dict[str, Any] = {}
        snv = self.options.preprocessing == "snv"
        self.features = PixelFeatures(config.bands, self.options.components, snv=snv)
        self.network = Transformer(self.features.channels, max(1, config.class_count), self.options)
        self.register_buffer("centre", torch.zeros((), dtype=torch.float64))
        self.register_buffer("spread", torch.ones((), dtype=torch.float64))

    def forward(self, square: Square) -> Tensor:
        return self._output(self.network(self.features(square)[None])[0])

    def explain(self, square: Square, sound: int | None) -> tuple[Tensor, Tensor]:
        """The output, and its Score-CAM map (side, side)."""
        cam = ScoreCam(self.network, self.features(square))
        return self._output(cam.scores), cam.heat(self._direction(cam.scores, sound), self.options.score_cam)

    def preprocessed(self, square: Square) -> Tensor:
        return self.features.correct(square)[0].mean(0)

    def importance(self, square: Square, sound: int | None) -> Tensor:
        """For each band: the score's gradient times how far the fruit's pixels vary there."""
        corrected, aside = self.features.correct(square)
        with torch.enable_grad():
            channels = self.features.standardise(corrected.requires_grad_(), aside)
            scores = self.network(self.features.lay_out(channels, square)[None])[0]
            [gradient] = torch.autograd.grad(scores @ self._direction(scores.detach(), sound), corrected)
        return (gradient.abs().sum(0) * corrected.std(0, correction=0)).detach()

    def examples(self, squares: Squares, targets: NDArray[np.number], sound: int | None) -> Examples:
        images = Shelf()
        for square in squares:
            images.append(self.features(square).cpu().numpy())
        wanted = torch.from_numpy(targets).to(device_of(self))
        if not self.class_count:
            standard = ((wanted - self.centre) / self.spread).float()[:, None]
            return Examples(images, standard, standard.new_zeros(1))
        each = torch.eye(self.class_count, device=wanted.device)
        return Examples(images, each[wanted], each.mean(0) if sound is None else each[sound])

    def _output(self, scores: Tensor) -> Tensor:
        return scores.double().softmax(0) if self.class_count else self.centre + self.spread * scores[0]

    def _direction(self, scores: Tensor, sound: int | None) -> Tensor:
        """What a map explains: the likeliest defect against sound, or else the answer against the others."""
        if not self.class_count:
            return torch.ones_like(scores)
        each = torch.eye(len(scores), device=scores.device)
        if sound is None:
            return each[scores.argmax()] - 1 / len(scores)
        return each[scores.masked_fill(each[sound].bool(), -torch.inf).argmax()] - each[sound]


def frame(options: SstnOptions) -> Frame:
    return Frame(options.side, options.enlarge, turnable=options.augment)


def build(config: dict[str, Any]) -> Sstn:
    """An empty predictor to load a state into. It has no storage, so no config can fill the memory."""
    with torch.device("meta"):
        return Sstn(_Config.model_validate(config))


def fit(
    squares: Squares,
    targets: NDArray[np.number],
    *,
    watched: tuple[Squares, NDArray[np.number]] | None,
    class_count: int,
    sound: int | None,
    wavelengths_nm: NDArray[np.float64] | None,
    options: SstnOptions,
    seed: int,
    progress: Progress,
) -> Sstn:
    bands = next(iter(squares)).pixels.shape[1]
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        predictor = Sstn(_Config(bands=bands, class_count=class_count, options=options)).to(best_device())
    if not class_count:
        predictor.centre.fill_(float(targets.mean()))
        predictor.spread.fill_(float(targets.std()) or 1)
    usual = squares if sound is None else squares[np.flatnonzero(targets == sound)]
    predictor.features.fit(squares, usual, wavelengths_nm, seed)
    curves = descend(
        predictor.network,
        predictor.examples(squares, targets, sound),
        watched and predictor.examples(*watched, sound),
        options,
        np.random.default_rng(seed),
        progress,
    )
    steps = ["SNV" if predictor.features.snv else "first derivative, vector normalisation"]
    steps += [f"{predictor.features.components} MNF components"] * bool(options.components)
    predictor.findings = {
        "curves": curves,
        "preprocessing": ", ".join(steps),
        "settings": {"epochs": len(curves["epochs"])},
    }
    return predictor
