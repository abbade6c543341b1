"""Labelled cases in the form that a method takes. Nothing here learns from the data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from datasets.problems import Check, InputError
from mlmodels.accepts import Accepts, align_cases
from mlmodels.cases import Case, Progress
from mlmodels.framing import Frame, Squares


@dataclass(frozen=True, eq=False)
class Inputs:
    cases: Sequence[Case]
    spectra: NDArray[np.float32]  # case, band
    squares: Squares | None  # only for a method on crops
    warnings: tuple[Check, ...] = ()

    @classmethod
    def read(
        cls, cases: Sequence[Case], accepts: Accepts, frame: Frame | None, progress: Progress
    ) -> "Inputs":
        """Each crop is read once, one at a time."""
        if not cases:
            raise InputError("too_few_labels", "No fruit has a label for this target. Label some first.")
        spectra, alignments = align_cases(accepts, cases)
        warnings = tuple(dict.fromkeys(warning for one in alignments for warning in one.warnings))
        if frame is None:
            return cls(cases, spectra, None, warnings)
        squares = Squares()
        for done, (case, alignment) in enumerate(zip(cases, alignments, strict=True)):
            progress(done / len(cases), f"Reading fruit {done + 1} of {len(cases)}")
            if (load_crop := case.observations[0].load_crop) is None:
                raise needs_pixels(f"Sample {case.sample}")
            squares.append(frame.fit(load_crop(), alignment))
        return cls(cases, spectra, squares, warnings)

    def __len__(self) -> int:
        return len(self.cases)

    def __getitem__(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Inputs":
        rows = np.arange(len(self))[chosen]
        squares = None if self.squares is None else self.squares[rows]
        return Inputs([self.cases[row] for row in rows], self.spectra[rows], squares)

    @property
    def samples(self) -> NDArray[np.intp]:
        """Each case's fruit, numbered from 0."""
        return np.unique([case.sample for case in self.cases], return_inverse=True)[1]

    def targets(self, classes: Sequence[str]) -> NDArray[np.number]:
        if classes:
            return np.array([classes.index(str(case.label)) for case in self.cases], np.int64)
        return np.array([case.label for case in self.cases], np.float64)

    def some(self, count: int) -> "Inputs":
        return self[np.random.default_rng(0).permutation(len(self))[:count]]


def needs_pixels(name: str) -> InputError:
    return InputError(
        "needs_pixels",
        f"{name} is a spectrum with no picture, and this method looks at a fruit's pixels. "
        "Use scans, or a method on spectra such as auto.",
    )
