"""`patch_cnn` on real photos of apples with lesions, against patch colour: five folds by photo, seed 0.

The photos and their boxes are QuIIL's (github.com/QuIIL/Dataset-Region-Aggregated-Attention-CNN-for-Disease-
Detection-in-Fruit-Images). Each whole photo is cut into the study's 15 × 15 patches, which overlap by half,
and a patch is damaged above 25%. Leaves and branches count as sound.
"""

from dataclasses import replace
from statistics import fmean

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import KFold

from benchmarks.harness import judge
from benchmarks.labelled_fruit import DEFECT, cases_in, quietly
from datasets.local_captures import find_captures
from datasets.scan_settings import ScanSettings
from datasets.scans import Scan, open_scan
from mlmodels.cases import Case, TrainingSet
from mlmodels.training import train
from tests.real_data import REAL_DATA

FOLDER = REAL_DATA / "photos" / "apple-lesions"
SETTINGS = {"segmentation": "whole_frame"}


def main(presets: tuple[str, ...] = ("default",)) -> None:
    if not FOLDER.is_dir():
        print(f"Apple lesions: skipped, since there is no {FOLDER}")
        return
    scans, cases = zip(*(_photo(path.stem) for path in sorted(FOLDER.glob("images/*.jpg"))), strict=True)
    seen = [case.observations[0] for case in cases]
    damaged = np.array([_damaged(one.load_regions()["lesion"]) for one in seen])
    colours = np.array([_patch_colours(one.load_crop().values) for one in seen])
    folds = list(KFold(5, shuffle=True, random_state=0).split(cases))
    by_colour = []
    for known, tested in folds:
        trees = HistGradientBoostingClassifier(class_weight="balanced", random_state=0)
        trees.fit(np.concatenate(colours[known]), damaged[known].ravel())
        answers = trees.predict(np.concatenate(colours[tested]))
        by_colour.append(balanced_accuracy_score(damaged[tested].ravel(), answers))
    print(f"Apple lesions, boosted trees on each patch's mean and spread of colour: {_in_words(by_colour)}")
    for preset in presets:
        by_patch, by_pixel = [], []
        for _, tested in folds:
            sides = {case.sample: "test" if row in tested else "train" for row, case in enumerate(cases)}
            model, report = train(
                TrainingSet(DEFECT, cases, sides, SETTINGS), "patch_cnn", {"preset": preset}, quietly
            )
            answers = [_damaged(model.predict(scans[row]).results[0].looks[0].classes == 0) for row in tested]
            by_patch.append(balanced_accuracy_score(damaged[tested].ravel(), np.ravel(answers)))
            by_pixel.append(report.metrics.test.pixels.balanced_accuracy)
        print(f"Apple lesions, {preset} patch_cnn, by pixel: {_in_words(by_pixel)}")
        found = f"Apple lesions, {preset} patch_cnn, by patch: {_in_words(by_patch)}"
        if preset == "paper":
            print(found)
        else:
            judge(
                found,
                "90%, and above colour in every fold",
                fmean(by_patch) >= 0.9 and min(np.subtract(by_patch, by_colour)) > 0,
            )


def _photo(name: str) -> tuple[Scan, Case]:
    scan = open_scan(find_captures([FOLDER / "images" / f"{name}.jpg"])[0], ScanSettings(**SETTINGS))
    [(case, _)] = cases_in(scan, "lesion")
    lesion = cv2.imread(FOLDER / "masks" / f"{name}.png", cv2.IMREAD_GRAYSCALE) > 127
    regions = {"lesion": lesion, "sound": ~lesion}
    seen = replace(
        case.observations[0], modality="rgb", region_classes=tuple(regions), load_regions=regions.copy
    )
    return scan, replace(case, observations=(seen,))


def _patches(picture: np.ndarray) -> np.ndarray:
    """Patch, channel, pixel."""
    square = np.atleast_3d(cv2.resize(picture.astype(np.float32), (256, 256), interpolation=cv2.INTER_AREA))
    return sliding_window_view(square, (32, 32), (0, 1))[::16, ::16].reshape(225, -1, 32 * 32)


def _damaged(mask: np.ndarray) -> np.ndarray:
    return _patches(mask).mean((1, 2)) > 0.25


def _patch_colours(photo: np.ndarray) -> np.ndarray:
    lab = cv2.cvtColor(np.ascontiguousarray(photo), cv2.COLOR_RGB2Lab)
    patches = np.hstack([_patches(photo), _patches(lab)])
    return np.hstack([patches.mean(2), patches.std(2)])


def _in_words(accuracies: list[float]) -> str:
    return f"{fmean(accuracies):.1%} balanced accuracy ({', '.join(f'{one:.1%}' for one in accuracies)})"


if __name__ == "__main__":
    main(("default", "paper"))
