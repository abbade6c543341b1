"""Measures a model's heat maps on held-out fruit, and draws some of those fruit."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from mlmodels.cases import Case, Observation, Progress
from mlmodels.heat_pictures import Legend, portrait
from mlmodels.map_report import Deletion, MapFigures, MapReport, ShownFruit
from mlmodels.metrics import CaseResult
from mlmodels.model import Model
from mlmodels.pixelwise.verdict import harmless
from mlmodels.probe import Probe
from mlmodels.report import Report
from mlmodels.sound_class import sound_class

Heat = NDArray[np.float32]
Mask = NDArray[np.bool_]

REMOVED = (0, 0.025, 0.05, 0.1, 0.2, 0.35, 0.5)
_MEASURED, _SHOWN, _MORE_WRONG = 48, 8, 4
_RANDOM_GRAIN = 8  # places across the fruit; scattered pixels would be an easier rival than patches are


def measure_maps(report: Report, model: Model, held_out: Sequence[Case], progress: Progress) -> None:
    """Adds to `report`, if the fruit have pixels and the model's family can be probed."""
    pictured = [case for case in held_out if all(seen.load_crop for seen in case.observations)]
    random = np.random.default_rng(0)
    cases = [pictured[index] for index in random.permutation(len(pictured))]
    if not cases or not model.method.heatmaps or not model.probes(cases[0]):
        return
    answers = {result.key: result for result in report.cases}
    tally, gallery, shown = _Tally(model, random), {}, _shown(cases, answers)
    measured = {case.key for case in cases[:_MEASURED]}
    visited = [case for case in cases if case.key in measured or case.key in shown]
    legend = Legend.of(model.manifest, model.method.heatmaps[0])
    for done, case in enumerate(visited):
        progress(done / len(visited), "Measuring the heat maps")
        view, answer = _View.most_telling(model, case), answers[case.key]
        if case.key in measured:
            tally.add(view, case)
        if case.key in shown:
            name = f"fruit-{shown.index(case.key) + 1}.png"
            caption = model.manifest.caption(answer.value, answer.probabilities)
            report.pictures[name] = portrait(view.probe.crop, caption, view.heat, legend, view.region)
            gallery[case.key] = ShownFruit(
                **answer.model_dump(include={"key", "sample", "label", "value"}),
                view=view.seen.view,
                right=_right(answer),
                found_nothing=legend.finds_nothing(view.heat),
                image=name,
            )
    part: Literal["test", "validation"] = "test" if answers[cases[0].key].side == "test" else "validation"
    report.maps = tally.summed_up(part, len(measured), [gallery[key] for key in shown])


def agreement(heat: Heat, region: Mask) -> tuple[bool, float]:
    """Whether the peak is inside `region`, and its IoU with as many of the hottest pixels."""
    hottest = _ranks(heat) < region.sum()
    found = np.nanmax(heat) > np.nanmin(heat)  # an even map has no peak, unless it is all region
    inside = region.flat[np.nanargmax(heat)] if found else region[np.isfinite(heat)].all()
    return bool(inside), float((hottest & region).sum() / (hottest | region).sum())


def _ranks(heat: Heat) -> NDArray[np.intp]:
    """0 for the hottest pixel. Ties fall at random, and pixels off the fruit come last."""
    order = np.lexsort((np.random.default_rng(0).random(heat.size), -heat.ravel()))
    return order.argsort().reshape(heat.shape)


def _right(answer: CaseResult) -> bool:
    if answer.interval:
        return answer.interval[0] <= float(answer.label) <= answer.interval[1]
    return answer.value == answer.label


def _shown(cases: Sequence[Case], answers: Mapping[str, CaseResult]) -> list[str]:
    """Fruit of each label, the same ones for any model on this split, and then its own worst mistakes."""
    met: Counter[object] = Counter()
    turns = {}
    for case in cases:
        group = case.label if isinstance(case.label, str) else None
        turns[case.key] = met[group]
        met[group] += 1
    usual = sorted(sorted(turns, key=turns.__getitem__)[:_SHOWN], key=lambda key: answers[key].label)
    wrong = [key for key in turns if key not in usual and not _right(answers[key])]
    return usual + sorted(wrong, key=lambda key: -answers[key].error)[:_MORE_WRONG]


@dataclass(frozen=True, eq=False)
class _View:
    seen: Observation
    probe: Probe
    heat: Heat  # the method's own map
    region: Mask | None  # of the fruit's own defect

    @classmethod
    def most_telling(cls, model: Model, case: Case) -> "_View":
        """The view whose map is hottest."""
        views = []
        for seen, probe in zip(case.observations, model.probes(case), strict=True):
            views.append((seen, probe, probe.heat(model.method.heatmaps[0])))
        seen, probe, heat = max(views, key=lambda view: np.nanmax(view[2]))
        if not (damage := _marked_damage(case, model.manifest.sound_class)):
            return cls(seen, probe, heat, None)
        # Where the defect is marked only on another side, this map has missed it.
        marked, nothing = seen.load_regions() if seen.load_regions else {}, np.zeros_like(probe.crop.mask)
        return cls(
            seen, probe, heat, np.any([marked.get(name, nothing) for name in damage], 0) & probe.crop.mask
        )


def _marked_damage(case: Case, sound: str | None) -> list[str]:
    """The classes of region that a map should find. A fruit labelled `bruised` may be marked `bruise`."""
    names = sorted({name for seen in case.observations for name in seen.region_classes})
    if case.label == sound:
        return []
    if case.label in names or sound is None:
        return [name for name in names if name == case.label]
    no_damage = harmless(names, sound_class("", names, None))
    return [name for name, fine in zip(names, no_damage, strict=True) if not fine and name != sound]


class _Tally:
    def __init__(self, model: Model, random: np.random.Generator) -> None:
        self.model, self.random = model, random
        self.curves: dict[str, list[Any]] = {kind: [] for kind in (*model.method.heatmaps, "random")}
        self.agreements: dict[str, list[tuple[bool, float]]] = {kind: [] for kind in model.method.heatmaps}
        self.calm: dict[str, list[bool]] = {kind: [] for kind in model.method.heatmaps}

    def add(self, view: _View, case: Case) -> None:
        manifest, probe, mask = self.model.manifest, view.probe, view.probe.crop.mask
        own, *others = self.model.method.heatmaps
        maps = {own: view.heat} | {kind: probe.heat(kind) for kind in others}
        for kind, heat in maps.items():
            if case.label == manifest.sound_class:
                self.calm[kind].append(Legend.of(manifest, kind).finds_nothing(heat))
            if view.region is not None:
                self.agreements[kind].append(
                    agreement(heat, view.region) if view.region.any() else (False, 0)
                )
        [whole] = probe.without(np.zeros_like(mask)[None])
        if manifest.classes and whole.argmax() == manifest.sound_index:
            return
        coarse = self.random.random((_RANDOM_GRAIN, _RANDOM_GRAIN), np.float32)
        rival = np.where(mask, cv2.resize(coarse, mask.shape[::-1], interpolation=cv2.INTER_CUBIC), np.nan)
        counts = (np.array(REMOVED[1:]) * mask.sum()).astype(int)[:, None, None]
        for name, heat in [*maps.items(), ("random", rival)]:
            outputs = np.array([whole, *probe.without(_ranks(heat) < counts)])
            self.curves[name].append(outputs[:, whole.argmax()] if manifest.classes else outputs)

    def summed_up(
        self, part: Literal["test", "validation"], cases: int, gallery: list[ShownFruit]
    ) -> MapReport:
        kinds = self.model.method.heatmaps
        return MapReport(
            part=part,
            cases=cases,
            deleted_from=len(self.curves["random"]),
            with_regions=len(self.agreements[kinds[0]]),
            removed=list(REMOVED),
            random=self._deletion("random"),
            figures=[
                MapFigures(
                    kind=kind,
                    deletion=self._deletion(kind),
                    peak_inside=_mean([inside for inside, _ in self.agreements[kind]]),
                    iou=_mean([iou for _, iou in self.agreements[kind]]),
                    calm=_mean(self.calm[kind]),
                )
                for kind in kinds
            ],
            gallery=gallery,
        )

    def _deletion(self, name: str) -> Deletion | None:
        if not self.curves[name]:
            return None
        scores = np.mean(self.curves[name], axis=0)
        return Deletion(scores=scores.tolist(), area=float(np.trapezoid(scores, REMOVED) / REMOVED[-1]))


def _mean(values: Sequence[float]) -> float | None:
    return float(np.mean(values)) if values else None
