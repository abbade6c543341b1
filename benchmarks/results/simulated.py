"""Default sstn on simulated trays: trained on 180 fruit, and tested on trays from fresh seeds."""

import tempfile
import time
from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.harness import judge
from benchmarks.labelled_fruit import DEFECT, defect_in_box, quietly, scanned_tray, simulated_cases, truth_of
from mlmodels.cases import TrainingSet
from mlmodels.splits import SplitRule, assign_sides
from mlmodels.training import train

TRAINING_SEEDS, TRAINING_FRUIT = range(1100, 1123), 180
FRESH_SEEDS = range(5000, 5030)


def main() -> None:
    for seed in range(3):
        _train_and_test(seed)


def _train_and_test(seed: int) -> None:
    """Another `seed` gives other trays, both to train and to test on, and other starting weights."""
    training_seeds, fresh_seeds = (
        range(one.start + 100 * seed, one.stop + 100 * seed) for one in (TRAINING_SEEDS, FRESH_SEEDS)
    )
    with tempfile.TemporaryDirectory() as folder:
        cases = list(islice(simulated_cases(training_seeds, Path(folder)), TRAINING_FRUIT))
        sides = assign_sides(SplitRule(test_fraction=0), DEFECT, cases, {})
        started = time.process_time()
        model, _ = train(TrainingSet(DEFECT, cases, sides), "sstn", {"seed": seed}, quietly)
        seconds = time.process_time() - started
    right, in_domain, inside, peaks = [], [], defaultdict(list), defaultdict(list)
    for fresh in fresh_seeds:
        with tempfile.TemporaryDirectory() as folder:
            tray, scan = scanned_tray(fresh, Path(folder))
            for result in model.predict(scan).results:
                label = truth_of(result.fruit, tray).label
                right.append(result.value == label)
                in_domain.append(result.in_domain)
                inside[label].append(defect_in_box(result.fruit, tray).flat[np.nanargmax(result.heat)])
                peaks[label].append(np.nanmax(result.heat) / model.manifest.heat_scale[1])
    local = inside["bruised"] + inside["infected"]
    print(f"Simulated: trained on {len(cases)} fruit in {seconds:.0f} s of CPU, five folds included")
    judge(f"  right on {len(right)} fresh fruit: {np.mean(right):.1%}", "95%", np.mean(right) >= 0.95)
    judge(
        f"  heat peaks inside {len(local)} local defects: {np.mean(local):.1%}", "85%", np.mean(local) >= 0.85
    )
    print(f"  heat peaks on frozen flesh, not on leaves: {np.mean(inside['frost']):.1%}")
    print(f"  in domain: {np.mean(in_domain):.1%}")
    for label, values in sorted(peaks.items()):
        print(f"  median peak of {label} fruit: {np.median(values):.0%} of the colour bar")
