"""Whether a fruit resembles those that a model learned from, judged by its mean spectrum. Light."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Spectra = NDArray[np.floating]

_MOST_COMPONENTS, _FRUIT_A_COMPONENT = 10, 5
_MOST_ROWS = 2000
_FOLDS = 5
# A limit is this far beyond nearly all held-out fruit: an unusual fruit is in, and another instrument is out.
_QUANTILE, _MARGIN = 0.97, 1.5


@dataclass(frozen=True, eq=False)
class Domain:
    """A PCA of mean spectra, with limits on the distance within it (Hotelling's T) and off it (Q)."""

    centre: Floats  # band
    axes: Floats  # band, component
    spreads: Floats  # component
    limits: Floats  # T and Q

    @classmethod
    def of(cls, spectra: Spectra, samples: NDArray[np.integer]) -> "Domain":
        """The limits come from fruit that were left out, since a PCA flatters its own."""
        some = np.random.default_rng(0).permutation(len(spectra))[:_MOST_ROWS]
        spectra, fruit = spectra[some].astype(float), np.unique(samples[some], return_inverse=True)[1]
        count = min(_MOST_COMPONENTS, int(fruit.max() + 1) // _FRUIT_A_COMPONENT, spectra.shape[1] // 2)
        folds = fruit % _FOLDS
        distances = [
            _pca(spectra[folds != fold], count).distances(spectra[folds == fold]) for fold in np.unique(folds)
        ]
        whole = _pca(spectra, count)
        return replace(whole, limits=np.maximum(whole.limits, _limits(distances, int(fruit.max()) + 1)))

    def moved_to(self, spectra: Spectra, samples: NDArray[np.integer]) -> "Domain":
        """The same variety of fruit, as another instrument or season shows it. A few fruit are enough."""
        total, distances = spectra.sum(axis=0, dtype=float), []
        for sample in np.unique(samples):
            own = spectra[samples == sample]
            others = (total - own.sum(axis=0, dtype=float)) / (len(spectra) - len(own))
            distances.append(replace(self, centre=others).distances(own))
        limits = np.maximum(self.limits, _limits(distances, len(distances)))
        return replace(self, centre=total / len(spectra), limits=limits)

    def distances(self, spectra: Spectra) -> Floats:
        centred = spectra - self.centre
        scores = centred @ self.axes
        parts = scores / self.spreads, centred - scores @ self.axes.T
        return np.stack([np.linalg.norm(part, axis=1) for part in parts], axis=1)

    def holds(self, spectra: Spectra) -> NDArray[np.bool_]:
        return np.all(self.distances(spectra) <= self.limits, axis=1)


def _pca(spectra: Spectra, count: int) -> Domain:
    centre = spectra.mean(axis=0)
    centred = spectra - centre
    # A few rounds of subspace iteration find the leading axes at a small part of a full SVD's cost.
    basis = np.random.default_rng(0).standard_normal((len(centre), min(count + 10, *spectra.shape)))
    for _ in range(4):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    _, sizes, turn = np.linalg.svd(centred @ basis, full_matrices=False)
    rounding = 1e-6 * np.linalg.norm(centre) + 1e-30
    spreads = np.maximum(sizes[:count] / np.sqrt(len(spectra)), rounding)
    return Domain(centre, basis @ turn[:count].T, spreads, np.array([1, rounding]))


def _limits(distances: list[Floats], fruit: int) -> Floats:
    # A few fruit show less of what is normal than many do.
    return _MARGIN * (1 + 2 / fruit) * np.quantile(np.concatenate(distances), _QUANTILE, axis=0)
