"""The signature that every method on mean spectra shares, written once."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from mlmodels.cases import Progress
from mlmodels.chemometrics.operators import Floats
from mlmodels.chemometrics.predictor import SpectralPredictor
from mlmodels.chemometrics.rows import Rows


class Fit(Protocol):
    def __call__(
        self,
        spectra: NDArray[np.float32],
        targets: NDArray[np.number],
        *,
        samples: NDArray[np.integer],
        class_count: int,
        wavelengths_nm: Floats | None,
        options: Any,
        seed: int,
        progress: Progress,
    ) -> SpectralPredictor: ...


def on_rows(method: Callable[[Rows, Any, Progress], SpectralPredictor]) -> Fit:
    """Lets a method take its arrays as one `Rows`."""

    def fit(
        spectra: NDArray[np.float32],
        targets: NDArray[np.number],
        *,
        samples: NDArray[np.integer],
        class_count: int,
        wavelengths_nm: Floats | None,
        options: Any,
        seed: int,
        progress: Progress,
    ) -> SpectralPredictor:
        return method(Rows(spectra, targets, samples, class_count, wavelengths_nm, seed), options, progress)

    return fit
