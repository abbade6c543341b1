"""`stacking` on simulated fruit of all four classes under strong glare: 80 to learn from and 160 to judge."""

import tempfile
from pathlib import Path

from benchmarks.harness import judge
from benchmarks.labelled_fruit import DEFECT, quietly
from benchmarks.marked_fruit import marked_cases
from mlmodels.cases import TrainingSet
from mlmodels.metrics import Figures
from mlmodels.splits import SplitRule, assign_sides
from mlmodels.training import train

_SIZE = {"bands": 128}  # as many as the study's camera has


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="brixel-") as folder:
        cases = list(marked_cases(range(30), Path(folder), glare=True, **_SIZE))
        rule = SplitRule(kind="listed", test_samples=[case.sample for case in cases[80:]], folds=3)
        fruit = TrainingSet(DEFECT, cases, assign_sides(rule, DEFECT, cases, {}))
        default, paper = (
            train(fruit, "stacking", {"preset": one}, quietly)[1].metrics.test for one in ("default", "paper")
        )
    judge(
        f"Simulated fruit under strong glare, stacking: {_in_words(default)}", "98%", default.accuracy >= 0.98
    )
    print(f"Simulated fruit under strong glare, stacking with the paper preset: {_in_words(paper)}")


def _in_words(figures: Figures) -> str:
    sound = figures.confusion["healthy"]
    count = sum(sound.values())
    return (
        f"{figures.accuracy:.1%} of {figures.cases} right, false alarms on {count - sound['healthy']} "
        f"of {count}, {figures.pixels.balanced_accuracy:.1%} balanced accuracy by pixel"
    )
