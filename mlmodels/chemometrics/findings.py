"""What fitting found out, for the report. Every key is optional and every value is JSON. Light."""

from typing import TypedDict


class Trace(TypedDict):
    """A band search. For CARS a point is a run; for SPA it is a band count."""

    band_counts: list[int]
    rmsecv: list[float]  # of the one-hot targets, for classes
    chosen: int  # the index of the point that was kept


class Curves(TypedDict, total=False):
    """One value for each of `epochs`. Loss is the squared error of the standardised target, or cross-entropy."""

    epochs: list[int]
    training_loss: list[float]
    validation_loss: list[float]
    training_accuracy: list[float]
    validation_accuracy: list[float]


class Member(TypedDict):
    family: str
    preprocessing: str
    weight: float


class Findings(TypedDict, total=False):
    preprocessing: str  # in words
    settings: dict[str, float]  # what tuning chose: components, c, gamma, epochs, ...
    selected_bands: list[int]  # from 0, into the bands that `fit` was given
    selected_nm: list[float]
    reads_only_selected_bands: bool  # false when a filter or scatter correction needs the others too
    cars: Trace
    spa: Trace
    rmsecv_by_components: list[float]  # from one component up
    curves: Curves
    family_weights: dict[str, float]
    members: list[Member]
