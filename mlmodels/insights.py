"""What a finished model shows about itself: the bands that matter, mean spectra and the range of its heat."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray

from mlmodels.device import best_device
from mlmodels.inputs import Inputs
from mlmodels.model import Model
from mlmodels.report import MeanSpectra

_PROBES, _WINDOWS = 24, 120
_HEAT_PROBES = 40


def importance(model: Model, inputs: Inputs) -> list[float]:
    """For each band, how far the answers depend on it. The largest is 1."""
    some = inputs.some(_PROBES)
    if some.squares is None:
        effect = _effect_of_swapping(model, some.spectra)
    else:
        effects = [model.predictor.importance(square, model.manifest.sound_index) for square in some.squares]
        effect = torch.stack(effects).mean(0).double().cpu().numpy()
    return (effect / (effect.max() or 1)).round(4).tolist()


def _effect_of_swapping(model: Model, spectra: NDArray[np.float32]) -> NDArray[np.float64]:
    """Gives each spectrum another's values around one band. It fades in, or a derivative would see steps."""
    bands = np.arange(spectra.shape[1])
    centres = np.linspace(0, bands[-1], min(len(bands), _WINDOWS))
    before, difference = model.outputs(spectra), np.roll(spectra, 1, axis=0) - spectra
    windows = (np.interp(bands, centres, peak) for peak in np.eye(len(centres)))
    changes = [np.abs(model.outputs(spectra + window * difference) - before).mean() for window in windows]
    return np.interp(bands, centres, changes)


def heat_scale(model: Model, inputs: Inputs) -> tuple[float, float]:
    """One scale for all of a model's maps. A typical defect reaches its top."""
    manifest = model.manifest
    if inputs.squares is None:
        if manifest.classes:
            return 0, 1
        low, high = np.quantile(inputs.targets([]), [0, 1])
        return float(low), float(high)
    marked = inputs[np.array([case.label != manifest.sound_class for case in inputs.cases])]
    peaks = []
    for square in marked.some(_HEAT_PROBES).squares or ():
        _, heat = model.look_at(square, explain=True)
        assert heat is not None
        peaks.append(heat[square.inside].max())
    return 0, float(np.quantile(peaks, 0.4) or max(peaks) or 1)


def spectra_before(model: Model, inputs: Inputs) -> MeanSpectra:
    return _group_means(model, inputs, lambda group: group.spectra.mean(axis=0))


def spectra_after(model: Model, inputs: Inputs) -> MeanSpectra | None:
    if inputs.squares is None:
        return _corrected_spectra(model, inputs)

    def mean(group: Inputs) -> NDArray[np.floating]:
        spectra = [model.predictor.preprocessed(square) for square in group.some(_PROBES).squares or ()]
        return torch.stack(spectra).mean(0).cpu().numpy()

    return _group_means(model, inputs, mean)


def _corrected_spectra(model: Model, inputs: Inputs) -> MeanSpectra | None:
    if not (count := model.predictor.findings.get("correcting_layers")):
        return None
    layers = model.predictor.branches[0][:count]

    def mean(group: Inputs) -> NDArray[np.floating]:
        spectra = torch.from_numpy(group.spectra).to(best_device(), torch.float64)
        return np.asarray(layers(spectra).mean(0).cpu())

    return _group_means(model, inputs, mean)


def _group_means(model: Model, inputs: Inputs, mean: Callable[[Inputs], NDArray[np.floating]]) -> MeanSpectra:
    manifest = model.manifest
    targets = inputs.targets(manifest.classes)
    if manifest.classes:
        names, groups = manifest.classes, targets
    else:
        edges = np.linspace(targets.min(), targets.max(), 4)
        names = [f"{manifest.rounded(edges[n])} to {manifest.rounded(edges[n + 1])}" for n in range(3)]
        groups = np.searchsorted(edges[1:3], targets)
    means = {name: mean(inputs[groups == n]).tolist() for n, name in enumerate(names) if (groups == n).any()}
    return MeanSpectra(overall=mean(inputs).tolist(), groups=means)
