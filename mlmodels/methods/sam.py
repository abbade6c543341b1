"""`sam`: the spectral angle mapper (Kruse and others, 1993). The class mean at the least angle wins."""

import numpy as np

from mlmodels.cases import Progress
from mlmodels.chemometrics.calibration import calibrate_on_folds
from mlmodels.chemometrics.fitting import on_rows
from mlmodels.chemometrics.layers import TINY, Angles
from mlmodels.chemometrics.operators import Floats
from mlmodels.chemometrics.predictor import SpectralPredictor, apply, build
from mlmodels.chemometrics.preprocessing import Fold, Preprocessed
from mlmodels.chemometrics.rows import Rows
from mlmodels.registry.spectra import SamOptions

__all__ = ["build", "fit"]


@on_rows
def fit(rows: Rows, options: SamOptions, progress: Progress) -> SpectralPredictor:
    preprocessed = Preprocessed(rows, options, progress, centre=options.standardise)
    limit = options.max_angle or np.pi

    def held_out(fold: Fold) -> Floats:
        return apply([angles(fold.training_features, fold.training, limit)], fold.held_out_features)

    calibration = calibrate_on_folds(preprocessed.folds, held_out, keep_order=True)
    chain = [*preprocessed.chain, angles(preprocessed.features, rows, limit)]
    return SpectralPredictor([chain], calibration, preprocessed.findings)


def angles(features: Floats, rows: Rows, limit: float) -> Angles:
    sums = features.T @ rows.responses
    return Angles(references=sums / np.linalg.norm(sums, axis=0).clip(TINY), limit=limit)
