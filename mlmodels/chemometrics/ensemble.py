"""Weighs Gaussian processes on many versions of the spectra, and keeps a few that answer as all would."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from mlmodels.cases import Progress
from mlmodels.chemometrics import gaussian_process as gp
from mlmodels.chemometrics.findings import Member
from mlmodels.chemometrics.gaussian_process import Covariance, Process, evidence
from mlmodels.chemometrics.operators import Floats, Indices
from mlmodels.chemometrics.predictor import Chain
from mlmodels.chemometrics.rows import Rows, repeat_numbers
from mlmodels.chemometrics.versions import Components, Version

SEARCH_ROWS, SEARCH_ROWS_A_FRUIT, BLOCK_ROWS = 800, 12, 500
# Full trust in the evidence would pick one winner, and on a few hundred fruit the winner is partly luck.
TRUST = 2
# Fewer fruit cannot rank preprocessings alone, so each of their labels counts as evidence in the search.
FEW_FRUIT = 30


@dataclass(frozen=True, eq=False)
class Candidate:
    version: Version
    covariance: Covariance
    loss: float  # minus the log evidence
    noise_shares: Floats
    residuals: Floats


@dataclass(frozen=True, eq=False)
class Ensemble:
    branches: list[Chain]  # their answers add up
    members: list[Member]
    held_out: Floats  # each row's answer with its fruit left out


class Search:
    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.candidates: list[Candidate] = []
        self._centre = rows.responses.mean(0)
        self._sample = rows.at_most(SEARCH_ROWS, per_fruit=SEARCH_ROWS_A_FRUIT)
        self._units = self._sample.fruit if rows.fruit.max() + 1 >= FEW_FRUIT else self._sample.labels
        self._blocks = _blocks(self._units)
        # The search's noises and weights hold only if it saw all rows at once, and no fruit twice.
        self._saw_all = len(self._blocks[0]) == len(rows) == rows.fruit.max() + 1

    def add(self, versions: Iterable[Version], progress: Progress) -> None:
        sample, versions = self._sample, list(versions)
        responses = sample.responses - self._centre
        for done, version in enumerate(versions):
            progress(done / len(versions), "Trying preprocessings")
            components = Components(version, sample)
            for covariance in gp.COVARIANCES:
                points = components.scores @ covariance.stretch(components.variances)
                losses, residuals = evidence(covariance, [(points[b], responses[b]) for b in self._blocks])
                losses *= (self._units.max() + 1) / len(sample)  # more views are not more evidence
                shares = softmax(-losses)
                residuals = np.tensordot(shares, residuals, 1).ravel()
                self.candidates.append(Candidate(version, covariance, shares @ losses, shares, residuals))

    def best_versions(self, count: int) -> list[Version]:
        ranked = sorted(self.candidates, key=lambda candidate: candidate.loss)
        return list(dict.fromkeys(candidate.version for candidate in ranked))[:count]

    def ensemble(self, size: int, progress: Progress) -> Ensemble:
        rows = self.rows
        losses = np.array([candidate.loss for candidate in self.candidates])
        shares = softmax(-TRUST * losses / np.sqrt(self._units.max() + 1))
        picks = _herd(np.stack([candidate.residuals for candidate in self.candidates]), shares, size)
        chosen, counts = np.unique(picks, return_counts=True)
        branches, held_out = [], []
        for done, index in enumerate(chosen):
            progress(done / len(chosen), "Fitting the best")
            branch, answers = self._fit(self.candidates[index])
            branches.append(branch)
            held_out.append(answers)
        weights = counts * (1.0 if self._saw_all else shares_by_error(np.stack(held_out), rows))
        weights /= weights.sum()
        members = []
        for index, branch, weight in zip(chosen, branches, weights.tolist(), strict=True):
            for name in "weight", "bias":
                branch[-1].get_buffer(name).mul_(weight)
            candidate = self.candidates[index]
            preprocessing = candidate.version.describe(rows.wavelengths_nm)
            members.append(
                Member(family=candidate.covariance.name, preprocessing=preprocessing, weight=weight)
            )
        return Ensemble(branches, members, np.tensordot(weights, held_out, 1))

    def _fit(self, candidate: Candidate) -> tuple[Chain, Floats]:
        """The candidate on all the rows, and its held-out answers. Its large arrays end here."""
        rows = self.rows
        components = Components(candidate.version, rows)
        process = Process(candidate.covariance, components, rows, rows.responses - self._centre)
        answers = process.held_out + self._centre
        noises = candidate.noise_shares if self._saw_all else shares_by_error(answers, rows)
        return process.layers(noises, self._centre), np.tensordot(noises, answers, 1)


def shares_by_error(held_out: Floats, rows: Rows) -> Floats:
    """Weights for (models, rows, outputs). More labels make a small lead in error count for more."""
    errors = np.square(held_out - rows.responses).sum(2) @ rows.weights
    return softmax(-np.log(errors + 1e-300) * np.sqrt(rows.labels.max() + 1) * TRUST / 2)


def _blocks(units: Indices) -> list[Indices]:
    """Groups of rows that hold no unit twice."""
    repeats = repeat_numbers(units)
    layers = (np.flatnonzero(repeats == repeat) for repeat in range(repeats.max() + 1))
    return [
        layer[start :: -(-len(layer) // BLOCK_ROWS)]
        for layer in layers
        for start in range(-(-len(layer) // BLOCK_ROWS))
    ]


def _herd(answers: Floats, shares: Floats, count: int) -> list[int]:
    """Rows, with repeats, whose plain mean comes closest to the weighted mean of all (Welling, 2009)."""
    likely = np.flatnonzero(shares >= 0.02 * shares.max())
    gaps = answers[likely] - shares @ answers
    total, picks = np.zeros(gaps.shape[1]), []
    for _ in range(count):
        pick = np.square(total + gaps).sum(1).argmin()
        total += gaps[pick]
        picks.append(int(likely[pick]))
    return picks
