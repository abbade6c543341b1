"""What fitting found out, for the report. Every key is optional and every value is JSON. Light.

How to draw each key of `Findings`:

- `selected_nm` (or `selected_bands`, without wavelengths): marks on the mean spectrum.
- `cars`: two lines against the run (from 1), `band_counts` and `rmsecv`, with the run `chosen` marked.
- `spa`: `rmsecv` against `band_counts`, with the point `chosen` marked.
- `rmsecv_by_components`: a line from one component up, with `settings["components"]` marked.
- `curves`: loss and accuracy against `epochs`. Training moves them to the report's own `curves`.
- `correcting_layers`: the mean spectra after them. Training draws those, and drops the key.
- `members`: a table of what `auto` averages, heaviest first. The weights add up to 1.
- `preprocessing`, `settings`, `reads_only_selected_bands`: text.

The errors in `cars` and `spa` are what the search minimised, so they flatter: quote the validation figure.
"""

from typing import TypedDict


class Trace(TypedDict):
    """A band search. For CARS a point is a run; for SPA it is a band count."""

    band_counts: list[int]
    rmsecv: list[float]  # of the one-hot targets, for classes
    chosen: int  # the index of the point that was kept


class Curves(TypedDict, total=False):
    """One value for each of `epochs`. Loss is the standardised target's squared error, or cross-entropy."""

    epochs: list[int]
    training_loss: list[float]
    validation_loss: list[float]
    training_accuracy: list[float]
    validation_accuracy: list[float]


class Member(TypedDict):
    family: str  # the kernel
    preprocessing: str
    weight: float


class Findings(TypedDict, total=False):
    preprocessing: str  # in words; for `auto`, that of its heaviest member
    correcting_layers: int  # how many of the first layers filter or correct the spectra
    settings: dict[str, float]  # what tuning chose: components, c, gamma, epochs, ...
    selected_bands: list[int]  # from 0, into the bands that `fit` was given
    selected_nm: list[float]
    reads_only_selected_bands: bool  # false when a filter or scatter correction needs the others too
    cars: Trace
    spa: Trace
    rmsecv_by_components: list[float]
    curves: Curves
    members: list[Member]
