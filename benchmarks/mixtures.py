"""Simulated spectra: mixtures of smooth peaks, with the amount of one as the target."""

import numpy as np

from mlmodels.chemometrics.rows import Rows


def mixtures(count: int, bands: int, seed: int = 0) -> Rows:
    random = np.random.default_rng(seed)
    wavelengths = np.linspace(900, 1700, bands)
    peaks = np.exp(-(((wavelengths - np.linspace(950, 1650, 15)[:, None]) / 45) ** 2))
    amounts = random.uniform(0, 1, (count, len(peaks)))
    spectra = 0.2 + 0.1 * amounts @ peaks + random.normal(0, 0.002, (count, bands))
    targets = 8 + 6 * amounts[:, 4] + random.normal(0, 0.1, count)
    return Rows(spectra, targets, np.arange(count), 0, wavelengths, seed)
