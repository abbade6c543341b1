"""Ranks models on the validation fruit that they share. The test set plays no part. Light."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from datasets.problems import InputError
from mlmodels.metrics import percentile_interval, resampled_sums
from mlmodels.report import Report, validation_results

_MIN_SAMPLES_TO_DECIDE = 10
_FLIPS = 4000


class Standing(BaseModel):
    index: int  # into the reports that were given
    method: str
    score: float
    behind: float = Field(description="How much worse than the best, on the same fruit.")
    behind_interval: tuple[float, float]
    clearly_behind: bool
    fit_seconds: float | None
    predict_seconds: float | None
    size_bytes: int | None
    # Only for a network on photos.
    backbone: str | None = None
    fusion: str | None = None
    parameters: int | None = None
    flops: int | None = Field(None, description="For one fruit's views. A multiply-add counts as two.")


class Ranking(BaseModel):
    figure: Literal["accuracy", "pixel_accuracy", "rmse"]
    samples: int
    standings: list[Standing]  # best first
    clear_winner: bool
    verdict: str


def rank(reports: Sequence[Report], names: Sequence[str] | None = None) -> Ranking:
    """`names` tell candidates apart in the verdict; by default they are the methods' names."""
    names = names or [report.method for report in reports]
    answers = [{result.key: result for result in validation_results(report.cases)} for report in reports]
    keys = sorted(set.intersection(*map(set, answers))) if answers else []
    if not all(answers):
        raise InputError(
            "not_comparable",
            "Too few fruit were marked to validate on, so there is no ranking. "
            "Mark more, or keep no test set.",
        )
    if not keys or len({tuple(some[key].label for key in keys) for some in answers}) > 1:
        raise InputError(
            "not_comparable",
            "These models were not validated on the same fruit and labels. Train them on one split.",
        )
    by_class = bool(reports[0].classes)
    losses = np.array(
        [
            [some[k].value != some[k].label if by_class else some[k].error ** 2 for some in answers]
            for k in keys
        ],
        float,
    )
    right, marked = np.array([[some[key].pixel_counts for some in answers] for key in keys]).transpose(
        2, 0, 1
    )
    # Verdicts say little of class maps where no class is sound, or where all fruit have one label.
    by_pixel = marked.any(axis=0).all() and (
        answers[0][keys[0]].damaged_share is None or len({answers[0][key].label for key in keys}) == 1
    )
    losses, sizes = (marked - right, marked[:, 0]) if by_pixel else (losses, np.ones(len(keys)))
    samples = np.unique([answers[0][key].sample for key in keys], return_inverse=True)[1]
    count = int(samples.max()) + 1
    sums = resampled_sums(np.column_stack([losses, sizes]), samples)
    sums = sums[sums[:, -1] > 0]
    errors, resampled = losses.sum(axis=0) / sizes.sum(), sums[:, :-1] / sums[:, -1:]
    if not by_class:
        errors, resampled = np.sqrt(errors), np.sqrt(resampled)
    # Equal scores are ordered by their class maps, and then by how sure the right answers were.
    order = sorted(
        range(len(reports)),
        key=lambda i: (errors[i], -right[:, i].sum(), sum(answers[i][key].error for key in keys)),
    )

    standings = []
    for index in order:
        interval = percentile_interval(resampled[:, index] - resampled[:, order[0]])
        report, gaps = reports[index], losses[:, index] - losses[:, order[0]]
        standings.append(
            Standing(
                index=index,
                method=report.method,
                score=1 - errors[index] if by_class else errors[index],
                behind=errors[index] - errors[order[0]],
                behind_interval=interval,
                clearly_behind=interval[0] > 0 and _beyond_chance(np.bincount(samples, gaps)),
                fit_seconds=report.fit_seconds,
                predict_seconds=report.predict_seconds,
                size_bytes=report.size_bytes,
                **report.findings.get("network", {}),
            )
        )
    best = names[order[0]]
    close = [names[standing.index] for standing in standings[1:] if not standing.clearly_behind]
    if len(standings) == 1:
        verdict = f"Only {best} has a result, so there is nothing to compare it with."
    elif close:
        verdict = (
            f"No clear winner: {best} comes first, but {count} validation fruit cannot tell it from "
            f"{', '.join(close)}. Choose among them by speed or size, or label more fruit."
        )
    else:
        verdict = f"{best} is clearly the best on these {count} validation fruit."
    return Ranking(
        figure="pixel_accuracy" if by_pixel else "accuracy" if by_class else "rmse",
        samples=count,
        standings=standings,
        clear_winner=len(standings) > 1 and not close,
        verdict=verdict,
    )


def _beyond_chance(gaps: NDArray[np.number]) -> bool:
    """A sign-flip test of each fruit's gap. Resampling alone would call four lucky fruit a clear win."""
    random, differing = np.random.default_rng(0), gaps[gaps != 0]
    flipped = np.array([differing @ random.choice([-1, 1], len(differing)) for _ in range(_FLIPS)])
    as_large = np.abs(flipped) >= differing.sum() * (1 - 1e-9)
    return len(gaps) >= _MIN_SAMPLES_TO_DECIDE and bool(as_large.mean() < 0.05)
