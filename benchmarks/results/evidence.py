"""Default evidence on simulated trays: it learns from 250 fruit's labels alone, and meets fresh trays."""

import tempfile
import time
from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.harness import judge
from benchmarks.labelled_fruit import DEFECT, defect_in_box, quietly, scanned_tray, simulated_cases, truth_of
from mlmodels.cases import TrainingSet
from mlmodels.heat_pictures import Legend
from mlmodels.training import train

TRAINING_SEEDS, TRAINING_FRUIT = range(2100, 2132), 250
FRESH_SEEDS = range(6000, 6030)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        cases = list(islice(simulated_cases(TRAINING_SEEDS, Path(folder)), TRAINING_FRUIT))
        sides = {case.sample: "train" for case in cases}  # folds would not change the final fit
        started = time.process_time()
        model, _ = train(TrainingSet(DEFECT, cases, sides), "evidence", {}, quietly)
        print(
            f"Simulated: evidence learned {len(cases)} fruit in {time.process_time() - started:.0f} s of CPU"
        )
    right, inside, ious, calm = [], defaultdict(list), defaultdict(list), defaultdict(list)
    for seed in FRESH_SEEDS:
        with tempfile.TemporaryDirectory() as folder:
            tray, scan = scanned_tray(seed, Path(folder))
            results = model.predict(scan).results
        for result in results:
            label, defect = truth_of(result.fruit, tray).label, defect_in_box(result.fruit, tray)
            right.append(result.value == label)
            calm[label == "healthy"].append(Legend.of(model.manifest, "evidence").finds_nothing(result.heat))
            if label != "healthy":
                hottest = np.argsort(-result.heat, axis=None)[: defect.sum()]
                shared, spread = defect.flat[hottest].sum(), "frost" if label == "frost" else "local"
                inside[spread].append(defect.flat[hottest[0]])
                ious[spread].append(shared / (2 * defect.sum() - shared))
    accuracy, peaks, iou = map(np.mean, (right, inside["local"], ious["local"]))
    judge(f"  right on {len(right)} fresh fruit: {accuracy:.1%}", "95%", accuracy >= 0.95)
    judge(f"  heat peaks inside {len(inside['local'])} local defects: {peaks:.1%}", "98%", peaks >= 0.98)
    judge(f"  mean IoU of those defects and as many of the hottest pixels: {iou:.3f}", "0.8", iou >= 0.8)
    print(f"  frost: peaks on the flesh {np.mean(inside['frost']):.1%}, IoU {np.mean(ious['frost']):.3f}")
    print(
        f"  nothing found on {np.mean(calm[True]):.1%} of sound fruit, {np.mean(calm[False]):.1%} of others"
    )
