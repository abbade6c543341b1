"""`auto`: PLS on whichever preprocessing cross-validates best."""

from mlmodels.chemometrics.predictor import SpectralPredictor, build
from mlmodels.methods import pls
from mlmodels.registry.spectra import AutoOptions, PlsOptions

__all__ = ["build", "fit"]


def fit(*arrays: object, options: AutoOptions, **rest: object) -> SpectralPredictor:
    tuned = PlsOptions(**options.model_dump(), scatter="auto", filter="auto")
    return pls.fit(*arrays, options=tuned, **rest)  # type: ignore[arg-type]
