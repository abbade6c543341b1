"""Models that give one answer for all of a fruit's photos and X-rays."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray

from datasets.checks import no_fruit
from datasets.fruit import Fruit
from datasets.fruit_views import require_few_enough
from datasets.modality import MODALITY_NAMES, Modality
from datasets.problems import Check, InputError
from datasets.scans import Scan
from datasets.segmentation import find_fruit
from mlmodels.accepts import Accepts, Alignment
from mlmodels.cases import Case, Progress, Side
from mlmodels.deciding_bands import no_deciding_bands
from mlmodels.device import best_device, device_of
from mlmodels.domain import Domain
from mlmodels.family import Floats
from mlmodels.inputs import Inputs
from mlmodels.lesson import Lesson
from mlmodels.metrics import CaseResult
from mlmodels.model import Model
from mlmodels.portable.graph import Graph, Trial
from mlmodels.portable.views import laid_out, made_up_squares, views_graph
from mlmodels.prediction import Look, Prediction, Result, strangers
from mlmodels.probe import Probe
from mlmodels.registry import Method, method_named
from mlmodels.report import Report
from mlmodels.sides import joined
from mlmodels.sources import Source, only_fruit
from mlmodels.views import fitting, sightings
from mlmodels.views.backbones import DESIGNS
from mlmodels.views.encoder import Encoder, presence
from mlmodels.views.explaining import explain
from mlmodels.views.framing import heat_on
from mlmodels.views.lineup import Lineup, Shot, Squares, require_modalities, usual_views
from mlmodels.views.probing import probes_of
from mlmodels.views.weights import starting_network

_HEAT_PROBES, _TIMED = 16, 3
_AUGMENTED_PICTURES, _COPIES = 1500, (1, 4)


class ViewsModel(Model):
    """Its inputs' items are `Sighting`s, and their spectra are the features of each row's view."""

    @classmethod
    def accepting(cls, cases: Sequence[Case], options: Any) -> tuple[Accepts, list[Check]]:
        there = {seen.modality for case in cases for seen in case.observations}
        wanted: list[Modality] = [options.fusion] if options.fusion in MODALITY_NAMES else ["rgb", "xray"]
        if not (modalities := [name for name in wanted if name in there]):
            kinds = " or ".join(f"{MODALITY_NAMES[name]}s" for name in wanted)
            raise InputError(
                "missing_modality", f"No labelled fruit has {kinds}. Upload some, or choose another fusion."
            )
        accepts = Accepts(
            modality=modalities[0],
            modalities=modalities,
            views=usual_views(
                joined(cases, method_named("cnn_lstm"), options, has_sound_class=False), modalities
            ),
            bands=3 if modalities[0] == "rgb" else 1,
            wavelengths_nm=None,
            units=None,
        )
        return accepts, []

    @classmethod
    def read(
        cls, cases: Sequence[Case], method: Method, options: Any, accepts: Accepts, progress: Progress
    ) -> Inputs:
        progress(0, "Loading the pretrained weights")
        stock, origin = starting_network(options.backbone, options.weights, options.seed)
        encoder = Encoder(stock, options, len(accepts.modalities)).to(best_device()).eval()
        encoder.origin, usual_pictures = origin, len(cases) * len(accepts.views) * len(accepts.modalities)
        copies = int(np.clip(_AUGMENTED_PICTURES // usual_pictures, *_COPIES))
        return sightings.read(
            cases,
            accepts,
            encoder,
            progress,
            copies=copies if options.augment and not options.fine_tune else 0,
            seed=options.seed,
            keep=options.fine_tune,
        )

    def inputs_for(self, cases: Sequence[Case], progress: Progress) -> Inputs:
        return sightings.read(cases, self.manifest.accepts, self.predictor.encoder, progress)

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Any, Domain]:
        network = fitting.fit(lesson).eval()
        inputs = sightings.seen_by(network.encoder, lesson.inputs)
        return network, Domain.of(inputs.spectra, inputs.samples)

    def score(self, inputs: Inputs, side: Side) -> list[CaseResult]:
        return super().score(sightings.seen_by(self.predictor.encoder, inputs), side)

    @torch.no_grad()
    def outputs_for(self, inputs: Inputs) -> Floats:
        device = device_of(self.predictor)
        outputs = [
            self.predictor.answer(one.features[:1].to(device), one.present[None].to(device))
            for one in sightings.sightings_in(inputs)
        ]
        return self.corrected(torch.cat(outputs))[inputs.owners]

    def finished(self, known: Inputs) -> Self:
        """One scale for all of a model's maps. A typical defect reaches its top."""
        marked = known[np.array([case.label != self.manifest.sound_class for case in known.cases])]
        peaks = []
        for case in marked.some(_HEAT_PROBES).cases:
            looks = self._judge(self._lineup_of(case), with_heat=True).looks
            peaks.append(max(np.nanmax(look.heat) for look in looks if look.heat is not None))
        return self.amended(heat_scale=(0, float(np.quantile(peaks, 0.4) or max(peaks) or 1)))

    def describe(self, report: Report, known: Inputs, tested: Inputs, progress: Progress) -> None:
        options, accepts, seconds = self.options, self.manifest.accepts, []
        for case in known.some(_TIMED).cases:
            squares, started = self._squares_of(case), time.perf_counter()
            self.look_at(squares)
            seconds.append(time.perf_counter() - started)
        report.predict_seconds = float(np.median(seconds))  # training's own figure came from cached features
        report.findings["weights"] = self.predictor.encoder.origin
        report.findings["network"] = {
            "backbone": DESIGNS[options.backbone].title,
            "fusion": options.fusion if len(accepts.modalities) > 1 else accepts.modality,
            **self.predictor.cost(len(accepts.views)),
        }

    def probes(self, case: Case) -> list[Probe]:
        return probes_of(self, case, self._lineup_of(case))

    def predict(
        self,
        scan: Source,
        *,
        explain: str | None = None,
        fruit: Sequence[Fruit] | None = None,
        wavelengths: bool = False,
        **array: Any,
    ) -> Prediction:
        """One picture is one view of its fruit, or of each fruit on its tray."""
        kind, scan = self._asked_for(explain, wavelengths), self.open(scan, **array)
        require_modalities([scan], self.manifest.accepts.modalities)
        found = find_fruit(scan) if fruit is None else fruit
        lineups = [self._lineup([Shot(scan, one, "")]) for one in found]
        results = [self._judge(lineup, with_heat=bool(kind)) for lineup in lineups]
        warnings = lineups[0].warnings(self.manifest.accepts) if lineups else [no_fruit(scan)]
        return Prediction(self.manifest, results, [*warnings, *strangers(results)], scan, kind)

    def predict_views(
        self,
        views: Sequence[tuple[str, Source]],
        *,
        explain: str | None = None,
        fruit: Sequence[Fruit] | None = None,
        wavelengths: bool = False,
    ) -> Prediction:
        require_few_enough(len(views))
        kind, scans = self._asked_for(explain, wavelengths), [self.open(source) for _, source in views]
        require_modalities(scans, self.manifest.accepts.modalities)
        outlines = fruit or [only_fruit(scan, find_fruit(scan), "pictures") for scan in scans]
        shots = list(map(Shot, scans, outlines, [view for view, _ in views]))
        lineup = self._lineup(shots)
        results = [replace(self._judge(lineup, with_heat=bool(kind)), position=1)]
        warnings = [*lineup.warnings(self.manifest.accepts), *strangers(results)]
        return Prediction(self.manifest, results, warnings, None, kind)

    def look(
        self, scan: Scan, fruit: Fruit, spectrum: NDArray[np.float32], alignment: Alignment, kind: Any
    ) -> Look:
        return self._judge(self._lineup([Shot(scan, fruit, "")]), with_heat=bool(kind)).looks[0]

    @torch.no_grad()
    def look_at(self, squares: Squares) -> tuple[Floats, torch.Tensor]:
        """One fruit's number or probabilities, and its features."""
        output, features = self.predictor(squares)
        return self.corrected(output), features

    def trial_outputs(self) -> Floats:
        manifest, config = self.manifest, self.predictor.config
        stated = len(manifest.accepts.modalities), manifest.sound_index, self.options.side
        if stated != (config["modalities"], config["sound"], self.predictor.encoder.side):
            raise ValueError("its weights do not fit its manifest")
        output, features = self.look_at(self._made_up()[0][:1])
        self.domain.holds(sightings.descriptors(features, torch.ones_like(features[..., 0])))
        return output[None]

    def graph(self) -> Graph:
        return views_graph(self.predictor, self.manifest.accepts)

    def trial(self, inputs: Inputs | None) -> Trial:
        fruit = [self._squares_of(case) for case in inputs.cases[:3]] if inputs else self._made_up()
        arrays = laid_out(fruit, self.manifest.accepts.modalities, self.options.side)
        return Trial(arrays, np.array([self.look_at(squares)[0] for squares in fruit]))

    def _judge(self, lineup: Lineup, *, with_heat: bool) -> Result:
        squares, used = lineup.squares(self.options.side), list(lineup.used())
        details: dict[str, Any] = {"missing_views": lineup.missing(self.manifest.accepts)}
        if with_heat:
            found = explain(self.predictor, squares)
            output, features = self.corrected(found.output), found.features
            heat, shares = found.heat * np.float32(self.alarm(output)), found.shares
            details["view_shares"] = dict(zip(lineup.names(), shares.sum(1).tolist(), strict=True))
            modalities = self.manifest.accepts.modalities
            details["modality_shares"] = dict(zip(modalities, shares.sum(0).tolist(), strict=True))
        else:
            output, features = self.look_at(squares)
        looks = [
            Look(
                shot.scan,
                shot.fruit,
                output,
                heat_on(shot.fruit.mask, heat[row, column]) if with_heat else None,
                shot.view or None,
                {"share": float(shares[row, column])} if with_heat else {},
            )
            for row, column, shot in used
        ]
        present = presence(squares, self.predictor.encoder.streams)
        answer = self.answer(output[None], self.domain.holds(sightings.descriptors(features.cpu(), present)))
        return Result(**dict(answer), position=looks[0].fruit.position, looks=looks, details=details)

    def _asked_for(self, explain: str | None, wavelengths: bool) -> Any:
        if wavelengths:
            raise no_deciding_bands(self.method)
        return self.heatmap(explain)

    def _lineup(self, shots: Sequence[Shot]) -> Lineup:
        return Lineup.of(shots, self.manifest.accepts.modalities, paired=self.predictor.encoder.streams == 1)

    def _lineup_of(self, case: Case) -> Lineup:
        return sightings.lineup_of(case, self.manifest.accepts, self.predictor.encoder)

    def _squares_of(self, case: Case) -> Squares:
        return self._lineup_of(case).squares(self.options.side)

    def _made_up(self) -> list[Squares]:
        return made_up_squares(self.manifest.accepts.modalities, self.options.side)


FAMILY = ViewsModel
