"""A `stacking` map of every pixel of a simulated 520 × 696 × 128 frame, against spectral and scikit-learn.

Both sides start from reflectance and use the same fitted MNF, trees and support vectors. Only Brixel's time
includes cleaning the map.
"""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import spectral
import torch
from sklearn.svm import SVC
from spectral.algorithms.transforms import LinearTransform

from benchmarks.harness import Timing, side_by_side
from benchmarks.labelled_fruit import DEFECT, quietly
from benchmarks.marked_fruit import marked_cases
from datasets.simulator import simulate_tray
from mlmodels.cases import Case, TrainingSet
from mlmodels.families.pixels import PixelsModel
from mlmodels.methods import random_forest, stacking
from mlmodels.pixelwise.surface import Markings, Surface
from mlmodels.training import train


def measure() -> Iterator[Timing]:
    tray = simulate_tray(99, rows=1, columns=1, height=520, width=696, bands=128, classes=["bruised"])
    white, dark = tray.white.mean(0), tray.dark.mean(0)
    frame = np.ascontiguousarray(((tray.raw - dark) / (white - dark)).transpose(0, 2, 1), np.float32)
    everywhere = np.ones(frame.shape[:2], bool)
    with tempfile.TemporaryDirectory(prefix="brixel-") as folder:
        cases = list(marked_cases(range(5), Path(folder), classes=("healthy", "bruised"), bands=128))
        fruit = TrainingSet(DEFECT, cases, {case.sample: "train" for case in cases})
        for preset in "default", "paper":
            model, _ = train(fruit, "stacking", {"preset": preset}, quietly)
            baseline = partial(_with_the_usual_libraries(model, cases), frame)
            ours = model.predictor.look(Surface.of(frame, everywhere)).argmax(0)
            assert np.mean(ours == baseline()) > 0.999
            yield side_by_side(
                f"A stacking map of a frame, {preset}",
                lambda model=model: model.class_map(Surface.of(frame, everywhere)).classes,
                baseline,
                target=10,
                rounds=3,
            )


def _with_the_usual_libraries(model: PixelsModel, cases: list[Case]) -> Callable[[np.ndarray], np.ndarray]:
    """Fits scikit-learn's learners on the pixels that Brixel's were fitted on, which gives the same ones."""
    stack, options, manifest = model.predictor, model.settings, model.manifest
    known = model.inputs_for(cases, quietly)
    rows, _ = Markings(known.items, manifest.classes, manifest.sound_index, None, 0).pixels(stacking.PIXELS)
    rows = replace(rows, spectra=stack.front(torch.from_numpy(rows.spectra)).numpy())
    [levels, _], [kernel], [shift, angles] = stack.learners.values()
    forest = random_forest.grow(
        levels(torch.from_numpy(rows.spectra)).numpy(), rows, options.trees, quietly, stacking.SMALLEST_LEAF
    )
    some = stacking.for_the_svm(rows)
    svm = SVC(C=options.c, gamma=float(kernel.gamma)).fit(some.spectra, some.targets == 0)
    forest.set_params(n_jobs=torch.get_num_threads())
    weight = (stack.front.mnf.weight @ stack.front.axes.weight).numpy()
    chosen = np.flatnonzero(weight.any(1))
    mnf = LinearTransform(weight[chosen].T, post=stack.front.axes(stack.front.mnf.bias).numpy())

    def classify(frame: np.ndarray) -> np.ndarray:
        bands = frame[..., chosen]
        if stack.front.snv:
            bands = (bands - frame.mean(2, keepdims=True)) / frame.std(2, keepdims=True)
        image = mnf(bands)
        features = image.reshape(-1, image.shape[2])
        votes = forest.predict(np.floor((features - levels.low.numpy()) / levels.step.numpy()).clip(0, 255))
        margins = svm.decision_function(features)[:, None] * [1, -1]
        nearness = -spectral.spectral_angles(image - shift.mean.numpy(), angles.references.numpy().T).clip(
            max=float(angles.limit)
        )
        scores = np.hstack([votes, margins, nearness.reshape(len(features), -1)])
        return (
            (scores @ stack.judge.weight.numpy() + stack.judge.bias.numpy())
            .argmax(1)
            .reshape(frame.shape[:2])
        )

    return classify
