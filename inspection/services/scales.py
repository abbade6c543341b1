"""Tables do not say whether they hold reflectance, percent or absorbance, so their spectra are compared."""

from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from datasets.problems import InputError
from inspection.models import Observation

_SPECTRA_COMPARED = 50  # of each table
_MOST_LEVEL_RATIO = 20  # percent is 100 times a fraction, and dark fruit is some 5 times below bright
_FEWEST_BANDS = 8  # for a shape to mean anything
_MIRRORED = -0.7  # the correlation of absorbance with reflectance is near -1


@dataclass(frozen=True, eq=False)
class _Typical:
    name: str
    spectrum: NDArray[np.float64]
    wavelengths_nm: NDArray[np.float64] | None


def require_one_scale(observations: QuerySet[Observation]) -> None:
    """Refuses a table whose spectra are on another scale than the scans, or than the first table."""
    origins = list(observations.order_by().values_list("source", "band_set").distinct())
    if len({source for source, _ in origins}) < 2:
        return
    origins.sort(key=lambda origin: (origin[0] or 0, origin[1]))
    first, *others = (_typical(observations.filter(source=by, band_set=bands)) for by, bands in origins)
    for other, (source, _) in zip(others, origins[1:], strict=True):
        if source and (difference := _difference(first, other)):
            raise InputError(
                "mixed_scales",
                f"The spectra of {other.name} and of {first.name} {difference}, and one model cannot take "
                "both. Undo an import and convert its table, or keep it in a dataset of its own.",
            )


def _typical(observations: QuerySet[Observation]) -> _Typical:
    some = list(observations.defer("mask").order_by("pk")[:_SPECTRA_COMPARED])
    source = some[0].source
    return _Typical(
        f"{source.name} ({source})" if source else "the scans",
        np.ma.masked_invalid([one.mean_spectrum() for one in some]).mean(0).astype(float).filled(np.nan),
        some[0].band_set.array,
    )


def _difference(first: _Typical, other: _Typical) -> str:
    theirs = other.spectrum
    if first.wavelengths_nm is not None and other.wavelengths_nm is not None:
        theirs = np.interp(first.wavelengths_nm, other.wavelengths_nm, theirs, left=np.nan, right=np.nan)
    elif len(theirs) != len(first.spectrum):
        return ""  # aligning the bands refuses these
    pair = np.stack([first.spectrum, theirs])
    pair = pair[:, (np.isfinite(pair) & (pair != 0)).all(axis=0)]  # some instruments pad with zeros
    if not pair.size:
        return ""
    levels = np.median(np.abs(pair), axis=1)
    if levels.max() > _MOST_LEVEL_RATIO * levels.min():
        return f"lie near {levels[1]:.3g} and {levels[0]:.3g}, as percent or counts do beside fractions"
    have_shapes = pair.shape[1] >= _FEWEST_BANDS and (pair.std(axis=1) > 0.02 * levels).all()
    if have_shapes and np.corrcoef(pair[0], pair[1])[0, 1] < _MIRRORED:
        return "mirror each other, as absorbance and reflectance do"
    return ""
