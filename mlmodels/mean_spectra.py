"""Mean spectra for a report: of all fruit, and of each class or third of a number's range. Light."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from mlmodels.inputs import Inputs
from mlmodels.manifest import Manifest
from mlmodels.report import MeanSpectra


def mean_spectra(
    manifest: Manifest,
    inputs: Inputs,
    mean: Callable[[Inputs], NDArray[np.floating]] = lambda group: group.spectra.mean(axis=0),
) -> MeanSpectra:
    targets = inputs.targets(manifest.classes)[[rows[0] for rows in inputs.rows_by_case]]
    if manifest.classes:
        names, groups = manifest.classes, targets
    else:
        edges = np.linspace(targets.min(), targets.max(), 4)
        names = [f"{manifest.rounded(edges[n])} to {manifest.rounded(edges[n + 1])}" for n in range(3)]
        groups = np.searchsorted(edges[1:3], targets)
    means = {name: mean(inputs[groups == n]).tolist() for n, name in enumerate(names) if (groups == n).any()}
    return MeanSpectra(overall=mean(inputs).tolist(), groups=means)
