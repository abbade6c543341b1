"""A model's answers for one scan or table, and their form as JSON and pictures."""

import io
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.fruit import Fruit
from datasets.problems import Check
from datasets.scans import Scan
from mlmodels.heat_pictures import HeatPictures, Legend
from mlmodels.manifest import Manifest
from mlmodels.registry.entry import HeatmapKind

# Stores a file under a flat, safe name, and gives what stands for it in the JSON.
Save = Callable[[str, bytes], str]


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    position: int
    value: str | float
    probabilities: dict[str, float] | None
    interval: tuple[float, float] | None
    in_domain: bool
    fruit: Fruit | None = None  # a table's row has none
    heat: NDArray[np.float32] | None = None  # the size of the box; higher is hotter, and NaN is off the fruit


@dataclass(frozen=True, eq=False)
class Prediction:
    manifest: Manifest
    results: Sequence[Result]
    warnings: Sequence[Check]
    scan: Scan | None = None
    heatmap: HeatmapKind | None = None

    def export(self, save: Save | None, codes: Sequence[str | None] | None = None) -> dict[str, Any]:
        """Without `save`, nothing is drawn. `codes` name the results' samples, where they are known."""
        pictures = HeatPictures(self.scan, self._legend()) if self.scan and save else None
        results = [
            self._export(result, pictures, save) | {"sample": codes[index] if codes else None}
            for index, result in enumerate(self.results)
        ]
        return {
            "overlay": save("overlay.png", pictures.overlay()) if pictures and save else None,
            "warnings": [asdict(warning) for warning in self.warnings],
            "results": results,
        }

    def _export(self, result: Result, pictures: HeatPictures | None, save: Save | None) -> dict[str, Any]:
        heatmaps = []
        if pictures and save and result.fruit:
            caption = self._caption(result)
            pictures.add(result.fruit, caption, result.heat)
            if result.heat is not None:
                name, values = f"fruit-{result.position}-{self.heatmap}", io.BytesIO()
                np.save(values, result.heat)
                heatmaps.append(
                    {
                        "kind": self.heatmap,
                        "modality": self.manifest.accepts.modality,
                        "view": None,
                        "image": save(f"{name}.png", pictures.close_up(result.fruit, caption, result.heat)),
                        "values": save(f"{name}.npy", values.getvalue()),
                    }
                )
        return {
            "position": result.position,
            "box": result.fruit and {side: int(size) for side, size in asdict(result.fruit.box).items()},
            "value": result.value,
            "probabilities": result.probabilities,
            "interval": result.interval and list(result.interval),
            "in_domain": result.in_domain,
            "heatmaps": heatmaps,
        }

    def _caption(self, result: Result) -> str:
        if result.probabilities:
            answer = f"{result.value} {result.probabilities[str(result.value)]:.0%}"
        else:
            answer = f"{self.manifest.rounded(float(result.value))} {self.manifest.target.unit}".strip()
        return f"#{result.position}: {'' if result.in_domain else '(?) '}{answer}"

    def _legend(self) -> Legend | None:
        manifest = self.manifest
        if self.heatmap is None or not self.results:
            return None
        if self.heatmap == "pixel_map" and not manifest.classes:
            low, high = map(manifest.rounded, manifest.heat_scale)
            unit = f" ({manifest.target.unit})" if manifest.target.unit else ""
            return Legend(manifest.target.name + unit, manifest.heat_scale, (low, high), measures=True)
        subject = (
            "a defect" if manifest.sound_class else "the answer" if manifest.classes else "a higher value"
        )
        return Legend(f"Evidence of {subject}", manifest.heat_scale, ("none", "strong"))
