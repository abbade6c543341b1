"""Models that learn from regions, give every pixel a class, and judge a fruit by its damaged share."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray

from datasets.fruit import Crop, Fruit
from datasets.problems import InputError
from datasets.scans import Scan
from mlmodels.accepts import Accepts, Alignment
from mlmodels.cases import Case, Observation, Progress, Side
from mlmodels.domain import Domain
from mlmodels.family import Floats
from mlmodels.inputs import Inputs
from mlmodels.lesson import Lesson
from mlmodels.metrics import CaseResult
from mlmodels.model import Model
from mlmodels.pixelwise import judging, reporting
from mlmodels.pixelwise.class_map import ClassMap
from mlmodels.pixelwise.figures import summed
from mlmodels.pixelwise.importance import effects_of_swapping
from mlmodels.pixelwise.surface import Drawn, Marked, Markings, Regions, Surface
from mlmodels.pixelwise.verdict import harmless
from mlmodels.portable.graph import Graph, Trial
from mlmodels.portable.pixels import pixels_graph, pixels_trial
from mlmodels.prediction import Look
from mlmodels.probe import Probe, aligned_crops
from mlmodels.registry import Method
from mlmodels.registry.entry import HeatmapKind
from mlmodels.registry.regions import RegionOptions, region_options
from mlmodels.report import Report
from mlmodels.split_rule import MAX_CLASSES

_DRAWN, _FEWEST_DRAWN = 16_000, 24  # pixels of each class: from all fruit, and from each
_EXTENT_PROBES = 8
_FEWEST_TO_VALIDATE = 2  # marked fruit beside a fold, which inner folds need


class PixelsModel(Model):
    """Its inputs' items are `Marked`."""

    @classmethod
    def read(
        cls, cases: Sequence[Case], method: Method, options: Any, accepts: Accepts, progress: Progress
    ) -> Inputs:
        """`options.sound_class` names the sound class, if there is one."""
        inputs, alignments = Inputs.of(cases, accepts)
        count, items = max(_FEWEST_DRAWN, _DRAWN // len(alignments)), np.empty(len(alignments), object)
        for row, (seen, crop) in enumerate(inputs.crops(progress)):
            case, surface = cases[inputs.owners[row]], partial(_surface, seen, alignments[row])
            sound = options.sound_class if case.label == options.sound_class else None
            regions = partial(_regions, seen, crop.mask, sound)
            drawn = Drawn.of(Surface(crop, alignments[row]), regions(), count)
            items[row] = Marked(case.sample, max(crop.mask.shape), drawn, surface, regions)
        return replace(inputs, items=items)

    @classmethod
    def can_validate(cls, rest: Inputs) -> bool:
        marked = _marked(rest)
        return len({one.sample for one in marked}) >= _FEWEST_TO_VALIDATE and len(_taught(marked)) > 1

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Any, Domain]:
        options, inputs = region_options(lesson.method, lesson.options), lesson.inputs
        markings = Markings(_marked(inputs), lesson.classes, lesson.sound, lesson.accepts.grid, options.seed)
        if len(taught := _taught(markings.fruit)) < 2:
            raise InputError(
                "one_class",
                f"The training fruit's regions show {'only ' + taught.pop() if taught else 'no class'}, and "
                "two classes are needed. Mark sound skin too, send the masks with `unmarked` as the sound "
                "class, or label some fruit as sound.",
            )
        if len(lesson.classes) > MAX_CLASSES:
            raise InputError(
                "too_many_classes", f"The regions have more than {MAX_CLASSES} classes. Merge some."
            )
        watched = lesson.watched and replace(markings, fruit=_marked(lesson.watched))
        predictor = lesson.method.load(lesson.options).fit(markings, options, lesson.progress, watched)
        predictor.config["widespread"] = _widespread(predictor, markings) if options.clean else []
        return predictor, Domain.of(inputs.spectra, inputs.samples)

    def settled(self, validation: list[CaseResult]) -> tuple[Self, list[CaseResult]]:
        if self.manifest.sound_class is None:
            return self, validation
        verdict, validation = judging.settle(self.manifest, validation, self.settings.area_threshold)
        return self.amended(verdict=verdict), validation

    def finished(self, known: Inputs) -> Self:
        return self

    def outputs_for(self, inputs: Inputs) -> Floats:
        return np.array([self.judge(self.class_map(one.surface()).shares) for one in inputs.items])

    def score(self, inputs: Inputs, side: Side) -> list[CaseResult]:
        results, inside = [], self.domain.holds(inputs.spectra)
        for case, rows in zip(inputs.cases, inputs.rows_by_case, strict=True):
            by_view, confusions = [], []
            for one in inputs.items[rows]:
                found = self.class_map(one.surface())
                by_view.append(found.shares)
                confusions.append(found.against(one.regions(), self.manifest.classes))
            shares = judging.of_the_fruit(self.manifest, np.array(by_view))
            answer = dict(self.answer(self.judge(shares)[None], inside[rows])) | self._in_json(shares)
            known = {"key": case.key, "sample": case.sample, "side": side, "label": case.label}
            results.append(CaseResult(**answer, **known, pixels=summed(confusions)))
        return results

    def describe(self, report: Report, known: Inputs, tested: Inputs, progress: Progress) -> None:
        reporting.describe(self, report, known, tested, progress)

    def look(
        self, scan: Scan, fruit: Fruit, spectrum: NDArray[np.float32], alignment: Alignment, kind: Any
    ) -> Look:
        found = self.class_map(Surface(scan.crop(fruit), alignment))
        look = Look(scan, fruit, self.judge(found.shares), None, details=self._in_json(found.shares))
        if not kind:
            return look
        return replace(look, heat=self._heat(found), classes=found.classes)

    def band_effects(self, look: Look, spectrum: NDArray[np.float32], alignment: Alignment) -> Floats:
        """Between the pixels that have the fruit's class and the training fruit's mean."""
        surface = Surface(look.scan.crop(look.fruit), alignment)
        deciding = self.class_map(surface).classes[surface.mask] == look.output.argmax()
        pixels = surface.pixels[deciding] if deciding.any() else surface.pixels
        return effects_of_swapping(self.predictor, [pixels, self.usual_spectrum()])

    def probes(self, case: Case) -> list[Probe]:
        def probe(crop: Crop, alignment: Alignment) -> Probe:
            values = alignment(crop.values)

            def output(removed: NDArray[np.bool_]) -> Floats:
                kept = (crop.usable & ~removed) + np.float32(1e-9)
                filled = values.copy("K")
                filled[removed] = np.einsum("hw,hwb->b", kept / kept.sum(), values)
                surface = Surface(Crop(filled, crop.mask, crop.usable, None, crop.units))
                return self.judge(self.class_map(surface).shares)

            heat = self._heat(self.class_map(Surface(crop, alignment)))
            return Probe(crop, lambda _: heat, lambda masks: np.array([output(one) for one in masks]))

        if self.manifest.sound_class is None:  # with no damage to find, the pixel figures say it all
            return []
        return [probe(*view) for view in aligned_crops(case, self.manifest.accepts)]

    def details(self, looks: Sequence[Look]) -> dict[str, Any]:
        by_view = np.array([list(look.details["shares"].values()) for look in looks])
        threshold = self.manifest.verdict and self.manifest.verdict.area_threshold
        return self._in_json(judging.of_the_fruit(self.manifest, by_view)) | {"area_threshold": threshold}

    def heatmap(self, explain: str | None) -> HeatmapKind | None:
        return "class_map" if explain == "class_map" or super().heatmap(explain) else None

    def trial_outputs(self) -> Floats:
        surface = Surface.of(np.tile(self.usual_spectrum(), (3, 2, 1)), np.ones((3, 2), bool))
        return self.judge(self.class_map(surface).shares)[None]

    def graph(self) -> Graph:
        return pixels_graph(self.predictor, self.manifest, clean=self.settings.clean)

    def trial(self, inputs: Inputs | None) -> Trial:
        return pixels_trial(self.predictor, self.domain, inputs.items if inputs else ())

    @cached_property
    def settings(self) -> RegionOptions:
        return region_options(self.method, self.options)

    def class_map(self, surface: Surface) -> ClassMap:
        planes = self.corrected(torch.from_numpy(self.predictor.look(surface)))
        found = ClassMap(planes.astype(np.float32, copy=False), surface.mask)
        if not self.settings.clean:
            return found
        widespread = np.isin(self.manifest.classes, self.manifest.architecture["widespread"])
        return found.by_extent(widespread, self._harmless).cleaned(
            surface.usable, self._harmless, self.manifest.sound_index
        )

    def judge(self, shares: Floats) -> Floats:
        return judging.probabilities(self.manifest, shares)

    @property
    def _harmless(self) -> NDArray[np.bool_]:
        return harmless(self.manifest.classes, self.manifest.sound_class)

    def _heat(self, found: ClassMap) -> NDArray[np.float32]:
        """The probability of damage, or with no sound class that of the first class."""
        hot = ~self._harmless if self.manifest.sound_class else np.arange(len(found.shares)) == 0
        heat = found.probabilities[hot].sum(0) * np.float32(self.alarm(self.judge(found.shares)))
        return np.where(found.mask, heat, np.float32(np.nan))

    def _in_json(self, shares: Floats) -> dict[str, Any]:
        return {
            "shares": dict(zip(self.manifest.classes, shares.tolist(), strict=True)),
            "damaged_share": judging.damaged_share(self.manifest, shares),
        }


def _surface(seen: Observation, alignment: Alignment) -> Surface:
    assert seen.load_crop
    return Surface(seen.load_crop(), alignment)


def _regions(seen: Observation, mask: NDArray[np.bool_], sound: str | None) -> Regions:
    """A sound fruit that nobody marked is sound throughout."""
    marked = seen.load_regions() if seen.load_regions else {}
    if regions := {name: region & mask for name, region in marked.items() if region[mask].any()}:
        return regions
    return {sound: mask} if sound else {}


def _widespread(predictor: Any, markings: Markings) -> list[str]:
    """Among several defects, those that cover most of every fruit that has them."""
    if markings.sound is None:
        return []
    damage = ~harmless(markings.classes, markings.classes[markings.sound])
    defects, found = np.array(markings.classes)[damage].tolist(), []
    for name in defects if len(defects) > 1 else ():
        holders = [one for one in markings.fruit if name in one.drawn.names]
        surfaces = (one.surface() for one in holders[:_EXTENT_PROBES])
        maps = (ClassMap(predictor.look(surface), surface.mask) for surface in surfaces)
        extents = [one.share_of(damage) for one in maps]
        if len(extents) >= 3 and np.quantile(extents, 0.2) > 0.5:
            found.append(name)
    return found if found != defects else []


def _marked(inputs: Inputs) -> list[Marked]:
    return [one for one in inputs.items if len(one.drawn.names)]


def _taught(marked: Sequence[Marked]) -> set[str]:
    return {name for one in marked for name in one.drawn.names.tolist()}


FAMILY = PixelsModel
