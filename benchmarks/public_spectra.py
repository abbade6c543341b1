"""The public sets of spectra, and the plain PLS that Brixel is measured against on them."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import GridSearchCV, KFold

from tests.real_data import REAL_DATA

FOLDER = REAL_DATA / "spectra"


def table(name: str, part: str) -> Path:
    return FOLDER / name / f"{part}.csv"


@dataclass(frozen=True, eq=False)
class Task:
    """One target of one set, with the rows of train.csv and then those of test.csv."""

    name: str
    target: str
    codes: NDArray[np.str_]
    labels: NDArray[np.str_]
    spectra: NDArray[np.float64]
    given_test: list[str]

    @classmethod
    def read(cls, name: str, target: str) -> "Task":
        header, *training = csv.reader(table(name, "train").read_text().splitlines())
        _, *test = csv.reader(table(name, "test").read_text().splitlines())
        cells, bands = np.array(training + test), [column[0].isdigit() for column in header]
        labels, spectra = cells[:, header.index(target)], cells[:, bands].astype(float)
        return cls(name, target, cells[:, 0], labels, spectra, [row[0] for row in test])

    def __str__(self) -> str:
        return f"{self.name} {self.target}"

    def seeded_test(self, seed: int) -> list[str]:
        """As many samples as the given split tests, drawn at random."""
        return np.random.default_rng(seed).permutation(np.unique(self.codes))[: len(self.given_test)].tolist()

    def plain_pls_error(self, test_samples: Sequence[str]) -> float:
        """scikit-learn's defaults on raw spectra, with 1 to 20 components chosen on five shuffled folds."""
        test, values = np.isin(self.codes, test_samples), self.labels.astype(float)
        search = GridSearchCV(
            PLSRegression(),
            {"n_components": range(1, 21)},
            scoring="neg_mean_squared_error",
            cv=KFold(5, shuffle=True, random_state=0),
        )
        answers = search.fit(self.spectra[~test], values[~test]).predict(self.spectra[test])
        return float(np.sqrt(np.mean((answers - values[test]) ** 2)))
