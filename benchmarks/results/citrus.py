"""Default cnn_lstm on simulated citrus: fusion against each modality alone, and where Grad-CAM looks."""

import tempfile
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.harness import judge
from benchmarks.labelled_fruit import quietly
from benchmarks.labelled_photos import INFESTATION, citrus_cases, written
from datasets.simulator.citrus import simulate_citrus
from mlmodels.cases import TrainingSet
from mlmodels.model import Model
from mlmodels.splits import SplitRule, assign_sides
from mlmodels.training import train

FRUIT, EXPLAINED = range(240), [seed for seed in range(1000, 1045) if seed % 3]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        cases = citrus_cases(FRUIT, Path(folder))
        sides = assign_sides(SplitRule(test_fraction=0, folds=5), INFESTATION, cases, {})
        accuracy = {}
        for fusion in ("feature", "rgb", "xray"):
            model, report = train(
                TrainingSet(INFESTATION, cases, sides), "cnn_lstm", {"fusion": fusion}, quietly
            )
            accuracy[fusion] = report.metrics.validation.accuracy
            if fusion == "feature":
                found = f"Simulated citrus, fused: {accuracy[fusion]:.1%} of {len(cases)} in five folds"
                judge(f"{found}, trained in {report.fit_seconds:.0f} s", "97%", accuracy[fusion] >= 0.97)
                _judge_maps(model, Path(folder))
            else:
                lead = 100 * (accuracy["feature"] - accuracy[fusion])
                judge(f"{fusion} alone: {accuracy[fusion]:.1%}, {lead:.1f} points behind", "5", lead >= 5)


def _judge_maps(model: Model, folder: Path) -> None:
    right_picture, right_place, by_chance = [], [], []
    for seed in EXPLAINED:
        citrus = simulate_citrus(seed)
        [result] = model.predict_views(written(citrus, folder, "new")).results
        truth, look = max(
            zip(citrus.views, result.looks, strict=True), key=lambda pair: np.nanmax(pair[1].heat)
        )
        assert (truth.modality, truth.angle) == (look.scan.modality, int(look.view))
        right_picture.append(truth.shows_damage)
        right_place.append(
            truth.damage[look.fruit.box.rows, look.fruit.box.columns].flat[np.nanargmax(look.heat)]
        )
        by_chance.append(fmean(view.shows_damage for view in citrus.views))
    judge(
        f"Grad-CAM is strongest in a picture that shows the damage on {sum(right_picture)} of "
        f"{len(EXPLAINED)} new infested fruit ({fmean(by_chance):.0%} by chance), and on the damage itself "
        f"on {sum(right_place)}",
        "90%",
        fmean(right_picture) >= 0.9,
    )
