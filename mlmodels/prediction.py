"""A model's answers for one scan or table, and their form as JSON and pictures."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.fruit import Fruit
from datasets.modality import MODALITY_NAMES
from datasets.problems import Check
from datasets.scans import Scan
from mlmodels.heat_pictures import HeatPictures, Legend, contact_sheet
from mlmodels.manifest import Manifest
from mlmodels.registry.entry import HeatmapKind

# Stores a file under a flat, safe name, and gives what stands for it in the JSON.
Save = Callable[[str, bytes], str]


@dataclass(frozen=True, eq=False)
class Look:
    """What a model made of one fruit in one scan."""

    scan: Scan
    fruit: Fruit
    output: NDArray[np.float64]  # the number or the probabilities, from this view alone
    heat: NDArray[np.float32] | None  # the size of the box; higher is hotter, and NaN is off the fruit
    view: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)  # more fields for its heat map's JSON
    classes: NDArray[np.int8] | None = None  # a class map the size of the box; -1 is off the fruit

    @property
    def drawn(self) -> NDArray[np.float32] | None:
        """What its pictures show."""
        if self.classes is None:
            return self.heat
        return np.where(self.classes < 0, np.float32(np.nan), self.classes)


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    position: int
    value: str | float
    probabilities: dict[str, float] | None
    interval: tuple[float, float] | None
    in_domain: bool
    looks: Sequence[Look] = ()  # one for each view; a table's row has none
    details: Mapping[str, Any] = field(default_factory=dict)  # more fields for its JSON

    @property
    def fruit(self) -> Fruit | None:
        return self.looks[0].fruit if self.looks else None

    @property
    def heat(self) -> NDArray[np.float32] | None:
        return self.looks[0].heat if self.looks else None


@dataclass(frozen=True, eq=False)
class Prediction:
    manifest: Manifest
    results: Sequence[Result]
    warnings: Sequence[Check]
    scan: Scan | None = None  # none for a table, or for one fruit's several views
    heatmap: HeatmapKind | None = None

    def export(self, save: Save | None, codes: Sequence[str | None] | None = None) -> dict[str, Any]:
        """Without `save`, nothing is drawn. `codes` name the results' samples, where they are known."""
        overlay, heatmaps = None, [[] for _ in self.results]  # type: str | None, list[list[Any]]
        if save and self.scan:
            overlay, heatmaps = self._draw_scan(self.scan, save)
        elif save and self.results and self.results[0].looks:
            overlay, heatmaps[0] = self._draw_views(self.results[0], save)
        return {
            "overlay": overlay,
            "warnings": [asdict(warning) for warning in self.warnings],
            "results": [
                {
                    "position": result.position,
                    "sample": codes[index] if codes else None,
                    "box": result.fruit and _box(result.fruit),
                    "value": result.value,
                    "probabilities": result.probabilities,
                    "interval": result.interval and list(result.interval),
                    "in_domain": result.in_domain,
                    **result.details,
                    "heatmaps": heatmaps[index],
                }
                for index, result in enumerate(self.results)
            ],
        }

    def _draw_scan(self, scan: Scan, save: Save) -> tuple[str, list[list[Any]]]:
        pictures, heatmaps = HeatPictures(scan, self._legend()), []
        for result in self.results:
            [look], caption = result.looks, f"#{result.position}: {self._caption(result)}"
            pictures.add(look.fruit, caption, look.drawn)
            heatmaps.append(self._heatmap(look, pictures, f"fruit-{result.position}", caption, save))
        return save("overlay.png", pictures.overlay()), heatmaps

    def _draw_views(self, result: Result, save: Save) -> tuple[str, list[Any]]:
        legend, heatmaps = self._legend(), []
        tiles: list[tuple[str, Any]] = []
        maps = [look.heat for look in result.looks if "share" in look.details and look.heat is not None]
        if legend and not all(map(legend.finds_nothing, maps)):  # an outweighed view may show damage
            legend = replace(legend, when_calm="Counted little")
        mixed = len({look.scan.modality for look in result.looks}) > 1
        for number, look in enumerate(result.looks, 1):
            pictures = HeatPictures(look.scan, legend)
            caption = (look.view or f"view {number}") + f" · {MODALITY_NAMES[look.scan.modality]}" * mixed
            heatmaps += self._heatmap(look, pictures, f"view-{number}", caption, save)
            tiles.append((look.scan.modality, pictures.tile(look.fruit, caption, look.drawn)))
        return save("overlay.png", contact_sheet(tiles, self._caption(result), legend)), heatmaps

    def _heatmap(
        self, look: Look, pictures: HeatPictures, name: str, caption: str, save: Save
    ) -> list[dict[str, Any]]:
        if (drawn := look.drawn) is None or pictures.legend is None:
            return []
        name, class_map = f"{name}-{self.heatmap}", {}
        if look.classes is not None:
            class_map = {
                "classes": self.manifest.classes,
                "class_map": save(f"{name}-classes.npy", _npy(look.classes)),
            }
        return [
            {
                "kind": self.heatmap,
                "modality": look.scan.modality,
                "view": look.view,
                "box": _box(look.fruit),
                "found_nothing": pictures.legend.finds_nothing(drawn),
                **look.details,
                "image": save(f"{name}.png", pictures.close_up(look.fruit, caption, drawn)),
                "values": save(f"{name}.npy", _npy(look.heat)),
                **class_map,
            }
        ]

    def _caption(self, result: Result) -> str:
        answer = self.manifest.caption(result.value, result.probabilities)
        if (damaged := result.details.get("damaged_share")) is not None:
            answer = f"{result.value}, {damaged:.1%} damaged"
        return f"{'' if result.in_domain else '(?) '}{answer}"

    def _legend(self) -> Legend | None:
        if self.heatmap == "class_map" and self.results:
            return Legend.of_classes(self.manifest)
        return Legend.of(self.manifest, self.heatmap) if self.heatmap and self.results else None


def strangers(results: Sequence[Result]) -> list[Check]:
    count = sum(not result.in_domain for result in results)
    detail = (
        f"{count} of {len(results)} fruit do not resemble those that the model learned from, so do not trust "
        "their answers. Check the crop, the camera and the references."
    )
    return [Check("out_of_domain", detail)] if count else []


def _npy(array: Any) -> bytes:
    np.save(written := io.BytesIO(), array)
    return written.getvalue()


def _box(fruit: Fruit) -> dict[str, int]:
    return {side: int(size) for side, size in asdict(fruit.box).items()}
