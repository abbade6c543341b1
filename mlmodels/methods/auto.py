"""`auto`: Brixel's own method. It averages Gaussian processes over many preprocessings, by their evidence."""

from dataclasses import replace

import numpy as np

from mlmodels.cases import Progress
from mlmodels.chemometrics.band_selection import select_bands
from mlmodels.chemometrics.calibration import calibrate
from mlmodels.chemometrics.correction import Correction
from mlmodels.chemometrics.ensemble import Ensemble, Search
from mlmodels.chemometrics.findings import Findings
from mlmodels.chemometrics.fitting import on_rows
from mlmodels.chemometrics.predictor import SpectralPredictor, apply, build
from mlmodels.chemometrics.rows import FOLDS, Rows, part
from mlmodels.chemometrics.versions import Version, corrected_versions, narrowed_versions, plain_versions
from mlmodels.registry.spectra import AutoOptions

__all__ = ["build", "fit"]

MEMBERS = 16
# On thousands of rows a member takes seconds to fit, and the best one or two get nearly all the weight.
MANY_ROWS, MEMBERS_ON_MANY_ROWS = 3000, 6
NARROWED = 8
MOST_ROWS_A_FRUIT = 40
OUTLYING = 1.5  # standard deviations of the residuals
HARMLESS = 0.4  # standard deviations of the labels


@on_rows
def fit(rows: Rows, options: AutoOptions, progress: Progress) -> SpectralPredictor:
    rows = rows.at_most(len(rows), per_fruit=MOST_ROWS_A_FRUIT)
    refit = bool(rows.class_count) and options.selection != "none"
    ensemble, findings = _ensemble(rows, options, part(progress, 0, 1 / (1 + FOLDS * refit)))
    scores = ensemble.held_out
    if refit:  # leaving a fruit out does not undo its part in choosing the bands
        for done, (training, held_out) in enumerate(rows.splits(), 1):
            inner, _ = _ensemble(
                training, options, part(progress, done / (1 + FOLDS), (done + 1) / (1 + FOLDS))
            )
            scores[held_out] = sum(apply(branch, rows.spectra[held_out]) for branch in inner.branches)
    return SpectralPredictor(
        ensemble.branches, calibrate(scores, rows) if rows.class_count else None, findings
    )


def _ensemble(rows: Rows, options: AutoOptions, progress: Progress) -> tuple[Ensemble, Findings]:
    given = Correction(np.arange(rows.spectra.shape[1]), options.absorbance)
    findings = Findings()
    if options.selection == "none":
        versions = list(corrected_versions(given, rows.wavelengths_nm))
    else:
        kept, findings = select_bands(rows, given.fit(rows), given.bands, options, part(progress, 0, 0.1))
        findings["reads_only_selected_bands"] = True
        versions = plain_versions(replace(given, bands=given.bands[kept]))
    if not rows.class_count:
        rows = _with_outlying_labels_pulled_in(rows, versions[1::9], part(progress, 0.1, 0.2))
    search = Search(rows)
    search.add(versions, part(progress, 0.2, 0.5))
    if options.selection == "none":
        narrowed = (half for version in search.best_versions(NARROWED) for half in narrowed_versions(version))
        search.add(narrowed, part(progress, 0.5, 0.75))
    size = MEMBERS if len(rows) < MANY_ROWS else MEMBERS_ON_MANY_ROWS
    ensemble = search.ensemble(size, part(progress, 0.75, 1))
    findings["members"] = sorted(ensemble.members, key=lambda member: -member["weight"])
    findings["preprocessing"] = findings["members"][0]["preprocessing"]
    return ensemble, findings


def _with_outlying_labels_pulled_in(rows: Rows, versions: list[Version], progress: Progress) -> Rows:
    """Huber's pseudo-observations, so that one mistyped reading cannot bend the whole model."""
    labels = rows.responses[:, 0]
    for done in range(2):  # a wild label spoils the first pilot too
        pilot = Search(rows)
        pilot.add(versions, part(progress, done / 2, done / 2))
        expected = pilot.ensemble(3, part(progress, done / 2, (done + 1) / 2)).held_out[:, 0]
        spread = np.quantile(np.abs(labels - expected), 0.9) / 1.645
        limit = max(OUTLYING * spread, HARMLESS * rows.responses.std())
        rows = replace(rows, targets=labels.clip(expected - limit, expected + limit))
    return rows
