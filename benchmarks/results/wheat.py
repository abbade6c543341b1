"""Default sstn on real cubes of wheat kernels: five-fold cross-validation by kernel, seed 0.

The cubes are by Martin Ecarnot and contributors (github.com/martinEcarnot/images_hyperspectrales). Each
variety lay with another face up, so this shows that the model sees shape, not that it knows varieties.
"""

import csv

from benchmarks.labelled_fruit import cases_in, quietly
from datasets.local_captures import find_captures
from datasets.scans import open_scan
from mlmodels.cases import Target, TrainingSet
from mlmodels.splits import SplitRule, assign_sides
from mlmodels.training import train
from tests.real_data import REAL_DATA

FOLDER = REAL_DATA / "cubes" / "wheat-kernels"
VARIETY = Target("variety", "class")


def main() -> None:
    if not FOLDER.is_dir():
        print(f"Wheat kernels: skipped, since there is no {FOLDER}")
        return
    cases = []
    for row in csv.DictReader((FOLDER / "labels.csv").read_text().splitlines()):
        [capture] = find_captures([FOLDER / f"{row['sample']}.hdr"])
        [(case, _)] = cases_in(open_scan(capture), row["variety"])
        cases.append(case)
    sides = assign_sides(SplitRule(test_fraction=0, seed=0), VARIETY, cases, {})
    for method, remark in ("sstn", "target 90%"), ("pls", "the mean spectrum alone"):
        figures = train(TrainingSet(VARIETY, cases, sides), method, {}, quietly)[1].metrics.validation
        print(
            f"Wheat kernels, {method}: right on {figures.accuracy:.1%} of {figures.samples} ({remark}), "
            f"{figures.in_domain:.1%} in domain"
        )


if __name__ == "__main__":
    main()
