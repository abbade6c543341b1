"""What a model accepts, and how other bands are brought onto its own. Light."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, model_validator

from datasets.fruit import Units
from datasets.modality import MODALITY_NAMES, Modality
from datasets.problems import Check, InputError
from mlmodels.cases import Case
from mlmodels.chemometrics.operators import band_range

Wavelengths = NDArray[np.float64]

SAME_NM = 0.06  # a table that rounds to one decimal still names the same band
# Interpolation may bridge this many of the model's own steps, or this many nm. Wider gaps would invent data.
_GAP_STEPS, _GAP_NM = 4, 15.0


@dataclass(frozen=True, eq=False)
class Alignment:
    """Takes values on some bands (the last axis) to a model's bands."""

    pick: slice | NDArray[np.intp] | None = None
    interpolation: NDArray[np.float32] | None = None
    warnings: tuple[Check, ...] = ()

    def __call__(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        if self.interpolation is not None:
            return values @ self.interpolation
        return values if self.pick is None else values[..., self.pick]


class Accepts(BaseModel):
    modality: Modality = "cube"
    bands: int = Field(ge=1)
    wavelengths_nm: list[float] | None
    units: Units | None  # None after training on tables, which do not say
    modalities: list[Modality] = Field([], description="For a method on views: it needs each of these.")
    views: list[str] = Field([], description='The usual views of a fruit, in order. "" has no name.')

    @model_validator(mode="after")
    def _one_wavelength_a_band(self) -> Self:
        if self.wavelengths_nm is not None and len(self.wavelengths_nm) != self.bands:
            raise ValueError("there must be one wavelength for each band")
        return self

    @property
    def grid(self) -> Wavelengths | None:
        return None if self.wavelengths_nm is None else np.array(self.wavelengths_nm)

    def __str__(self) -> str:
        if self.modalities:
            kinds = " and ".join(f"{MODALITY_NAMES[name]}s" for name in self.modalities)
            names = f" ({', '.join(self.views)})" if all(self.views) else ""
            return f"{kinds} from {len(self.views)} views{names}" if len(self.views) > 1 else kinds
        return _describe(self.bands, self.grid)

    def only(self, bands: NDArray[np.integer]) -> "Accepts":
        grid = self.grid
        kept = None if grid is None else grid[bands].tolist()
        return self.model_copy(update={"bands": len(bands), "wavelengths_nm": kept})

    def require_units(self, name: str, units: Units | None, cause: str = "") -> None:
        if units is None or self.units in (None, units):
            return
        if units == "counts":
            advice = cause or "Send its white and dark references with it."
            detail = f"{name} is in raw counts, but the model needs reflectance. {advice}"
        else:
            detail = (
                f"{name} is reflectance, but the model learned raw counts. Send it raw, with no references."
            )
        raise InputError("wrong_units", detail)

    def align(self, name: str, bands: int, wavelengths_nm: Wavelengths | None) -> Alignment:
        """How to read `name` on this model's bands. What cannot be read so is refused."""
        grid, theirs = self.grid, _describe(bands, wavelengths_nm)
        if grid is None and wavelengths_nm is None and bands == self.bands:
            return Alignment()
        if grid is None or wavelengths_nm is None:
            raise InputError(
                "wrong_bands",
                f"{name} has {theirs}, but the model takes {self}. Use data from the same camera, with "
                "wavelengths given in the same way as in training, or train a model on these bands.",
            )
        nearest = _nearest(grid, wavelengths_nm)
        if np.abs(wavelengths_nm[nearest] - grid).max() <= SAME_NM:
            in_a_row = (np.diff(nearest) == 1).all()
            return Alignment(slice(nearest[0], nearest[-1] + 1) if in_a_row else nearest)
        if not (covered := _covered(grid, wavelengths_nm)).all():
            raise InputError(
                "wrong_bands",
                f"{name} has {theirs}, but the model takes {self}. It has no band close to "
                f"{(~covered).sum()} of those, the first at {grid[~covered][0]:g} nm. Use a camera that "
                "covers them, or train a model on these bands.",
            )
        order = np.argsort(wavelengths_nm)
        weights = np.empty((bands, len(grid)), np.float32)
        weights[order] = [np.interp(grid, wavelengths_nm[order], row) for row in np.eye(bands, dtype=bool)]
        warning = Check("resampled", f"{name} has {theirs}, which were resampled to the model's {self}.")
        return Alignment(interpolation=weights, warnings=(warning,))


def common_ground(cases: Sequence[Case]) -> Accepts:
    """The commonest bands of a training set, less those that some case does not cover."""
    by_units: dict[Units, str] = {}
    grids: dict[bytes | int, tuple[str, Wavelengths | None, int]] = {}
    counts: Counter[bytes | int] = Counter()
    for case in cases:
        for seen in case.observations:
            key = _grid_key(len(seen.spectrum), seen.wavelengths_nm)
            grids.setdefault(key, (case.sample, seen.wavelengths_nm, len(seen.spectrum)))
            counts[key] += 1
            if seen.units:
                by_units.setdefault(seen.units, case.sample)
    if len(by_units) > 1:
        raise InputError(
            "mixed_units",
            f"Sample {by_units['counts']} is in raw counts, but sample {by_units['reflectance']} is "
            "reflectance. Attach white and dark references to the raw scans, or remove those scans.",
        )
    first, grid, bands = grids.pop(counts.most_common(1)[0][0])
    kept = np.ones(bands, bool)
    for sample, other, other_bands in grids.values():
        kept &= False if grid is None or other is None else _covered(grid, other)
        if kept.mean() < 0.5:
            raise InputError(
                "mixed_bands",
                f"Sample {sample} has {_describe(other_bands, other)}, but sample {first} has "
                f"{_describe(bands, grid)}. They share too little for one model: keep each camera in a "
                "dataset of its own, or give the missing wavelengths in the scan settings.",
            )
    listed = None if grid is None else grid.tolist()
    units, modality = next(iter(by_units), None), cases[0].observations[0].modality
    whole = Accepts(modality=modality, bands=bands, wavelengths_nm=listed, units=units)
    return whole.only(np.flatnonzero(kept))


def within_range(accepts: Accepts, options: Any) -> tuple[Accepts, list[Check]]:
    """A model never reads the bands outside its range, so it does not ask for them."""
    low, high, grid = options.low_nm, options.high_nm, accepts.grid
    if low is None and high is None:
        return accepts, []
    from_study = options.preset == "paper" and (low, high) == (
        options.PAPER.get("low_nm"),
        options.PAPER.get("high_nm"),
    )
    if from_study and (grid is None or np.mean((grid >= low) & (grid <= high)) < 0.2):
        detail = f"The study kept {low:g} to {high:g} nm, but these fruit have {accepts}. All were used."
        return accepts, [Check("band_range_ignored", detail)]
    if grid is None:
        raise InputError(
            "no_wavelengths",
            "A range in nm needs wavelengths, and these fruit have none. "
            "Give the dataset its wavelengths, or clear low_nm and high_nm.",
        )
    return accepts.only(band_range(grid, low, high)), []


def align_cases(accepts: Accepts, cases: Sequence[Case]) -> tuple[NDArray[np.float32], list[Alignment]]:
    """Each observation's mean spectrum on the accepted bands, and the alignment that its pixels need too."""
    known: dict[bytes | int, Alignment] = {}
    rows = [(f"Sample {case.sample}", seen) for case in cases for seen in case.observations]
    spectra, alignments = np.empty((len(rows), accepts.bands), np.float32), []
    for row, (name, seen) in enumerate(rows):
        accepts.require_units(name, seen.units, "Attach white and dark references to its scan.")
        if (key := _grid_key(len(seen.spectrum), seen.wavelengths_nm)) not in known:
            known[key] = accepts.align(name, len(seen.spectrum), seen.wavelengths_nm)
        alignments.append(known[key])
        spectra[row] = known[key](seen.spectrum)
        if not np.isfinite(spectra[row]).all():
            raise InputError("missing_values", f"{name} has gaps in its spectrum. Fill them in or remove it.")
    return spectra, alignments


def _grid_key(bands: int, wavelengths_nm: Wavelengths | None) -> bytes | int:
    return bands if wavelengths_nm is None else wavelengths_nm.tobytes()


def _nearest(wanted: Wavelengths, available: Wavelengths) -> NDArray[np.intp]:
    order = np.argsort(available)
    return order[np.searchsorted((available[order][1:] + available[order][:-1]) / 2, wanted)]


def _covered(wanted: Wavelengths, available: Wavelengths) -> NDArray[np.bool_]:
    """Which wanted bands are there already, or lie between two close ones."""
    padded = np.concatenate([[-np.inf], np.sort(available), [np.inf]])
    above = np.searchsorted(padded, wanted)
    step = np.median(np.abs(np.diff(wanted))) if len(wanted) > 1 else 0.0
    bridged = padded[above] - padded[above - 1] <= max(_GAP_STEPS * step, _GAP_NM)
    return bridged | (np.abs(available[_nearest(wanted, available)] - wanted) <= SAME_NM)


def _describe(bands: int, wavelengths_nm: Wavelengths | None) -> str:
    if wavelengths_nm is None:
        return f"{bands} bands with no wavelengths"
    return f"{bands} bands from {wavelengths_nm.min():g} to {wavelengths_nm.max():g} nm"
