"""The minimum noise fraction transform: Green, Berman, Switzer and Craig, IEEE TGRS 26, 1988."""

import numpy as np
import scipy.linalg
import torch
from torch import Tensor

from mlmodels.chemometrics.layers import TINY

_NOISE_FLOOR = 1e-4  # of the mean noise, so that a band that never varies is not blown up


def mnf(spectra: Tensor, differences: Tensor, count: int) -> Tensor:
    """The directions with most signal for their noise, where noise is what neighbours do not share."""
    centred = spectra - spectra.mean(0)
    signal, noise = ((rows.T @ rows).double().cpu().numpy() / len(rows) for rows in (centred, differences))
    floor = _NOISE_FLOOR * np.trace(noise) / len(noise) + 1e-6 * (np.trace(noise) + np.trace(signal)) + TINY
    last = len(noise) - 1
    _, directions = scipy.linalg.eigh(
        signal, (noise + floor * np.eye(len(noise))) / 2, subset_by_index=(last - count + 1, last)
    )
    return torch.from_numpy(directions[:, ::-1].copy())
