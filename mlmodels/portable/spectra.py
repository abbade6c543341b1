"""The graph of a method on mean spectra."""

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn

from mlmodels.domain import Domain
from mlmodels.portable.graph import Graph, Port

_STEPS = "- Average the fruit's pixels, without glare or saturated ones. A table's row is ready as it is."
_RECIPE = '''\
def answer(spectrum):
    """One fruit's mean spectrum (band,)."""
    return session.run(None, {"spectra": np.float32([spectrum])})[0][0]
'''


class _Precise(nn.Module):
    def __init__(self, predictor: nn.Module) -> None:
        super().__init__()
        self.predictor = predictor

    def forward(self, spectra: Tensor) -> Tensor:
        return self.predictor(spectra.double())


def spectra_graph(predictor: nn.Module, bands: int) -> Graph:
    return Graph(
        _Precise(predictor),
        [Port("spectra", ("batch", bands), "One mean spectrum a row, with no preprocessing.")],
        _STEPS,
        _RECIPE,
        f"answer(np.linspace(0.3, 0.6, {bands}))",
    )


def made_up_spectra(domain: Domain, count: int) -> NDArray[np.float32]:
    """Spectra that vary as the training fruit did, for when none of those is at hand."""
    scores = np.random.default_rng(0).standard_normal((count, len(domain.spreads))) * domain.spreads
    return (domain.centre + scores @ domain.axes.T).astype(np.float32)
