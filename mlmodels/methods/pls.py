"""`pls`: partial least squares (Wold, Sjöström and Eriksson, 2001), and PLS-DA for classes."""

import numpy as np

from mlmodels.cases import Progress
from mlmodels.chemometrics.calibration import calibrate_on_folds
from mlmodels.chemometrics.fitting import on_rows
from mlmodels.chemometrics.layers import Linear
from mlmodels.chemometrics.least_squares import FoldProducts, fit_pls
from mlmodels.chemometrics.operators import Floats
from mlmodels.chemometrics.predictor import SpectralPredictor, build
from mlmodels.chemometrics.preprocessing import Fold, Preprocessed
from mlmodels.chemometrics.rows import Rows
from mlmodels.registry.spectra import PlsOptions

__all__ = ["build", "fit"]


@on_rows
def fit(rows: Rows, options: PlsOptions, progress: Progress) -> SpectralPredictor:
    preprocessed = Preprocessed(rows, options, progress)
    features = preprocessed.features
    most = min(options.components or options.max_components, features.shape[1], max(1, len(rows) - 1))
    if preprocessed.learns_only_scale:
        products = FoldProducts(features, rows.responses, rows.folds)
        rmsecv = products.rmsecv(most, standardise=options.standardise)
    else:
        errors = [_held_out(fold, most) - fold.held_out.responses for fold in preprocessed.folds]
        rmsecv = np.sqrt(np.square(np.concatenate(errors, axis=1)).mean((1, 2)))
    components = most if options.components else int(rmsecv.argmin()) + 1
    calibration = None
    if rows.class_count:
        calibration = calibrate_on_folds(preprocessed.folds, lambda fold: _held_out(fold, components)[-1])
    pls = fit_pls(features, rows.responses, components)
    regression = Linear(weight=pls.coefficients(), bias=pls.response_mean - pls.mean @ pls.coefficients())
    findings = preprocessed.findings
    findings["rmsecv_by_components"] = rmsecv.tolist()
    findings["settings"] = {"components": components}
    return SpectralPredictor([[*preprocessed.chain, regression]], calibration, findings)


def _held_out(fold: Fold, components: int) -> Floats:
    pls = fit_pls(fold.training_features, fold.training.responses, components)
    return pls.predictions(fold.held_out_features)
