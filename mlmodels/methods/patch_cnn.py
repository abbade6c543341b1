"""`patch_cnn`: a convolutional network that classifies patches of a cube or a colour photo.

After Wu, Miao, Huang and Yang (Shanxi Agricultural University), on slight bruises of nectarines.
"""

import math
from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
import torch
from pydantic import BaseModel, Field
from torch import Tensor, nn
from torch.nn import functional

from datasets.preview import colour_bands
from datasets.problems import InputError
from mlmodels.cases import Progress
from mlmodels.chemometrics.layers import Linear
from mlmodels.chemometrics.rows import part
from mlmodels.device import best_device, device_of
from mlmodels.framing import Frame
from mlmodels.networks.descent import Examples, Plan, descend
from mlmodels.pixelwise.front import FEWEST_BANDS, Front, fit_front
from mlmodels.pixelwise.patch_networks import ContextNetwork, StudyNetwork
from mlmodels.pixelwise.patches import Sheet, lone_patches, patches_in_context
from mlmodels.pixelwise.surface import Floats, Markings, Mask, Surface
from mlmodels.pixelwise.verdict import harmless
from mlmodels.registry.regions import PatchCnnOptions

_PIXELS = 8000
_STEPS = {"colour": 700, "spectra": 200, "study": 1500}
_MOST_EPOCHS = 60
_LARGEST_SIDE = 128
_MOST_DEVIATIONS = 20.0


class _Config(BaseModel):
    network: Literal["context", "study"]
    snv: bool
    channels: int = Field(ge=1, le=32)
    classes: int = Field(ge=2, le=127)
    side: int = Field(ge=32, le=512, multiple_of=32)
    patch: int = Field(ge=16, le=128, multiple_of=16)


class PatchCnn(nn.Module):
    """Squares of calibrated pixels (fruit, side, side, band) to probabilities (fruit, class, side, side)."""

    def __init__(self, config: _Config, front: Front) -> None:
        super().__init__()
        self.front, self.config = front, config.model_dump()
        self.frame = Frame(side=config.side, enlarge=True, turnable=False)
        self.network = (
            StudyNetwork(config.channels, config.classes, config.patch)
            if config.network == "study"
            else ContextNetwork(config.channels, config.classes)
        )
        self.findings: dict[str, Any] = {}

    def forward(self, squares: Tensor, masks: Tensor) -> Tensor:
        features = self.front(squares.flatten(0, 2)).float().clamp(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
        features = features.view(-1, self.frame.side, self.frame.side, self.config["channels"])
        return self._probabilities((features * masks[..., None]).permute(0, 3, 1, 2))

    @torch.no_grad()
    def look(self, surface: Surface) -> Floats:
        """(class, height, width): each pixel's probabilities."""
        features, inside = self.square(surface)
        planes = self._probabilities(features[None].to(device_of(self)))[0].cpu().numpy()
        return np.nan_to_num([self.frame.restore(plane, inside, surface.mask) for plane in planes])

    def square(self, surface: Surface) -> tuple[Tensor, Mask]:
        """The features (channel, side, side), which are zero off the fruit, and where the fruit is."""
        pixels, inside = self.frame.fit(surface.crop, surface.alignment)
        features = self.front.quickly(pixels).T.clamp(-_MOST_DEVIATIONS, _MOST_DEVIATIONS).cpu()
        return _laid_out(features, inside), inside

    def _probabilities(self, features: Tensor) -> Tensor:
        """A pixel of the fruit is no background, whatever its patches mostly show."""
        grid = self.network(features)[:, : self.config["classes"]].softmax(1)
        if self.config["network"] == "study":  # a quarter of a patch takes the mean of the patches over it
            grid = functional.avg_pool2d(functional.pad(grid, (1, 1, 1, 1), "replicate"), 2, 1)
        return functional.interpolate(grid, self.frame.side, mode="bilinear")


def build(config: dict[str, Any]) -> PatchCnn:
    checked = _Config.model_validate(config)
    return PatchCnn(checked, Front(checked.snv))


def fit(
    markings: Markings, options: PatchCnnOptions, progress: Progress, watched: Markings | None = None
) -> PatchCnn:
    front, findings = _front(markings, options, progress)
    usual_size = np.median([one.size for one in markings.fruit])
    config = _Config(
        network=options.network,
        snv=front.snv is not None,
        channels=len(front.axes.bias),
        classes=len(markings.classes),
        side=options.side or min(_LARGEST_SIDE, 32 * math.ceil(usual_size / 32)),
        patch=options.patch,
    )
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(options.seed)
        cnn = PatchCnn(config, front).to(best_device())
    study, colour = options.network == "study", "mnf" not in findings

    def examples(some: Markings, progress: Progress) -> Examples:
        sheets = _sheets(cnn, some, progress)
        if not study:
            return patches_in_context(sheets, cnn.network, config.classes, colour)
        sound = None if markings.sound is None else markings.classes[markings.sound]
        fine = torch.from_numpy(harmless(markings.classes, sound) | (sound is None))
        return lone_patches(sheets, cnn.network, options.patch, fine)

    training = examples(markings, part(progress, 0, 0.1))
    if torch.count_nonzero(training.wanted[:, : config.classes].sum(0)) < 2:
        raise InputError(
            "regions_too_small",
            f"The regions are too small to fill patches of {options.patch} pixels in two classes. "
            "Mark larger regions, lower patch, or use the default network.",
        )
    plotted = watched and examples(watched, part(progress, 0.1, 0.1))
    steps = _STEPS["study" if study else "colour" if colour else "spectra"]
    plan = Plan(
        epochs=options.epochs
        or min(_MOST_EPOCHS, math.ceil(steps * options.batch_size / len(training.wanted))),
        seed=options.seed,
        batch=options.batch_size,
        early_stop=options.early_stopping,
        plain=study,
    )
    weights, rate = cnn.network.parameters(), options.learning_rate
    optimiser = torch.optim.SGD(weights, rate) if study else torch.optim.AdamW(weights, rate, fused=True)
    plotted = plotted if plotted and len(plotted.wanted) else None
    curves = descend(cnn.network, optimiser, training, plotted, plan, part(progress, 0.1, 1))
    cnn.findings = findings | {"curves": curves, "settings": {"side": config.side, "epochs": plan.epochs}}
    return cnn


def _front(markings: Markings, options: PatchCnnOptions, progress: Progress) -> tuple[Front, dict[str, Any]]:
    rows, low_pass = markings.pixels(_PIXELS)
    bands = rows.spectra.shape[1]
    if options.network == "context" and bands >= FEWEST_BANDS:
        return fit_front(
            rows,
            low_pass,
            scatter=options.scatter,
            selection="none",
            components=options.components,
            discriminant=True,
            progress=progress,
        )
    study = options.network == "study"
    shown = colour_bands(bands, markings.wavelengths_nm) if study else np.arange(bands)
    values = rows.spectra[:, shown].astype(float)
    # Zero is the background: white in the study, and else the usual colour.
    zero = np.full(len(shown), np.quantile(values, 0.999)) if study else values.mean(0)
    unit = (abs(zero[0]) / 2 if study else values.std()) or 1
    pick = Linear(weight=np.eye(bands)[:, shown], bias=-zero)
    scale = Linear(weight=np.eye(len(shown)) / unit, bias=np.zeros(len(shown)))
    return Front(False, pick, scale), {"preprocessing": f"{len(shown)} bands as colours"}


def _sheets(cnn: PatchCnn, markings: Markings, progress: Progress) -> Iterator[Sheet]:
    samples = np.unique([one.sample for one in markings.fruit], return_inverse=True)[1]
    for done, (sample, one) in enumerate(zip(samples, markings.fruit, strict=True)):
        progress(done / len(samples), "Cutting patches")
        surface, regions = one.surface(), one.regions()
        nothing = np.zeros_like(surface.mask)
        planes = np.stack([regions.get(name, nothing) for name in markings.classes], 2).astype(np.float32)
        marks = Surface.of(planes, surface.mask)
        shares, inside = cnn.frame.fit(marks.crop, marks.alignment)
        marked = _laid_out(torch.from_numpy(shares), inside)
        yield Sheet(int(sample), cnn.square(surface)[0], marked, torch.from_numpy(inside))


def _laid_out(values: Tensor, inside: Mask) -> Tensor:
    square = values.new_zeros(*inside.shape, values.shape[1])
    square[torch.from_numpy(inside)] = values
    return square.permute(2, 0, 1)
