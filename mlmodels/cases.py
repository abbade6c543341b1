"""What a method learns from: labelled cases, and the side that each sample is on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from datasets.fruit import Crop, Fruit, Units
from datasets.modality import Modality
from datasets.scans import Scan

TargetKind = Literal["class", "number"]

# "test", "train" (always trained on), or a validation fold: "fold-1", "fold-2", ...
Side = str

# Called often with the share done (0 to 1) and what is happening. It raises to cancel the work.
Progress = Callable[[float, str], None]


@dataclass(frozen=True)
class Target:
    name: str
    kind: TargetKind
    unit: str = ""


@dataclass(frozen=True, eq=False)
class Observation:
    """One fruit in one scan, or one row of a spectra table."""

    spectrum: NDArray[np.float32]  # the mean of the usable pixels
    wavelengths_nm: NDArray[np.float64] | None
    units: Units | None  # a table does not say
    load_crop: Callable[[], Crop] | None = None  # reads from disk on every call; a table row has no pixels
    load_scan: Callable[[], tuple[Scan, Fruit]] | None = None
    modality: Modality = "cube"
    view: str = ""
    timepoint: str = ""
    region_classes: tuple[str, ...] = ()  # of the target, marked on this fruit
    load_regions: Callable[[], Mapping[str, NDArray[np.bool_]]] | None = None  # by class, the size of the box


@dataclass(frozen=True, eq=False)
class Case:
    """What gets one label and one answer."""

    key: str  # unique in its training set
    sample: str
    label: str | float
    observations: tuple[Observation, ...]
    attributes: Mapping[str, str] = field(default_factory=dict)  # batch, variety, view, timepoint, ...
    label_is_for_view: bool = False  # and not for the whole fruit


@dataclass(frozen=True, eq=False)
class TrainingSet:
    target: Target
    cases: Sequence[Case]
    sides: Mapping[str, Side]  # by sample, so that no fruit can be on two sides
    scan_settings: Mapping[str, object] = field(default_factory=dict)
