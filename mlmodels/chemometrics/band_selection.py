"""Chooses a few bands by CARS, SPA, their union or the mean spectrum's extrema."""

from dataclasses import replace

import numpy as np

from mlmodels.cases import Progress
from mlmodels.chemometrics.cars import cars
from mlmodels.chemometrics.extrema import extrema
from mlmodels.chemometrics.findings import Findings
from mlmodels.chemometrics.operators import Indices
from mlmodels.chemometrics.predictor import Chain, apply
from mlmodels.chemometrics.rows import Rows, part
from mlmodels.chemometrics.spa import spa
from mlmodels.registry.spectra import BandOptions

MOST_ROWS = 4000


def select_bands(
    rows: Rows, corrected: Chain, bands: Indices, options: BandOptions, progress: Progress
) -> tuple[Indices, Findings]:
    """Positions among `bands`, which are the bands that the `corrected` chain puts out."""
    rows = rows.at_most(MOST_ROWS)
    rows = replace(rows, spectra=apply(corrected, rows.spectra))
    cap = options.max_bands
    findings = Findings()
    match options.selection:
        case "cars":
            kept, findings["cars"] = cars(rows, runs=options.cars_runs, max_bands=cap, progress=progress)
        case "spa":
            kept, findings["spa"] = spa(rows, max_bands=cap, progress=progress)
        case "union":
            half = cap and max(2, cap // 2)
            kept, findings["cars"] = cars(
                rows, runs=options.cars_runs, max_bands=half, progress=part(progress, 0, 0.5)
            )
            if cap != len(kept):
                more, findings["spa"] = spa(
                    rows, max_bands=cap and cap - len(kept), progress=part(progress, 0.5, 1)
                )
                kept = np.union1d(kept, more)
        case _:
            kept = extrema(rows.spectra.mean(0, dtype=np.float64), cap)
    findings["selected_bands"] = bands[kept].tolist()
    if rows.wavelengths_nm is not None:
        findings["selected_nm"] = rows.wavelengths_nm[bands[kept]].tolist()
    return kept, findings
