"""The one form that every fitted method on mean spectra takes."""

from collections.abc import Sequence
from typing import Annotated, Any, cast

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, Field, ValidationError
from torch import Tensor, nn

from datasets.problems import InputError
from mlmodels.chemometrics.findings import Findings
from mlmodels.chemometrics.layers import LAYERS, Arrays, Linear, Pick
from mlmodels.chemometrics.operators import Floats, Indices

# Rows worked on at once, which keeps a kernel or a forest small on a whole fruit's pixels.
BLOCK_ROWS = 512

Chain = Sequence[Arrays]


class SpectralPredictor(nn.Module):
    """Calibrated spectra (batch, bands) to values (batch,) or probabilities (batch, classes).

    Each branch is a chain of layers from spectra to scores, with its preprocessing. Their scores are added,
    and for classes `calibration` turns the sum into logits. It works in float64, whatever the input's type.
    """

    def __init__(
        self, branches: Sequence[Chain], calibration: Linear | None, findings: Findings | None = None
    ) -> None:
        super().__init__()
        self.branches = nn.ModuleList(nn.Sequential(*chain) for chain in branches)
        self.calibration = calibration
        self.findings: Findings = findings or {}
        names = {layer: name for name, layer in LAYERS.items()}
        self.config: dict[str, Any] = {
            "branches": [[names[type(layer)] for layer in chain] for chain in branches],
            "classes": calibration is not None,
        }
        self.eval()

    def forward(self, spectra: Tensor) -> Tensor:
        if torch.jit.is_tracing() or spectra.shape[0] <= BLOCK_ROWS:
            return self._answer(spectra)
        return torch.cat([self._answer(block) for block in spectra.split(BLOCK_ROWS)])

    def taking_only(self, bands: Indices, count: int) -> "SpectralPredictor":
        """For a predictor that reads only these ascending `bands` of `count`. The others get stand-ins."""
        spread = np.searchsorted(bands, np.arange(count)).clip(max=len(bands) - 1)
        chains = [[Pick(bands=spread), *branch.children()] for branch in self.branches]
        return SpectralPredictor(cast(list[Chain], chains), self.calibration, self.findings)

    def _answer(self, spectra: Tensor) -> Tensor:
        precise = spectra.double()
        scores = torch.stack([branch(precise) for branch in self.branches]).sum(0)
        answers = scores[:, 0] if self.calibration is None else self.calibration(scores).softmax(1)
        return answers.to(spectra.dtype)


class _Config(BaseModel):
    branches: list[Annotated[list[str], Field(min_length=1, max_length=32)]] = Field(
        min_length=1, max_length=64
    )
    classes: bool


def build(config: dict[str, Any]) -> SpectralPredictor:
    """An empty predictor to load a state into. The config may be a stranger's."""
    try:
        checked = _Config.model_validate(config)
        branches = [[LAYERS[name]() for name in chain] for chain in checked.branches]
    except (ValidationError, KeyError) as error:
        raise InputError(
            "bad_bundle",
            "The bundle describes a model that this version of Brixel does not know. "
            "Download it again, or update Brixel.",
        ) from error
    return SpectralPredictor(branches, Linear() if checked.classes else None)


@torch.no_grad()
def apply(chain: Chain, spectra: NDArray[np.floating]) -> Floats:
    """Runs layers on an array, so that fitting sees exactly what prediction will."""
    layers = nn.Sequential(*chain)
    starts = range(0, len(spectra), BLOCK_ROWS)
    blocks = (np.array(spectra[start : start + BLOCK_ROWS], dtype=np.float64) for start in starts)
    return np.concatenate([layers(torch.from_numpy(block)).numpy() for block in blocks])
