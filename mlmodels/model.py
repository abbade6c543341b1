"""A trained model: from a scan to answers. Its family supplies what depends on the kind of input."""

import importlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from datasets.fruit import Fruit
from datasets.problems import Check, InputError
from datasets.scan_settings import ScanSettings
from datasets.scans import Scan
from mlmodels import bundle
from mlmodels.bundle_zip import refusing_damage
from mlmodels.cases import Case, Side
from mlmodels.deciding_bands import deciding_bands
from mlmodels.device import for_each_fruit
from mlmodels.family import Family, Floats
from mlmodels.inputs import Inputs, needs_pixels
from mlmodels.intervals import around
from mlmodels.metrics import Answer, CaseResult
from mlmodels.prediction import Look, Prediction, Result, strangers
from mlmodels.registry import Method, Options, method_named
from mlmodels.registry.entry import HeatmapKind
from mlmodels.sides import defect_lead, merged
from mlmodels.sources import Source, only_fruit, opened, surveyed

_FEW_PIXELS = 80 * 80


def family_of(method: Method, options: Options) -> type["Model"]:
    family: type[Model] = importlib.import_module(f"mlmodels.families.{method.takes_with(options)}").FAMILY
    return family


class Model(Family):
    """What all families share."""

    @staticmethod
    def load(path: Path | str, *, called: str = "") -> "Model":
        with refusing_damage(Path(path), called):
            manifest, predictor, domain = bundle.read(Path(path))
            method = method_named(manifest.method)
            model = family_of(method, method.parse_options(manifest.options))(manifest, predictor, domain)
            model._try_out()
        return model

    def save(self, path: Path | str, *, name: str, cases: Sequence[Case] = ()) -> list[Check]:
        """The bundle's ONNX file is checked on some of `cases`, or without them on made-up fruit."""
        return bundle.write(Path(path), self.amended(name=name), cases)

    @cached_property
    def scan_settings(self) -> ScanSettings:
        return ScanSettings.model_validate(self.manifest.scan_settings)

    def predict(
        self,
        scan: Source,
        *,
        explain: str | None = None,
        fruit: Sequence[Fruit] | None = None,
        wavelengths: bool = False,
        **array: Any,
    ) -> Prediction:
        """One result for each fruit, in reading order. `explain` is a kind of heat map, or "none".

        With `wavelengths`, each result's details say which of them decided it.
        An array may come with `white`, `dark` and `wavelengths_nm`.
        """
        kind, scan = self.heatmap(explain), self.open(scan, **array)
        found, alignment, checks = surveyed(scan, self.manifest.accepts, fruit)

        def result(index: int) -> Result:
            spectrum = alignment(found.mean_spectra[index])
            look = self.look(scan, found.fruit[index], spectrum, alignment, kind)
            effects = [self.band_effects(look, spectrum, alignment)] if wavelengths else []
            return self._result(look.fruit.position, [look], spectrum[None], effects)

        light = not kind and all(one.mask.size < _FEW_PIXELS for one in found.fruit)
        results = for_each_fruit(result, range(len(found.fruit)), light=light)
        return Prediction(self.manifest, results, [*checks, *strangers(results)], scan, kind)

    def predict_views(
        self,
        views: Sequence[tuple[str, Source]],
        *,
        explain: str | None = None,
        fruit: Sequence[Fruit] | None = None,
        wavelengths: bool = False,
    ) -> Prediction:
        """One result for one fruit's several scans, each with its view. `fruit` is its outline in each."""
        kind, looks, spectra, effects, warnings = self.heatmap(explain), [], [], [], []
        for index, (view, source) in enumerate(views):
            scan = self.open(source)
            found, alignment, checks = surveyed(scan, self.manifest.accepts, fruit and [fruit[index]])
            one = only_fruit(scan, found.fruit, "scans")
            spectra.append(alignment(found.mean_spectra[0]))
            looks.append(replace(self.look(scan, one, spectra[-1], alignment, kind), view=view))
            effects += [self.band_effects(looks[-1], spectra[-1], alignment)] if wavelengths else []
            warnings += checks
        results = [self._result(1, looks, np.array(spectra), effects)]
        return Prediction(self.manifest, results, [*dict.fromkeys(warnings), *strangers(results)], None, kind)

    def predict_spectra(
        self, spectra: ArrayLike, wavelengths_nm: ArrayLike | None, *, wavelengths: bool = False
    ) -> Prediction:
        """One result for each row of `spectra` (row, band)."""
        raise needs_pixels("Each row of a table")

    def score(self, inputs: Inputs, side: Side) -> list[CaseResult]:
        """The answers for labelled cases."""
        outputs, inside = self.outputs_for(inputs), self.domain.holds(inputs.spectra)
        return [
            CaseResult(
                **dict(self.answer(outputs[rows], inside[rows])),
                key=case.key,
                sample=case.sample,
                side=side,
                label=case.label,
            )
            for case, rows in zip(inputs.cases, inputs.rows_by_case, strict=True)
        ]

    def answer(self, outputs: Floats, inside: NDArray[np.bool_]) -> Answer:
        """One case's answer, from each of its views' outputs and whether each is in domain."""
        classes, output = self.manifest.classes, merged(outputs, self.manifest.sound_index)
        if not classes:
            interval = around(float(output), self.manifest.interval_half_width)
            return Answer(value=float(output), interval=interval, in_domain=bool(inside.all()))
        return Answer(
            value=classes[int(output.argmax())],
            probabilities=dict(zip(classes, output.tolist(), strict=True)),
            in_domain=bool(inside.all()),
        )

    def heatmap(self, explain: str | None) -> HeatmapKind | None:
        return self.method.choose_heatmap(explain)

    def open(self, scan: Source, **array: Any) -> Scan:
        return opened(scan, self.manifest.accepts, self.scan_settings, **array)

    def alarm(self, output: Floats) -> float:
        """Even a sound fruit has a spot that looks least sound. It glows only as far as there is doubt."""
        if (sound := self.manifest.sound_index) is None:
            return 1
        return float(np.delete(output, sound).max() / output.max()) ** 2

    def corrected(self, outputs: torch.Tensor) -> Floats:
        values, correction = outputs.cpu().numpy(), self.manifest.correction
        if not np.isfinite(values).all():
            raise InputError(
                "unusable_values",
                "The values are so unlike those in training that the model has no answer. Check their units.",
            )
        return values if correction is None else np.asarray(correction.slope * values + correction.bias)

    def _result(
        self,
        position: int,
        looks: Sequence[Look],
        spectra: NDArray[np.float32],
        effects: Sequence[Floats] = (),
    ) -> Result:
        outputs, details = np.array([look.output for look in looks]), self.details(looks)
        if effects:
            sound = self.manifest.sound_index
            deciding = (
                np.mean(effects, 0) if sound is None else effects[int(defect_lead(outputs, sound).argmax())]
            )
            details["wavelengths"] = deciding_bands(deciding, self.manifest.accepts.wavelengths_nm)
        answer = self.answer(outputs, self.domain.holds(spectra))
        return Result(**dict(answer), position=position, looks=looks, details=details)

    def _try_out(self) -> None:
        """Parts that do not fit each other fail here, and not in the middle of someone's tray."""
        outputs = self.trial_outputs()
        if outputs.shape != ((1, len(self.manifest.classes)) if self.manifest.classes else (1,)):
            raise ValueError("its weights do not fit its manifest")
        self.answer(outputs, self.domain.holds(self.domain.centre[None]))
        _ = self.scan_settings
