"""The spectra that a method is fitted on, and folds that keep each fruit whole."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from datasets.problems import InputError
from mlmodels.cases import Progress
from mlmodels.chemometrics.operators import Floats, Indices

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Rows:
    spectra: NDArray[np.floating]  # rows, bands
    targets: NDArray[np.number]  # numbers, or class indices
    samples: NDArray[np.integer]
    class_count: int  # 0 for a number
    wavelengths_nm: Floats | None
    seed: int

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, chosen: Indices | NDArray[np.bool_]) -> "Rows":
        return replace(
            self, spectra=self.spectra[chosen], targets=self.targets[chosen], samples=self.samples[chosen]
        )

    @cached_property
    def responses(self) -> Floats:
        """(rows, outputs): the number, or one-hot classes."""
        if self.class_count:
            return np.eye(self.class_count)[self.targets.astype(int)]
        return self.targets.astype(np.float64)[:, None]

    @cached_property
    def fruit(self) -> Indices:
        """Each row's sample, numbered from 0 with no gaps."""
        return np.unique(self.samples, return_inverse=True)[1]

    @cached_property
    def weights(self) -> Floats:
        """Shares that add up to 1 for each fruit, since four views of it are not four pieces of evidence."""
        return 1 / np.bincount(self.fruit)[self.fruit]

    @cached_property
    def labels(self) -> Indices:
        """Each row's label, numbered from 0. Views of a fruit share one, but its timepoints may not."""
        return np.unique([self.fruit, self.targets], axis=1, return_inverse=True)[1]

    @cached_property
    def folds(self) -> Indices:
        """Each row's fold. Fruit are dealt out in order of target, so that every fold spans its range."""
        counts = np.bincount(self.fruit)
        if len(counts) < 2:
            raise InputError(
                "too_few_samples", "Too few fruit are left to tune this method on. Label more fruit."
            )
        random = np.random.default_rng(self.seed)
        means = np.bincount(self.fruit, self.targets.astype(float)) / counts
        order = np.lexsort((random.random(len(counts)), means))
        fold_of_fruit = np.empty(len(counts), np.int64)
        fold_of_fruit[order] = np.arange(len(counts)) % FOLDS
        return fold_of_fruit[self.fruit]

    def splits(self) -> Iterator[tuple["Rows", NDArray[np.bool_]]]:
        """For each fold: the rows to fit on, and which rows are held out."""
        for fold in range(self.folds.max() + 1):
            held_out = self.folds == fold
            yield self[~held_out], held_out

    def at_most(self, count: int, *, per_fruit: int | None = None) -> "Rows":
        chosen = self.spread_over_fruit(count, per_fruit)
        return self if len(chosen) == len(self) else self[chosen]

    def spread_over_fruit(self, count: int, per_fruit: int | None = None) -> Indices:
        """Up to `count` rows, of as many different fruit as possible and with some of every class."""
        order = np.random.default_rng(self.seed).permutation(len(self))
        repeat = repeat_numbers(self.fruit[order])
        order = order[np.argsort(repeat, kind="stable")][: (repeat < (per_fruit or len(self))).sum()]
        if self.class_count:
            order = order[np.argsort(repeat_numbers(self.targets[order]) >= FOLDS, kind="stable")]
        return np.sort(order[:count])


def repeat_numbers(values: NDArray[np.number]) -> Indices:
    """How many times each value has come before."""
    order = np.argsort(values, kind="stable")
    repeats = np.empty(len(values), np.int64)
    repeats[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return repeats


def part(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a step that takes the work from `start` to `end`."""
    return lambda share, doing: progress(start + share * (end - start), doing)
