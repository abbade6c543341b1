"""Models that answer from a fruit's mean spectrum."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from datasets.fruit import Crop, Fruit
from datasets.problems import InputError
from datasets.scans import Scan
from mlmodels.accepts import Accepts, Alignment
from mlmodels.cases import Case, Progress
from mlmodels.chemometrics.rows import part
from mlmodels.deciding_bands import deciding_bands
from mlmodels.domain import Domain
from mlmodels.family import Floats
from mlmodels.framing import Frame
from mlmodels.inputs import Inputs
from mlmodels.lesson import Lesson
from mlmodels.mean_spectra import mean_spectra
from mlmodels.model import Model
from mlmodels.portable.graph import Graph, Trial
from mlmodels.portable.spectra import made_up_spectra, spectra_graph
from mlmodels.prediction import Look, Prediction, Result, strangers
from mlmodels.probe import Probe, aligned_crops
from mlmodels.registry import Method
from mlmodels.report import Report
from mlmodels.sides import defect_lead

_PROBES, _WINDOWS = 24, 120
_MOST_EXPLAINED = 500  # each row costs an answer for every window
# A model that learned mean spectra magnifies one pixel's noise, so its map reads small neighbourhoods.
_MAP_FRAME = Frame(side=32, enlarge=False)


class SpectraModel(Model):
    @classmethod
    def read(
        cls, cases: Sequence[Case], method: Method, options: Any, accepts: Accepts, progress: Progress
    ) -> Inputs:
        return Inputs.of(cases, accepts)[0]

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Any, Domain]:
        inputs, targets, sound = lesson.inputs, lesson.targets, lesson.sound
        samples = inputs.samples

        def fit(rows: NDArray[np.bool_] | slice, progress: Progress) -> Any:
            fruit = np.unique(samples[rows], return_inverse=True)[1]
            arguments = lesson.usual_arguments | {"samples": fruit, "progress": progress}
            return lesson.method.load().fit(inputs.spectra[rows], targets[rows], **arguments)

        domain = Domain.of(inputs.spectra, samples)
        if sound is None or len(inputs) == len(targets):
            return fit(slice(None), lesson.progress), domain
        # A damaged fruit has sound sides too. A first fit finds the side that shows its damage best.
        first = fit(slice(None), part(lesson.progress, 0, 0.5)).eval()
        with torch.no_grad():
            outputs = first(torch.from_numpy(inputs.spectra).double()).numpy()
        leads, telling = outputs[np.arange(len(targets)), targets] - outputs[:, sound], targets == sound
        telling[[rows[leads[rows].argmax()] for rows in inputs.rows_by_case]] = True
        return fit(telling, part(lesson.progress, 0.5, 1)), domain

    def outputs_for(self, inputs: Inputs) -> Floats:
        return self.outputs(inputs.spectra)

    def finished(self, known: Inputs) -> Self:
        if self.manifest.classes:
            return self
        return self.amended(heat_scale=np.quantile(known.targets([]), [0, 1]).tolist())

    def describe(self, report: Report, known: Inputs, tested: Inputs, progress: Progress) -> None:
        report.set_importance(self._effect_of_swapping(known.some(_PROBES).spectra))
        report.spectra_before = mean_spectra(self.manifest, known)
        if count := report.findings.pop("correcting_layers", None):
            layers = self.predictor.branches[0][:count]

            def corrected(group: Inputs) -> NDArray[np.floating]:
                return np.asarray(layers(torch.from_numpy(group.spectra).double()).mean(0))

            report.spectra_after = mean_spectra(self.manifest, known, corrected)

    def trimmed(self, known: Inputs) -> Self:
        """For a few-band camera. Without wavelengths the chosen bands could not be told apart."""
        accepts, findings = self.manifest.accepts, self.predictor.findings
        limited = getattr(self.options, "max_bands", None) and findings.get("reads_only_selected_bands")
        if not limited or accepts.grid is None:
            return self
        bands = np.sort(findings["selected_bands"])
        predictor = self.predictor.taking_only(bands, accepts.bands)
        narrow = replace(self, predictor=predictor, domain=Domain.of(known.spectra[:, bands], known.samples))
        return narrow.amended(accepts=accepts.only(bands), architecture=predictor.config)

    def look(
        self, scan: Scan, fruit: Fruit, spectrum: NDArray[np.float32], alignment: Alignment, kind: Any
    ) -> Look:
        [output] = self.outputs(spectrum[None])
        return Look(
            scan, fruit, output, self._pixel_map(scan.crop(fruit), alignment, output) if kind else None
        )

    def band_effects(self, look: Look, spectrum: NDArray[np.float32], alignment: Alignment) -> Floats:
        return self._effects(spectrum)

    def _effects(self, spectrum: NDArray[np.float32]) -> Floats:
        """Gives the spectrum the training fruit's mean values around one band after another."""
        windows = _windows(len(spectrum))
        outputs = self.outputs(np.vstack([spectrum, spectrum + windows * (self.usual_spectrum() - spectrum)]))
        if self.manifest.classes:  # in odds, since a sure answer's probability hardly moves
            answer = outputs[0].argmax()
            outputs = np.log(
                (outputs[:, answer] + 1e-12) / (np.delete(outputs, answer, 1).sum(axis=1) + 1e-12)
            )
        return np.asarray(np.abs(outputs[1:] - outputs[0]) @ windows)

    def probes(self, case: Case) -> list[Probe]:
        def probe(crop: Crop, alignment: Alignment) -> Probe:
            pixels = crop.values[crop.usable]

            def without(removed: NDArray[np.bool_]) -> Floats:
                kept = ~removed[:, crop.usable] + np.float32(1e-9)  # never none at all
                return self.outputs(alignment((kept / kept.sum(axis=1, keepdims=True)) @ pixels))

            [output] = without(np.zeros_like(crop.mask)[None])
            return Probe(crop, lambda _: self._pixel_map(crop, alignment, output), without)

        return [probe(*view) for view in aligned_crops(case, self.manifest.accepts)]

    def trial_outputs(self) -> Floats:
        return self.outputs(self.usual_spectrum())

    def graph(self) -> Graph:
        return spectra_graph(self.predictor, self.manifest.accepts.bands)

    def trial(self, inputs: Inputs | None) -> Trial:
        spectra = inputs.spectra if inputs else made_up_spectra(self.domain, 3)
        return Trial([spectra], self.outputs(spectra))

    def predict_spectra(
        self, spectra: ArrayLike, wavelengths_nm: ArrayLike | None, *, wavelengths: bool = False
    ) -> Prediction:
        rows = np.atleast_2d(np.asarray(spectra, np.float32))
        grid = None if wavelengths_nm is None else np.asarray(wavelengths_nm, float)
        if rows.ndim != 2 or not rows.size or (grid is not None and grid.shape != rows.shape[1:]):
            raise InputError("bad_spectra", "Give one or more rows, each with one value for each wavelength.")
        alignment = self.manifest.accepts.align("The table", rows.shape[1], grid)
        rows = alignment(rows)
        if len(gaps := np.flatnonzero(~np.isfinite(rows).all(axis=1))):
            raise InputError("missing_values", f"Spectrum {gaps[0] + 1} has gaps. Fill them in or remove it.")
        answers = map(self.answer, self.outputs(rows)[:, None], self.domain.holds(rows)[:, None])
        results = [Result(**dict(answer), position=row) for row, answer in enumerate(answers, 1)]
        if wavelengths:
            if len(rows) > _MOST_EXPLAINED:
                raise InputError(
                    "too_many_rows", f"Ask for the wavelengths of at most {_MOST_EXPLAINED} rows at once."
                )
            found = (deciding_bands(self._effects(row), self.manifest.accepts.wavelengths_nm) for row in rows)
            results = [replace(result, details={"wavelengths": next(found)}) for result in results]
        return Prediction(self.manifest, results, [*alignment.warnings, *strangers(results)])

    @torch.no_grad()
    def outputs(self, spectra: NDArray[np.floating]) -> Floats:
        """Numbers (row,) or probabilities (row, class)."""
        return self.corrected(self.predictor(torch.from_numpy(spectra.astype(float))))

    def _pixel_map(self, crop: Crop, alignment: Alignment, output: Floats) -> NDArray[np.float32]:
        """At each pixel: the number, or the lead of a defect over sound, or the answer's probability."""
        pixels, inside = _MAP_FRAME.fit(crop, alignment)
        answers, sound = self.outputs(pixels), self.manifest.sound_index
        if sound is not None:
            answers = defect_lead(answers, sound)
        elif self.manifest.classes:
            answers = answers[:, output.argmax()]
        values = np.zeros(inside.shape, np.float32)
        values[inside] = answers * self.alarm(output)
        return _MAP_FRAME.restore(values, inside, crop.mask)

    def _effect_of_swapping(self, spectra: NDArray[np.float32]) -> Floats:
        """Gives each spectrum another's values around one band after another."""
        windows = _windows(spectra.shape[1])
        before, difference = self.outputs(spectra), np.roll(spectra, 1, axis=0) - spectra
        changes = [np.abs(self.outputs(spectra + window * difference) - before).mean() for window in windows]
        return np.asarray(changes @ windows)


def _windows(bands: int) -> Floats:
    """Window, band. Each fades in, or a derivative would see steps, and together they sum to one."""
    centres = np.linspace(0, bands - 1, min(bands, _WINDOWS))
    return np.array([np.interp(np.arange(bands), centres, peak) for peak in np.eye(len(centres))])


FAMILY = SpectraModel
