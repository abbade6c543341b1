"""Which wavelengths decided one answer, as a result's JSON. Light."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.problems import InputError
from mlmodels.registry import Method

_MOST_PEAKS, _LEAST_HEIGHT = 5, 0.3
_PEAKS_APART = 0.04  # of the spectrum


def deciding_bands(effects: NDArray[np.floating], wavelengths_nm: list[float] | None) -> dict[str, Any]:
    """`effects` say how far each band moved the answer."""
    weights, reach = effects / (effects.max() or 1), round(_PEAKS_APART * len(effects))
    peaks: list[int] = []
    for band in np.argsort(-weights, kind="stable").tolist():
        highest_around = weights[band] == weights[max(0, band - reach) : band + reach + 1].max()
        if (
            highest_around
            and weights[band] >= _LEAST_HEIGHT
            and all(abs(band - one) > reach for one in peaks)
        ):
            peaks.append(band)
    return {
        "peaks": [
            {
                "band": band + 1,
                "nm": wavelengths_nm and wavelengths_nm[band],
                "weight": round(float(weights[band]), 3),
            }
            for band in peaks[:_MOST_PEAKS]
        ],
        "weights": weights.astype(float).round(3).tolist(),
    }


def no_deciding_bands(method: Method) -> InputError:
    return InputError(
        "unsupported_explanation",
        f"This {method.name} model cannot say which wavelengths decided an answer. Leave out wavelengths.",
    )
