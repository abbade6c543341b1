"""A trained model: from a scan to answers. Its family supplies what depends on the kind of input."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from datasets.captures import Capture
from datasets.checks import Survey, survey
from datasets.fruit import Fruit
from datasets.local_captures import find_captures
from datasets.modality import MODALITY_NAMES
from datasets.problems import Check, InputError
from datasets.scan_settings import ScanSettings
from datasets.scans import Scan, open_scan
from mlmodels import bundle
from mlmodels.accepts import Accepts, Alignment, common_ground, within_range
from mlmodels.arrays import cube_scan, photo_scan
from mlmodels.bundle_zip import refusing_damage
from mlmodels.cases import Case, Progress, Side
from mlmodels.deciding_bands import deciding_bands, no_deciding_bands
from mlmodels.device import best_device, for_each_fruit
from mlmodels.domain import Domain
from mlmodels.inputs import Inputs, needs_pixels
from mlmodels.intervals import around
from mlmodels.lesson import Lesson
from mlmodels.manifest import Manifest
from mlmodels.metrics import Answer, CaseResult
from mlmodels.portable.graph import Graph, Trial
from mlmodels.prediction import Look, Prediction, Result, strangers
from mlmodels.probe import Probe
from mlmodels.registry import Method, Options, method_named
from mlmodels.registry.entry import HeatmapKind
from mlmodels.report import Report
from mlmodels.sides import defect_lead, merged

Floats = NDArray[np.float64]
Source = Scan | Capture | Path | str | NDArray[Any]


def family_of(method: Method, options: Options) -> type["Model"]:
    family: type[Model] = importlib.import_module(f"mlmodels.families.{method.takes_with(options)}").FAMILY
    return family


def only_fruit(scan: Scan, found: Sequence[Fruit], sent: str) -> Fruit:
    """`sent` is what the refusal calls the request's views."""
    if len(found) != 1:
        raise InputError(
            "not_one_fruit",
            f"Several {sent} in one request are views of one fruit, but {scan.name} shows {len(found)}. "
            "Send each tray in a request of its own.",
        )
    return found[0]


@dataclass(frozen=True, eq=False)
class Model(ABC):
    manifest: Manifest
    predictor: Any  # the method's torch module
    domain: Domain

    def __post_init__(self) -> None:
        self.predictor.to(best_device()).eval().requires_grad_(False)

    # What a family supplies, in the order in which training calls it.

    @classmethod
    def accepting(cls, cases: Sequence[Case], options: Options) -> tuple[Accepts, list[Check]]:
        return within_range(common_ground(cases), options)

    @classmethod
    @abstractmethod
    def read(
        cls, cases: Sequence[Case], method: Method, options: Any, accepts: Accepts, progress: Progress
    ) -> Inputs:
        """Called once for all folds, so it must learn nothing from the data."""

    @classmethod
    def can_validate(cls, rest: Inputs) -> bool:
        """Whether a fold leaves enough to learn from. If one does not, there is no validation."""
        return True

    def inputs_for(self, cases: Sequence[Case], progress: Progress) -> Inputs:
        """Other cases, as this finished model takes them."""
        options = self.options.model_copy(update={"sound_class": self.manifest.sound_class})
        return self.read(cases, self.method, options, self.manifest.accepts, progress)

    @classmethod
    @abstractmethod
    def fit(cls, lesson: Lesson) -> tuple[Any, Domain]:
        """The predictor, with its `config` and `findings`, and the fruit that it knows."""

    @abstractmethod
    def outputs_for(self, inputs: Inputs) -> Floats:
        """For each observation: its number (row,) or its probabilities (row, class)."""

    def settled(self, validation: list[CaseResult]) -> tuple[Self, list[CaseResult]]:
        """The final fit with what it learns from the validation answers, and those answers in that light."""
        return self, validation

    @abstractmethod
    def finished(self, known: Inputs) -> Self:
        """The final fit, with its heat scale and whatever else it needs before it answers."""

    @abstractmethod
    def describe(self, report: Report, known: Inputs, tested: Inputs, progress: Progress) -> None:
        """Adds the family's own parts to the report. `tested` may be empty."""

    def trimmed(self, known: Inputs) -> Self:
        """The same answers from less input, where that can be had."""
        return self

    @abstractmethod
    def look(
        self, scan: Scan, fruit: Fruit, spectrum: NDArray[np.float32], alignment: Alignment, kind: Any
    ) -> Look:
        """One fruit in one scan. `spectrum` is its aligned mean, and `kind` a heat map or None."""

    def band_effects(self, look: Look, spectrum: NDArray[np.float32], alignment: Alignment) -> Floats:
        """For each band, how far it moved this answer."""
        raise no_deciding_bands(self.method)

    def probes(self, case: Case) -> list[Probe]:
        """One for each view, by which the report measures the maps. With none, it leaves them out."""
        return []

    def details(self, looks: Sequence[Look]) -> dict[str, Any]:
        """More fields for a result's JSON."""
        return {}

    @abstractmethod
    def trial_outputs(self) -> Floats:
        """The outputs for one made-up observation, which show whether a bundle's parts fit together."""

    @abstractmethod
    def graph(self) -> Graph:
        """The predictor as other runtimes take it."""

    @abstractmethod
    def trial(self, inputs: Inputs | None) -> Trial:
        """The graph's inputs and the server's answers for these cases, or for three made-up fruit."""

    # What all families share.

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

    def amended(self, **changes: object) -> Self:
        """The same weights under a changed manifest."""
        return replace(self, manifest=Manifest.model_validate({**dict(self.manifest), **changes}))

    @property
    def method(self) -> Method:
        return method_named(self.manifest.method)

    @cached_property
    def options(self) -> Any:
        return self.method.parse_options(self.manifest.options)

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
        found, alignment, checks = self._survey(scan, fruit)

        def result(index: int) -> Result:
            spectrum = alignment(found.mean_spectra[index])
            look = self.look(scan, found.fruit[index], spectrum, alignment, kind)
            effects = [self.band_effects(look, spectrum, alignment)] if wavelengths else []
            return self._result(look.fruit.position, [look], spectrum[None], effects)

        results = for_each_fruit(result, range(len(found.fruit)))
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
            found, alignment, checks = self._survey(scan := self.open(source), fruit and [fruit[index]])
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
        if isinstance(scan, np.ndarray):
            is_cube = self.manifest.accepts.modality == "cube"
            return (cube_scan if is_cube else photo_scan)(scan, self.scan_settings, **array)
        if array:
            raise TypeError(f"{', '.join(array)} can only come with an array.")
        if isinstance(scan, str | Path):
            captures = find_captures([Path(scan)])
            if len(captures) != 1:
                raise InputError(
                    "several_scans", f"{scan} holds {len(captures)} scans. Predict one at a time."
                )
            scan = captures[0]
        return open_scan(scan, self.scan_settings) if isinstance(scan, Capture) else scan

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

    def _survey(self, scan: Scan, fruit: Sequence[Fruit] | None) -> tuple[Survey, Alignment, list[Check]]:
        accepts = self.manifest.accepts
        if scan.modality != accepts.modality:
            raise InputError(
                "wrong_modality",
                f"{scan.name} reads as {MODALITY_NAMES[scan.modality]} data, but the model takes "
                f"{MODALITY_NAMES[accepts.modality]}s. Send one of those, or set its modality.",
            )
        alignment = accepts.align(scan.name, scan.bands, scan.wavelengths_nm)
        accepts.require_units(scan.name, scan.units, " ".join(check.detail for check in scan.checks))
        found = survey(scan, fruit)
        # The model's own alignment says all there is to say about wavelengths.
        checks = [check for check in found.checks if check.code != "wavelengths_differ"]
        return found, alignment, [*checks, *alignment.warnings]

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

    def usual_spectrum(self) -> NDArray[np.float32]:
        """(1, band): the training fruit's mean."""
        if self.domain.centre.shape != (self.manifest.accepts.bands,):
            raise ValueError("its weights do not fit its manifest")
        return self.domain.centre[None].astype(np.float32)
