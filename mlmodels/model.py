"""A trained model: from a scan or a table to answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from datasets.captures import Capture
from datasets.checks import survey
from datasets.fruit import Crop, Fruit
from datasets.local_captures import find_captures
from datasets.problems import Check, InputError
from datasets.scan_settings import ScanSettings
from datasets.scans import Scan, open_scan
from mlmodels import bundle
from mlmodels.accepts import Alignment
from mlmodels.cases import Side
from mlmodels.device import best_device, for_each_fruit
from mlmodels.domain import Domain
from mlmodels.framing import Frame, Square
from mlmodels.inputs import Inputs, needs_pixels
from mlmodels.intervals import around
from mlmodels.manifest import Manifest
from mlmodels.metrics import Answer, CaseResult
from mlmodels.prediction import Prediction, Result
from mlmodels.registry import method_named

Floats = NDArray[np.float64]

# A model that learned mean spectra magnifies one pixel's noise, so its map reads small neighbourhoods.
_MAP_FRAME = Frame(side=32, enlarge=False)


@dataclass(frozen=True, eq=False)
class Model:
    manifest: Manifest
    predictor: Any  # the method's torch module
    domain: Domain

    def __post_init__(self) -> None:
        self.predictor.to(best_device()).eval().requires_grad_(False)

    @classmethod
    def load(cls, path: Path | str) -> "Model":
        with bundle.refusing_damage(Path(path)):
            model = cls(*bundle.read(Path(path)))
            model._try_out()
        return model

    def save(self, path: Path | str, *, name: str) -> None:
        bundle.write(Path(path), self.manifest.model_copy(update={"name": name}), self.predictor, self.domain)

    def amended(self, **changes: object) -> "Model":
        """The same weights under a changed manifest."""
        return replace(self, manifest=Manifest.model_validate({**dict(self.manifest), **changes}))

    @cached_property
    def scan_settings(self) -> ScanSettings:
        return ScanSettings.model_validate(self.manifest.scan_settings)

    @cached_property
    def frame(self) -> Frame | None:
        """How a method on crops wants its fruit."""
        method = method_named(self.manifest.method)
        return method.load().frame(self.predictor.options) if method.takes == "crops" else None

    def predict(
        self,
        scan: Scan | Capture | Path | str,
        *,
        explain: str | None = None,
        fruit: Sequence[Fruit] | None = None,
    ) -> Prediction:
        """One result for each fruit, in reading order. `explain` is a kind of heat map, or "none"."""
        kind = method_named(self.manifest.method).choose_heatmap(explain)
        scan, accepts = self._open(scan), self.manifest.accepts
        alignment = accepts.align(scan.name, scan.bands, scan.wavelengths_nm)
        accepts.require_units(scan.name, scan.units, " ".join(check.detail for check in scan.checks))
        found = survey(scan, fruit)

        def result(index: int) -> Result:
            one, spectrum = found.fruit[index], alignment(found.mean_spectra[index])[None]
            if self.frame:
                output, heat = self.look_at(self.frame.fit(scan.crop(one), alignment), explain=bool(kind))
                if heat is not None:
                    heat = self.frame.restore(heat, np.ones_like(heat, bool), one.mask)
            else:
                output = self.outputs(spectrum)[0]
                heat = self._pixel_map(scan.crop(one), alignment, output) if kind else None
            [answer] = self._answers(output[None], spectrum)
            return Result(**dict(answer), position=one.position, fruit=one, heat=heat)

        results = for_each_fruit(result, range(len(found.fruit)))
        # The model's own alignment says all there is to say about wavelengths.
        checks = [check for check in found.checks if check.code != "wavelengths_differ"]
        return Prediction(
            self.manifest, results, [*checks, *alignment.warnings, *_strangers(results)], scan, kind
        )

    def predict_spectra(self, spectra: ArrayLike, wavelengths_nm: ArrayLike | None) -> Prediction:
        """One result for each row of `spectra` (row, band)."""
        if self.frame:
            raise needs_pixels("Each row of a table")
        rows = np.atleast_2d(np.asarray(spectra, np.float32))
        grid = None if wavelengths_nm is None else np.asarray(wavelengths_nm, float)
        if rows.ndim != 2 or not rows.size or (grid is not None and grid.shape != rows.shape[1:]):
            raise InputError("bad_spectra", "Give one or more rows, each with one value for each wavelength.")
        alignment = self.manifest.accepts.align("The table", rows.shape[1], grid)
        rows = alignment(rows)
        if len(gaps := np.flatnonzero(~np.isfinite(rows).all(axis=1))):
            raise InputError("missing_values", f"Spectrum {gaps[0] + 1} has gaps. Fill them in or remove it.")
        answers = self._answers(self.outputs(rows), rows)
        results = [Result(**dict(answer), position=row) for row, answer in enumerate(answers, 1)]
        return Prediction(self.manifest, results, [*alignment.warnings, *_strangers(results)])

    def score(self, inputs: Inputs, side: Side) -> list[CaseResult]:
        """The answers for labelled cases."""
        if inputs.squares is None:
            outputs = self.outputs(inputs.spectra)
        else:
            outputs = np.array([self.look_at(square)[0] for square in inputs.squares])
        return [
            CaseResult(**dict(answer), key=case.key, sample=case.sample, side=side, label=case.label)
            for case, answer in zip(inputs.cases, self._answers(outputs, inputs.spectra), strict=True)
        ]

    @torch.no_grad()
    def outputs(self, spectra: NDArray[np.floating]) -> Floats:
        """For a method on spectra: numbers (row,) or probabilities (row, class)."""
        return self._corrected(self.predictor(torch.from_numpy(spectra.astype(float)).to(best_device())))

    @torch.no_grad()
    def look_at(self, square: Square, *, explain: bool = False) -> tuple[Floats, NDArray[np.float32] | None]:
        """For a method on crops: the number or the probabilities, and the heat over the square."""
        if not explain:
            return self._corrected(self.predictor(square)), None
        output, heat = self.predictor.explain(square, self.manifest.sound_index)
        output = self._corrected(output)
        return output, heat.float().cpu().numpy() * self._alarm(output)

    def _alarm(self, output: Floats) -> float:
        """Even a sound fruit has a spot that looks least sound. It glows only as far as there is doubt."""
        if (sound := self.manifest.sound_index) is None:
            return 1
        return float(np.delete(output, sound).max() / output.max()) ** 2

    def _corrected(self, outputs: torch.Tensor) -> Floats:
        values, correction = outputs.cpu().numpy(), self.manifest.correction
        if not np.isfinite(values).all():
            raise InputError(
                "unusable_values",
                "The values are so unlike those in training that the model has no answer. Check their units.",
            )
        return values if correction is None else np.asarray(correction.slope * values + correction.bias)

    def _answers(self, outputs: Floats, spectra: NDArray[np.float32]) -> list[Answer]:
        classes, half = self.manifest.classes, self.manifest.interval_half_width
        return [
            Answer(
                value=classes[int(np.argmax(output))],
                probabilities=dict(zip(classes, output, strict=True)),
                in_domain=inside,
            )
            if classes
            else Answer(value=output, interval=around(output, half), in_domain=inside)
            for output, inside in zip(outputs.tolist(), self.domain.holds(spectra).tolist(), strict=True)
        ]

    def _pixel_map(self, crop: Crop, alignment: Alignment, output: Floats) -> NDArray[np.float32]:
        """At each pixel: the number, or the lead of a defect over sound, or the answer's probability."""
        pixels, inside = _MAP_FRAME.fit(crop, alignment)
        answers, sound = self.outputs(pixels), self.manifest.sound_index
        if sound is not None:
            answers = np.delete(answers, sound, axis=1).max(axis=1) - answers[:, sound]
        elif self.manifest.classes:
            answers = answers[:, output.argmax()]
        values = np.zeros(inside.shape, np.float32)
        values[inside] = answers * self._alarm(output)
        return _MAP_FRAME.restore(values, inside, crop.mask)

    def _open(self, scan: Scan | Capture | Path | str) -> Scan:
        if isinstance(scan, str | Path):
            captures = find_captures([Path(scan)])
            if len(captures) != 1:
                raise InputError(
                    "several_scans", f"{scan} holds {len(captures)} scans. Predict one at a time."
                )
            scan = captures[0]
        return open_scan(scan, self.scan_settings) if isinstance(scan, Capture) else scan

    def _try_out(self) -> None:
        """Parts that do not fit each other fail here, and not in the middle of someone's tray."""
        spectrum = self.domain.centre[None].astype(np.float32)
        if self.frame:
            inside = np.zeros((self.frame.side, self.frame.side), bool)
            inside[0, 0] = True
            outputs = self.look_at(Square(spectrum, inside))[0][None]
        else:
            outputs = self.outputs(spectrum)
        expected = (1, len(self.manifest.classes)) if self.manifest.classes else (1,)
        if outputs.shape != expected or spectrum.shape != (1, self.manifest.accepts.bands):
            raise ValueError("its weights do not fit its manifest")
        self._answers(outputs, spectrum)
        _ = self.scan_settings


def _strangers(results: Sequence[Result]) -> list[Check]:
    count = sum(not result.in_domain for result in results)
    detail = (
        f"{count} of {len(results)} fruit do not resemble those that the model learned from, so do not trust "
        "their answers. Check the crop, the camera and the references."
    )
    return [Check("out_of_domain", detail)] if count else []
