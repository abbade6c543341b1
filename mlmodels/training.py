"""Trains a method on a frozen training set. All that learns from data is fitted again inside each fold."""

import statistics
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from datasets.problems import Check, InputError
from mlmodels import bundle
from mlmodels.accepts import Accepts
from mlmodels.cases import Case, Progress, TrainingSet
from mlmodels.chemometrics.rows import part
from mlmodels.copies import copied_samples
from mlmodels.inputs import Inputs
from mlmodels.intervals import half_width, with_crossed_intervals
from mlmodels.lesson import Lesson
from mlmodels.manifest import Manifest
from mlmodels.map_measures import measure_maps
from mlmodels.model import Model, family_of
from mlmodels.registry import Method, Options, method_named
from mlmodels.report import Report
from mlmodels.sides import joined, most_views
from mlmodels.split_rule import SplitRule, require_trainable


def train(
    training_set: TrainingSet, method: str, options: Mapping[str, object], progress: Progress
) -> tuple[Model, Report]:
    """Validates on each fold in turn, fits on all but the test fruit, and only then answers those."""
    started = time.perf_counter()
    recipe, warnings = _Recipe.of(training_set, method_named(method), options)
    inputs = recipe.read(part(progress, 0, 0.1))
    sides = np.array([training_set.sides[case.sample] for case in inputs.cases])
    folds = sorted({str(side) for side in sides} - {"train", "test"}, key=lambda fold: (len(fold), fold))
    family = family_of(recipe.method, recipe.options)
    if not all(family.can_validate(inputs[(sides != fold) & (sides != "test")]) for fold in folds):
        folds, sides = [], np.where(sides == "test", sides, "train")
    steps = np.linspace(0.1, 0.95, len(folds) + 2)

    def step(number: int, name: str) -> Progress:
        within = part(progress, steps[number], steps[number + 1])
        within(0, name)
        return lambda share, doing: within(share, f"{name}: {doing}")

    validation, curves, first = [], {}, None
    for number, fold in enumerate(folds):
        held_out, rest = inputs[sides == fold], inputs[(sides != fold) & (sides != "test")]
        doing = step(number, f"Fold {number + 1} of {len(folds)}")
        model = recipe.fit(rest, doing, watched=None if number else held_out)
        validation.append(model.score(held_out, fold))
        first = first or (model, rest, held_out)
        if not number and recipe.method.takes_with(recipe.options) != "spectra":
            curves = model.predictor.findings.get("curves", {})

    known, tested = inputs[sides != "test"], inputs[sides == "test"]
    model = recipe.fit(known, step(len(folds), "Final fit"))
    fit_seconds = time.perf_counter() - started
    progress(0.95, "Writing the report")
    model, results = model.settled(with_crossed_intervals(validation))
    model = model.amended(interval_half_width=half_width(results)).finished(known)
    asked = time.perf_counter()
    seen = model.score(known, "train")
    predict_seconds = (time.perf_counter() - asked) / len(known)
    results += [result for result, side in zip(seen, sides[sides != "test"], strict=True) if side == "train"]
    if tested:
        results += model.score(tested, "test")

    report = Report.of(model.manifest, inputs.cases, results, seen)
    report.findings = dict(model.predictor.findings)
    own_curves = report.findings.pop("curves", {})
    report.curves = curves or own_curves
    report.warnings = [*warnings, *inputs.warnings, *_copies(training_set), *report.warnings]
    report.fit_seconds, report.predict_seconds = fit_seconds, predict_seconds
    model.describe(report, known, tested, part(progress, 0.95, 0.97))
    if tested:
        measure_maps(report, model, tested.cases, part(progress, 0.97, 1))
    elif first:  # the final fit has seen every fruit
        measure_maps(report, first[0].finished(first[1]), first[2].cases, part(progress, 0.97, 1))
    model = model.trimmed(known)
    report.size_bytes = len(bundle.weights(model.predictor, model.domain))
    torch.cuda.empty_cache()  # or an idle worker keeps a GPU's memory from those that predict
    progress(1, "Done")
    return model.amended(metrics=report.metrics), report


def _copies(training_set: TrainingSet) -> list[Check]:
    """A split keeps copies together, unless the user listed them apart or they got their sides earlier."""
    sides, groups = training_set.sides, copied_samples(training_set.cases)
    pairs = {(first, other) for first, *others in groups for other in others if sides[first] != sides[other]}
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
        if method.takes_with(options) != "pixels":
            labels = [(case.sample, case.label) for case in training_set.cases]
            tested = [sample for sample, side in training_set.sides.items() if side == "test"]
            rule = SplitRule(kind="listed", test_samples=tested) if tested else SplitRule(test_fraction=0)
            require_trainable(target, labels, rule)
        if options.sound_class and options.sound_class not in _classes_of(training_set.cases):
            raise InputError(
                "bad_options", f"No fruit has the {target.name} {options.sound_class!r}. Correct sound_class."
            )
        accepts, warnings = family_of(method, options).accepting(training_set.cases, options)
        return cls(training_set, method, options, accepts), warnings

    def read(self, progress: Progress) -> Inputs:
        _, sound = self._classes(self.training_set.cases)
        cases = joined(self.training_set.cases, self.method, self.options, has_sound_class=sound is not None)
        family = family_of(self.method, self.options)
        options = self.options.model_copy(update={"sound_class": sound})
        return family.read(cases, self.method, options, self.accepts, progress)

    def fit(self, inputs: Inputs, progress: Progress, watched: Inputs | None = None) -> Model:
        target, labels = self.training_set.target, [case.label for case in inputs.cases]
        classes, sound = self._classes(inputs.cases)
        by_pixel = self.method.takes_with(self.options) == "pixels"
        if len(classes or set(labels)) < 2 or (inputs.samples.max() < 1 and not by_pixel):
            raise InputError(
                "bad_split",
                f"With the test fruit and one fold set aside, the rest do not differ in {target.name}, so "
                "there is nothing to learn. Choose another split, or label more fruit.",
            )
        if watched and classes:  # a class that this fold never learned has no loss to plot
            watched = watched[np.array([case.label in classes for case in watched.cases])]
        family = family_of(self.method, self.options)
        predictor, domain = family.fit(
            Lesson(
                method=self.method,
                options=self.options,
                accepts=self.accepts,
                inputs=inputs,
                watched=watched or None,
                classes=classes,
                sound=None if sound is None else classes.index(sound),
                progress=progress,
            )
        )
        manifest = Manifest(
            method=self.method.name,
            options=self.options.model_dump(mode="json"),
            target=target,
            classes=classes,
            sound_class=sound,
            accepts=self.accepts,
            most_views=most_views(inputs.cases),
            scan_settings=dict(self.training_set.scan_settings),
            guess=statistics.mode(sorted(map(str, labels)))
            if classes
            else statistics.fmean(map(float, labels)),
            architecture=predictor.config,
        )
        return family(manifest, predictor, domain)

    def _classes(self, cases: Sequence[Case]) -> tuple[list[str], str | None]:
        """Those that these cases teach, and the sound one among them."""
        target = self.training_set.target
        if target.kind != "class":
            return [], None
        classes = _classes_of(cases, regions=self.method.takes_with(self.options) == "pixels")
        return classes, self.method.sound_among(target.name, classes, self.options)


def _classes_of(cases: Sequence[Case], *, regions: bool = True) -> list[str]:
    marked = {name for case in cases for seen in case.observations for name in seen.region_classes if regions}
    return sorted({str(case.label) for case in cases} | marked)
