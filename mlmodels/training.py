"""Trains a method on a frozen training set. All that learns from data is fitted again inside each fold."""

import statistics
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.problems import Check, InputError
from mlmodels import bundle, insights
from mlmodels.accepts import Accepts, common_ground
from mlmodels.cases import Progress, TrainingSet
from mlmodels.chemometrics.operators import band_range
from mlmodels.chemometrics.rows import part
from mlmodels.domain import Domain
from mlmodels.inputs import Inputs
from mlmodels.intervals import half_width, with_crossed_intervals
from mlmodels.manifest import Manifest
from mlmodels.model import Model
from mlmodels.registry import Method, Options, method_named
from mlmodels.report import Report
from mlmodels.sound_class import sound_class
from mlmodels.split_rule import SplitRule, require_trainable


def train(
    training_set: TrainingSet, method: str, options: Mapping[str, object], progress: Progress
) -> tuple[Model, Report]:
    """Validates on each fold in turn, fits on all but the test fruit, and only then answers those."""
    started = time.perf_counter()
    recipe, warnings = _Recipe.of(training_set, method_named(method), options)
    frame = recipe.method.load().frame(recipe.options) if recipe.method.takes == "crops" else None
    inputs = Inputs.read(training_set.cases, recipe.accepts, frame, part(progress, 0, 0.1))
    sides = np.array([training_set.sides[case.sample] for case in inputs.cases])
    folds = sorted({str(side) for side in sides} - {"train", "test"}, key=lambda fold: (len(fold), fold))
    steps = np.linspace(0.1, 0.95, len(folds) + 2)

    def step(number: int, name: str) -> Progress:
        within = part(progress, steps[number], steps[number + 1])
        within(0, name)
        return lambda share, doing: within(share, f"{name}: {doing}")

    validation, curves = [], None
    for number, fold in enumerate(folds):
        held_out, rest = inputs[sides == fold], inputs[(sides != fold) & (sides != "test")]
        doing = step(number, f"Fold {number + 1} of {len(folds)}")
        model = recipe.fit(rest, doing, watched=None if number else held_out)
        validation.append(model.score(held_out, fold))
        if frame and not number:
            curves = model.predictor.findings.get("curves")

    known = inputs[sides != "test"]
    model = recipe.fit(known, step(len(folds), "Final fit"))
    fit_seconds = time.perf_counter() - started
    progress(0.95, "Writing the report")
    results = with_crossed_intervals(validation)
    model = model.amended(
        interval_half_width=half_width(results), heat_scale=insights.heat_scale(model, known)
    )
    asked = time.perf_counter()
    seen = model.score(known, "train")
    predict_seconds = (time.perf_counter() - asked) / len(known)
    results += [result for result in seen if training_set.sides[result.sample] == "train"]
    if "test" in sides:
        results += model.score(inputs[sides == "test"], "test")

    report = Report.of(model.manifest, inputs.cases, results, seen)
    report.findings = dict(model.predictor.findings)
    report.findings.pop("correcting_layers", None)
    own_curves = report.findings.pop("curves", {})
    report.curves = curves or own_curves
    report.warnings = [*warnings, *inputs.warnings, *_copies(inputs, sides), *report.warnings]
    report.importance = insights.importance(model, known)
    report.spectra_before = insights.spectra_before(model, known)
    report.spectra_after = insights.spectra_after(model, known)
    report.fit_seconds, report.predict_seconds = fit_seconds, predict_seconds
    if getattr(recipe.options, "max_bands", None) and report.findings.get("reads_only_selected_bands"):
        model = _for_a_few_band_camera(model, np.sort(report.findings["selected_bands"]), known)
    report.size_bytes = len(bundle.weights(model.predictor, model.domain))
    progress(1, "Done")
    return model.amended(metrics=report.metrics), report


def _for_a_few_band_camera(model: Model, bands: NDArray[np.intp], known: Inputs) -> Model:
    """The same answers from the chosen bands alone. Without wavelengths they could not be told apart."""
    accepts = model.manifest.accepts
    if accepts.grid is None:
        return model
    predictor = model.predictor.taking_only(bands, accepts.bands)
    narrow = Model(model.manifest, predictor, Domain.of(known.spectra[:, bands], known.samples))
    return narrow.amended(accepts=accepts.only(bands), architecture=predictor.config)


def _copies(inputs: Inputs, sides: NDArray[np.str_]) -> list[Check]:
    """A split keeps copies together, unless the user listed them apart or they got their sides earlier."""
    first: dict[int, int] = {}
    pairs = {
        (inputs.cases[original].sample, inputs.cases[row].sample)
        for row, spectrum in enumerate(inputs.spectra)
        if sides[original := first.setdefault(hash(spectrum.tobytes()), row)] != sides[row]
    }
    detail = (
        f"{len({code for pair in pairs for code in pair}):,} fruit have the very same spectrum as a fruit on "
        f"another side of the split ({'; '.join(map(' and '.join, sorted(pairs)[:3]))}), so the figures may "
        "flatter. Merge or exclude the copies, and train again."
    )
    return [Check("copied_spectra", detail)] if pairs else []


@dataclass(frozen=True)
class _Recipe:
    training_set: TrainingSet
    method: Method
    options: Options
    accepts: Accepts

    @classmethod
    def of(
        cls, training_set: TrainingSet, method: Method, given: Mapping[str, object]
    ) -> tuple["_Recipe", list[Check]]:
        options, target = method.parse_options(given), training_set.target
        method.require_target(target.kind)
        labels = [(case.sample, case.label) for case in training_set.cases]
        tested = [sample for sample, side in training_set.sides.items() if side == "test"]
        rule = SplitRule(kind="listed", test_samples=tested) if tested else SplitRule(test_fraction=0)
        require_trainable(target, labels, rule)
        if options.sound_class and options.sound_class not in {label for _, label in labels}:
            raise InputError(
                "bad_options", f"No fruit has the {target.name} {options.sound_class!r}. Correct sound_class."
            )
        accepts, warnings = _within_range(common_ground(training_set.cases), options)
        return cls(training_set, method, options, accepts), warnings

    def fit(self, inputs: Inputs, progress: Progress, watched: Inputs | None = None) -> Model:
        target, labels = self.training_set.target, [case.label for case in inputs.cases]
        if len(set(labels)) < 2 or inputs.samples.max() < 1:
            raise InputError(
                "bad_split",
                f"With the test fruit and one fold set aside, the rest do not differ in {target.name}, so "
                "there is nothing to learn. Choose another split, or label more fruit.",
            )
        classes = sorted(set(map(str, labels))) if target.kind == "class" else []
        sound = sound_class(target.name, classes, self.options.sound_class)
        particular: dict[str, Any] = {"samples": inputs.samples}
        if inputs.squares is not None:
            # A class that this fold never learned has no loss to plot.
            if watched and classes:
                watched = watched[np.array([case.label in classes for case in watched.cases])]
            particular = {
                "watched": (watched.squares, watched.targets(classes)) if watched else None,
                "sound": None if sound is None else classes.index(sound),
            }
        predictor = self.method.load().fit(
            inputs.spectra if inputs.squares is None else inputs.squares,
            inputs.targets(classes),
            class_count=len(classes),
            wavelengths_nm=self.accepts.grid,
            options=self.options,
            seed=self.options.seed,
            progress=progress,
            **particular,
        )
        manifest = Manifest(
            method=self.method.name,
            options=self.options.model_dump(mode="json"),
            target=target,
            classes=classes,
            sound_class=sound,
            accepts=self.accepts,
            scan_settings=dict(self.training_set.scan_settings),
            guess=statistics.mode(sorted(map(str, labels)))
            if classes
            else statistics.fmean(map(float, labels)),
            architecture=predictor.config,
        )
        return Model(manifest, predictor, Domain.of(inputs.spectra, inputs.samples))


def _within_range(accepts: Accepts, options: Any) -> tuple[Accepts, list[Check]]:
    """A model never reads the bands outside its range, so it does not ask for them."""
    low, high, grid = options.low_nm, options.high_nm, accepts.grid
    if low is None and high is None:
        return accepts, []
    from_study = options.preset == "paper" and (low, high) == (
        options.PAPER.get("low_nm"),
        options.PAPER.get("high_nm"),
    )
    if from_study and (grid is None or np.mean((grid >= low) & (grid <= high)) < 0.2):
        detail = f"The study kept {low:g} to {high:g} nm, but these fruit have {accepts}. All were used."
        return accepts, [Check("band_range_ignored", detail)]
    if grid is None:
        raise InputError(
            "no_wavelengths",
            "A range in nm needs wavelengths, and these fruit have none. "
            "Give the dataset its wavelengths, or clear low_nm and high_nm.",
        )
    return accepts.only(band_range(grid, low, high)), []
