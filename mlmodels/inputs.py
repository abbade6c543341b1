"""Labelled cases in the form that a method takes. Nothing here learns from the data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.fruit import Crop
from datasets.problems import Check, InputError
from mlmodels.accepts import Accepts, Alignment, align_cases
from mlmodels.cases import Case, Observation, Progress


@dataclass(frozen=True, eq=False)
class Inputs:
    """One row for each observation, case after case. Choosing and counting go by case."""

    cases: Sequence[Case]
    spectra: NDArray[np.float32]  # row, band
    items: Any = None  # what the family keeps of each row; an array of rows picks from it
    warnings: tuple[Check, ...] = ()

    @classmethod
    def of(cls, cases: Sequence[Case], accepts: Accepts) -> tuple["Inputs", list[Alignment]]:
        """The mean spectra, and how each row's pixels are brought onto the same bands."""
        spectra, alignments = align_cases(accepts, cases)
        warnings = tuple(dict.fromkeys(warning for one in alignments for warning in one.warnings))
        return cls(cases, spectra, None, warnings), alignments

    def crops(self, progress: Progress) -> Iterator[tuple[Observation, Crop]]:
        """Each row's pixels, read one at a time."""
        for done, case in enumerate(self.cases):
            progress(done / len(self), f"Reading fruit {done + 1} of {len(self)}")
            for seen in case.observations:
                if seen.load_crop is None:
                    raise needs_pixels(f"Sample {case.sample}")
                yield seen, seen.load_crop()

    def __len__(self) -> int:
        return len(self.cases)

    def __getitem__(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Inputs":
        picked = np.arange(len(self))[chosen]
        rows = np.array([row for case in picked for row in self.rows_by_case[case]], np.intp)
        items = None if self.items is None else self.items[rows]
        cases = [self.cases[case] for case in picked]
        return replace(self, cases=cases, spectra=self.spectra[rows], items=items, warnings=())

    @cached_property
    def rows_by_case(self) -> list[range]:
        ends = np.cumsum([0, *(len(case.observations) for case in self.cases)])
        return [range(start, end) for start, end in pairwise(ends.tolist())]

    @cached_property
    def owners(self) -> NDArray[np.intp]:
        """Each row's case."""
        return np.repeat(np.arange(len(self)), [len(case.observations) for case in self.cases])

    @property
    def samples(self) -> NDArray[np.intp]:
        """Each row's fruit, numbered from 0."""
        return np.unique([case.sample for case in self.cases], return_inverse=True)[1][self.owners]

    def targets(self, classes: Sequence[str]) -> NDArray[np.number]:
        """Each row's label: its place among `classes`, or its number."""
        if classes:
            return np.array([classes.index(str(case.label)) for case in self.cases], np.int64)[self.owners]
        return np.array([case.label for case in self.cases], np.float64)[self.owners]

    def some(self, count: int) -> "Inputs":
        return self[np.random.default_rng(0).permutation(len(self))[:count]]


def needs_pixels(name: str) -> InputError:
    return InputError(
        "needs_pixels",
        f"{name} is a spectrum with no picture, and this method looks at a fruit's pixels. "
        "Use scans, or a method on spectra such as auto.",
    )
