"""Models that look at a fruit's pixels, fitted into a square, and learn from the fruit's label."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import ndimage

from datasets.fruit import Crop, Fruit
from datasets.scans import Scan
from mlmodels.accepts import Accepts, Alignment
from mlmodels.cases import Case, Progress
from mlmodels.domain import Domain
from mlmodels.family import Floats
from mlmodels.framing import Frame, Square, Squares
from mlmodels.inputs import Inputs
from mlmodels.lesson import Lesson
from mlmodels.mean_spectra import mean_spectra
from mlmodels.model import Model
from mlmodels.portable.crops import crops_graph, laid_out, made_up_squares
from mlmodels.portable.graph import Graph, Trial
from mlmodels.prediction import Look
from mlmodels.probe import Probe, aligned_crops
from mlmodels.registry import Method
from mlmodels.registry.entry import HeatmapKind
from mlmodels.report import Report

_PROBES, _HEAT_PROBES = 24, 40


class CropsModel(Model):
    """Its inputs' items are `Squares`."""

    @classmethod
    def read(
        cls, cases: Sequence[Case], method: Method, options: Any, accepts: Accepts, progress: Progress
    ) -> Inputs:
        inputs, alignments = Inputs.of(cases, accepts)
        frame, squares = method.load().frame(options), Squares()
        for (_, crop), alignment in zip(inputs.crops(progress), alignments, strict=True):
            squares.append(frame.fit(crop, alignment))
        return replace(inputs, items=squares)

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Any, Domain]:
        return lesson.method.load().fit(lesson), Domain.of(lesson.inputs.spectra, lesson.inputs.samples)

    def outputs_for(self, inputs: Inputs) -> Floats:
        return np.array([self.look_at(square)[0] for square in inputs.items])

    def finished(self, known: Inputs) -> Self:
        """One scale for all of a model's maps. A typical defect reaches its top."""
        marked = known[np.array([case.label != self.manifest.sound_class for case in known.cases])]
        some = marked.some(_HEAT_PROBES)

        def scale(kind: HeatmapKind) -> tuple[float, float]:
            by_view = np.array([self.look_at(square, kind)[1][square.inside].max() for square in some.items])
            peaks = [by_view[rows].max() for rows in some.rows_by_case]
            return 0, float(np.quantile(peaks, 0.4) or max(peaks) or 1)

        own, *others = self.method.heatmaps
        return self.amended(heat_scale=scale(own), other_heat_scales={kind: scale(kind) for kind in others})

    def describe(self, report: Report, known: Inputs, tested: Inputs, progress: Progress) -> None:
        def preprocessed(group: Inputs) -> NDArray[np.floating]:
            spectra = [self.predictor.preprocessed(square) for square in group.some(_PROBES).items]
            return torch.stack(spectra).mean(0).cpu().numpy()

        sound = self.manifest.sound_index
        probed = (self.predictor.gradients(square, sound) for square in known.some(_PROBES).items)
        effects = [gradient.abs().sum(0) * pixels.std(0, correction=0) for pixels, gradient in probed]
        report.set_importance(torch.stack(effects).mean(0).double().cpu().numpy())
        report.spectra_before = mean_spectra(self.manifest, known)
        report.spectra_after = mean_spectra(self.manifest, known, preprocessed)

    def look(
        self, scan: Scan, fruit: Fruit, spectrum: NDArray[np.float32], alignment: Alignment, kind: Any
    ) -> Look:
        square = self.frame.fit(scan.crop(fruit), alignment)
        return Look(scan, fruit, *self._look_in_box(square, fruit.mask, kind))

    @torch.no_grad()
    def band_effects(self, look: Look, spectrum: NDArray[np.float32], alignment: Alignment) -> Floats:
        """The score's gradient times how far the pixels are from the training fruit's mean."""
        square = self.frame.fit(look.scan.crop(look.fruit), alignment)
        pixels, gradient = self.predictor.gradients(square, self.manifest.sound_index)
        usual = self.predictor.preprocessed(self._usual_square())
        effects = (gradient * (pixels - usual)).sum(0).double().cpu().numpy()
        # MNF weighs neighbouring bands unevenly, to cancel their noise.
        return np.abs(ndimage.gaussian_filter1d(effects, len(effects) / 100))

    def probes(self, case: Case) -> list[Probe]:
        def probe(crop: Crop, alignment: Alignment) -> Probe:
            square = self.frame.fit(crop, alignment)

            @torch.no_grad()
            def without(removed: NDArray[np.bool_]) -> Floats:
                placed = torch.from_numpy(self.frame.place(removed, crop.mask))
                return self.corrected(self.predictor.without(square, placed))

            return Probe(crop, lambda kind: self._look_in_box(square, crop.mask, kind)[1], without)

        return [probe(*view) for view in aligned_crops(case, self.manifest.accepts)]

    def trial_outputs(self) -> Floats:
        return self.look_at(self._usual_square())[0][None]

    def graph(self) -> Graph:
        return crops_graph(self.predictor, self.frame, self.manifest.accepts.bands)

    def trial(self, inputs: Inputs | None) -> Trial:
        squares = list(inputs.items) if inputs else made_up_squares(self.domain, self.frame.side, 3)
        return Trial(laid_out(squares), np.array([self.look_at(square)[0] for square in squares]))

    @cached_property
    def frame(self) -> Frame:
        frame: Frame = self.method.load().frame(self.predictor.options)
        return frame

    @torch.no_grad()
    def look_at(self, square: Square, kind: HeatmapKind | None = None) -> tuple[Floats, Any]:
        """The number or the probabilities, and the heat (side, side) if a `kind` is asked for."""
        if not kind:
            return self.corrected(self.predictor(square)), None
        output, heat = self.predictor.explain(square, self.manifest.sound_index, kind)
        output = self.corrected(output)
        return output, heat.float().cpu().numpy() * self.alarm(output)

    def _look_in_box(
        self, square: Square, mask: NDArray[np.bool_], kind: HeatmapKind | None
    ) -> tuple[Floats, Any]:
        output, heat = self.look_at(square, kind)
        # Only evidence is about single pixels. The other maps are coarse, and go on past the fruit's edge.
        known = square.inside | (kind != "evidence")
        return output, None if heat is None else self.frame.restore(heat, known, mask)

    def _usual_square(self) -> Square:
        inside = np.zeros((self.frame.side, self.frame.side), bool)
        inside[0, 0] = True
        return Square(self.usual_spectrum(), inside)


FAMILY = CropsModel
