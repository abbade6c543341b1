"""Models that look at a fruit's pixels, fitted into a square, and learn from the fruit's label."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray

from datasets.fruit import Fruit
from datasets.scans import Scan
from mlmodels.accepts import Accepts, Alignment
from mlmodels.cases import Case, Progress
from mlmodels.domain import Domain
from mlmodels.framing import Frame, Square, Squares
from mlmodels.inputs import Inputs
from mlmodels.lesson import Lesson
from mlmodels.mean_spectra import mean_spectra
from mlmodels.model import Floats, Model
from mlmodels.prediction import Look
from mlmodels.registry import Method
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
        inputs, watched = lesson.inputs, lesson.watched
        predictor = lesson.method.load().fit(
            inputs.items,
            lesson.targets,
            watched=(watched.items, watched.targets(lesson.classes)) if watched else None,
            sound=lesson.sound,
            **lesson.usual_arguments,
        )
        return predictor, Domain.of(inputs.spectra, inputs.samples)

    def outputs_for(self, inputs: Inputs) -> Floats:
        return np.array([self.look_at(square)[0] for square in inputs.items])

    def finished(self, known: Inputs) -> Self:
        """One scale for all of a model's maps. A typical defect reaches its top."""
        marked = known[np.array([case.label != self.manifest.sound_class for case in known.cases])]
        some, peaks = marked.some(_HEAT_PROBES), []
        for square in some.items:
            _, heat = self.look_at(square, explain=True)
            assert heat is not None
            peaks.append(heat[square.inside].max())
        peaks = [np.array(peaks)[rows].max() for rows in some.rows_by_case]
        return self.amended(heat_scale=(0, float(np.quantile(peaks, 0.4) or max(peaks) or 1)))

    def describe(self, report: Report, known: Inputs, tested: Inputs, progress: Progress) -> None:
        def preprocessed(group: Inputs) -> NDArray[np.floating]:
            spectra = [self.predictor.preprocessed(square) for square in group.some(_PROBES).items]
            return torch.stack(spectra).mean(0).cpu().numpy()

        sound = self.manifest.sound_index
        effects = [self.predictor.importance(square, sound) for square in known.some(_PROBES).items]
        report.set_importance(torch.stack(effects).mean(0).double().cpu().numpy())
        report.spectra_before = mean_spectra(self.manifest, known)
        report.spectra_after = mean_spectra(self.manifest, known, preprocessed)

    def look(
        self, scan: Scan, fruit: Fruit, spectrum: NDArray[np.float32], alignment: Alignment, kind: Any
    ) -> Look:
        output, heat = self.look_at(self.frame.fit(scan.crop(fruit), alignment), explain=bool(kind))
        if heat is not None:
            heat = self.frame.restore(heat, np.ones_like(heat, bool), fruit.mask)
        return Look(scan, fruit, output, heat)

    def trial_outputs(self) -> Floats:
        inside = np.zeros((self.frame.side, self.frame.side), bool)
        inside[0, 0] = True
        return self.look_at(Square(self.usual_spectrum(), inside))[0][None]

    @cached_property
    def frame(self) -> Frame:
        frame: Frame = self.method.load().frame(self.predictor.options)
        return frame

    @torch.no_grad()
    def look_at(self, square: Square, *, explain: bool = False) -> tuple[Floats, NDArray[np.float32] | None]:
        """The number or the probabilities, and the heat over the square."""
        if not explain:
            return self.corrected(self.predictor(square)), None
        output, heat = self.predictor.explain(square, self.manifest.sound_index)
        output = self.corrected(output)
        return output, heat.float().cpu().numpy() * self.alarm(output)


FAMILY = CropsModel
